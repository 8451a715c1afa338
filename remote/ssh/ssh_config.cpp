#include "remote/ssh/ssh_config.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "remote/ssh/descriptor.h"
#include "remote/ssh/pattern.h"

namespace confc::remote {
namespace {

constexpr std::size_t max_include_depth = 16;

// Empty when a quote is left open.
std::optional<std::vector<std::string>> split_config_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!in_word && c == '#') break;
    if (!in_word) words.emplace_back();
    in_word = true;
    const std::string_view escapable = quote == 0 ? "'\"\\ " : "'\"\\";
    if (c == '\\' && at + 1 < text.size() && escapable.find(text[at + 1]) != std::string_view::npos) {
      words.back() += text[++at];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

std::vector<std::string> expand_glob(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// Such a file could send a rollout to other machines, so ssh refuses it.
bool others_may_write(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  return (status.st_mode & S_IWOTH) != 0 || (status.st_uid != 0 && status.st_uid != getuid());
}

}  // namespace

std::string HostSettings::first(std::string_view keyword, std::string_view otherwise) const {
  const auto found = words.find(keyword);
  return found == words.end() ? std::string(otherwise) : found->second.front();
}

std::string HostSettings::host_name(std::string_view host) const {
  std::string name = first("hostname", "%h");
  for (auto at = name.find("%h"); at != std::string::npos; at = name.find("%h", at + host.size())) {
    name.replace(at, 2, host);
  }
  return to_lower(name);
}

void SshConfig::add_file(const std::string& path, const std::string& include_folder) {
  std::vector<std::string> reading;
  files_.push_back(read(path, include_folder, reading));
}

std::vector<SshConfig::Line> SshConfig::read(const std::string& path, const std::string& include_folder,
                                             std::vector<std::string>& reading) {
  if (others_may_write(path)) return {{.doubt = "another user can write to " + path}};
  const std::string bytes = read_regular_file(path).value_or("");
  const std::string decoded = decode_text(bytes, path).value_or(bytes);
  reading.push_back(path);
  std::vector<Line> lines;
  int number = 0;
  for (std::string_view text : split_fields(decoded, '\n')) {
    ++number;
    text = trim(text);
    if (text.empty() || text.starts_with('#')) continue;
    const std::size_t end = std::min(text.find_first_of(" \t="), text.size());
    Line line{.keyword = to_lower(text.substr(0, end)), .place = fmt::format("{}:{}", path, number)};
    text = trim(text.substr(end));
    if (text.starts_with('=')) text.remove_prefix(1);
    line.text = trim(text);
    line.words = split_config_words(text).value_or(std::vector<std::string>{});
    if (line.words.empty()) line.doubt = line.place + " is malformed";
    if (line.keyword == "include") include(line, include_folder, reading);
    if (line.keyword == "match") {
      has_final_pass_ |=
          std::ranges::any_of(line.words, [](const auto& word) { return iequals(word, "final"); });
    }
    lines.push_back(std::move(line));
  }
  reading.pop_back();
  return lines;
}

void SshConfig::include(Line& line, const std::string& include_folder, std::vector<std::string>& reading) {
  for (std::string pattern : line.words) {
    if (pattern.starts_with("~/")) pattern.replace(0, 1, user_.home);
    if (pattern.starts_with('~') || pattern.find_first_of("%$") != std::string::npos) {
      line.doubt = line.place + " includes a path that only ssh can expand";
      return;
    }
    for (const std::string& path :
         expand_glob(pattern.starts_with('/') ? pattern : include_folder + "/" + pattern)) {
      if (reading.size() > max_include_depth || std::ranges::count(reading, path) > 0) {
        line.doubt = line.place + " includes files without end";
        return;
      }
      line.included.push_back(read(path, include_folder, reading));
    }
  }
}

// One host's way through the files.
struct SshConfig::Search {
  std::string original_host;
  std::string host;  // in the final pass, the value of HostName
  std::string local_user;
  bool final_pass = false;
  HostSettings settings;

  void doubt(const std::string& reason) {
    if (settings.doubt.empty()) settings.doubt = reason;
  }

  // Empty for a criterion that only ssh can evaluate.
  std::optional<bool> holds(std::string_view criterion, std::string_view patterns) const {
    if (criterion == "all") return true;
    if (criterion == "final" || criterion == "canonical") return final_pass;
    if (patterns.empty()) return std::nullopt;
    if (criterion == "host")
      return matches_pattern_list(to_lower(patterns), settings.host_name(original_host));
    if (criterion == "originalhost") return matches_pattern_list(to_lower(patterns), to_lower(original_host));
    if (criterion == "user") return matches_pattern_list(patterns, settings.first("user", local_user));
    if (criterion == "localuser") return matches_pattern_list(patterns, local_user);
    return std::nullopt;
  }

  bool match(const Line& line) {
    std::string unknown;
    for (std::size_t at = 0; at < line.words.size(); ++at) {
      const bool negated = line.words[at].starts_with('!');
      const std::string criterion = to_lower(std::string_view(line.words[at]).substr(negated ? 1 : 0));
      const bool bare = criterion == "all" || criterion == "final" || criterion == "canonical" ||
                        criterion.find('=') != std::string::npos || at + 1 == line.words.size();
      const std::optional<bool> result = holds(criterion, bare ? std::string_view() : line.words[++at]);
      if (result == negated) return false;
      if (!result && unknown.empty()) unknown = criterion;
    }
    if (!unknown.empty()) doubt(fmt::format("{} has `Match {}`", line.place, printable(unknown)));
    return unknown.empty();
  }

  void set(const Line& line) {
    const auto is_proxy = [](std::string_view name) { return name == "proxyjump" || name == "proxycommand"; };
    if (is_proxy(line.keyword) && std::ranges::any_of(settings.lines, is_proxy, &SshSetting::keyword)) return;
    const auto [found, added] = settings.words.try_emplace(line.keyword, line.words);
    const bool adds_up = line.keyword == "identityfile" || line.keyword == "certificatefile";
    if (!added) {
      if (!adds_up || std::ranges::count(found->second, line.words.front()) > 0) return;
      found->second.push_back(line.words.front());
    }
    settings.lines.push_back({line.keyword, line.text});
  }

  void walk(const std::vector<Line>& lines) {
    bool active = true;
    for (const Line& line : lines) {
      const bool opens_block = line.keyword == "host" || line.keyword == "match";
      if (!active && !opens_block) continue;
      if (!line.doubt.empty()) {
        doubt(line.doubt);
      } else if (opens_block) {
        active = line.keyword == "host" ? matches_patterns(line.words, host) : match(line);
      } else if (line.keyword == "include") {
        for (const auto& file : line.included) walk(file);
      } else {
        set(line);
      }
    }
  }
};

HostSettings SshConfig::settings(std::string_view host, std::string_view user,
                                 std::string_view host_name) const {
  Search search{.original_host = std::string(host), .host = std::string(host), .local_user = user_.name};
  if (!user.empty()) search.settings.words["user"] = {std::string(user)};
  if (!host_name.empty()) search.settings.words["hostname"] = {std::string(host_name)};
  for (const auto& file : files_) search.walk(file);
  if (has_final_pass_) {
    // By now the host's name is settled, whether or not a line set it.
    const bool named = !search.settings.words.try_emplace("hostname", 1, "%h").second;
    search.host = search.settings.host_name(host);
    search.final_pass = true;
    for (const auto& file : files_) search.walk(file);
    if (!named) search.settings.words.erase("hostname");
  }
  return std::move(search.settings);
}

}  // namespace confc::remote
