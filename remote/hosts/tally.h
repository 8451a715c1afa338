#pragma once

#include <map>
#include <string>
#include <vector>

namespace confc::remote {

// Folds hosts of which the same is true.
struct Tally {
  std::map<std::string, std::vector<std::string>> hosts;  // by what is true of them

  void add(const std::string& host, const std::string& text) { hosts[text].push_back(host); }
  void remove(const std::string& host);
  bool empty() const { return hosts.empty(); }
  std::vector<std::string> names() const;  // each once
  // "n[1-4]: text" for each text.
  std::vector<std::string> lines() const;
};

}  // namespace confc::remote
