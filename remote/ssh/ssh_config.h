#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace confc::remote {

// Who runs confc.
struct LocalUser {
  std::string name;
  std::string home;
};

struct SshSetting {
  std::string keyword;  // in lower case
  std::string text;     // the rest of the line, with its quotes
};

// What ssh_config says about one host.
struct HostSettings {
  // The words after each keyword, by keyword in lower case. The first line wins, except that IdentityFile
  // and CertificateFile add up.
  std::map<std::string, std::vector<std::string>, std::less<>> words;
  // The lines that gave those words, in their order.
  std::vector<SshSetting> lines;
  // Why the settings may be wrong, such as a `Match exec` that only ssh can evaluate.
  std::string doubt;

  // The first word, or `otherwise` for a keyword that is not set.
  std::string first(std::string_view keyword, std::string_view otherwise = {}) const;
  // HostName with its %h filled in, or `host`; in lower case.
  std::string host_name(std::string_view host) const;
};

// The files of ssh_config(5): their syntax, Include, and which Host and Match blocks apply.
class SshConfig {
 public:
  explicit SshConfig(LocalUser user) : user_(std::move(user)) {}

  // Earlier files win. A relative Include is looked for in `include_folder`. A missing file is empty.
  void add_file(const std::string& path, const std::string& include_folder);

  // `user` and `host_name` are those given on ssh's command line, if any.
  HostSettings settings(std::string_view host, std::string_view user, std::string_view host_name = {}) const;

 private:
  struct Line {
    std::string keyword;
    std::vector<std::string> words;
    std::string text;   // the words as written
    std::string place;  // "file:line"
    std::string doubt;
    std::vector<std::vector<Line>> included;
  };
  struct Search;

  std::vector<Line> read(const std::string& path, const std::string& include_folder,
                         std::vector<std::string>& reading);
  void include(Line& line, const std::string& include_folder, std::vector<std::string>& reading);

  LocalUser user_;
  std::vector<std::vector<Line>> files_;
  bool has_final_pass_ = false;
};

}  // namespace confc::remote
