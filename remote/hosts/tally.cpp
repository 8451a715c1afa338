#include "remote/hosts/tally.h"

#include <set>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::remote {

void Tally::remove(const std::string& host) {
  for (auto& [text, names] : hosts) std::erase(names, host);
  std::erase_if(hosts, [](const auto& entry) { return entry.second.empty(); });
}

std::vector<std::string> Tally::names() const {
  std::set<std::string> all;
  for (const auto& [text, names] : hosts) all.insert(names.begin(), names.end());
  return {all.begin(), all.end()};
}

std::vector<std::string> Tally::lines() const {
  std::vector<std::string> all;
  for (const auto& [text, names] : hosts) all.push_back(printable(fold_host_set(names)) + ": " + text);
  return all;
}

}  // namespace confc::remote
