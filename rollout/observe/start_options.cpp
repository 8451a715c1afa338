#include "rollout/observe/start_options.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// The words of a command line, without their quotes. Quoted text, as in --conf "Feature=a -b", is one word.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words{""};
  char quote = 0;
  for (const char c : line) {
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else if (is_space(c) && quote == 0) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

// The words of a variable of the unit. An environment file outranks Environment=, and a later line an
// earlier.
std::vector<std::string> variable_words(const Service& service, std::string_view name) {
  std::vector<std::string> assignments = words_of(service.unit_environment);
  assignments.insert(assignments.end(), service.file_variables.begin(), service.file_variables.end());
  std::vector<std::string> words;
  for (const std::string_view assignment : assignments) {
    if (trim(assignment.substr(0, assignment.find('='))) != name) continue;
    // systemd takes off the quotes around the whole value, and then splits it.
    words = words_of(assignment.substr(assignment.find('=') + 1));
    if (words.size() == 1) words = words_of(std::string(words.front()));
  }
  return words;
}

std::vector<std::string> unit_command(const Service& service) {
  std::vector<std::string> words;
  for (const std::string_view word : split(service.unit_command, " ")) {
    const auto name = split(word, "${}");
    if (word.starts_with('$') && !name.empty()) {
      std::ranges::move(variable_words(service, name.front()), std::back_inserter(words));
    } else {
      words.emplace_back(word);
    }
  }
  return words;
}

}  // namespace

std::string start_options(const Service& service, Daemon daemon) {
  const auto is_daemon = [&](const std::string& word) { return file_name_of(word) == daemon_names[daemon]; };
  std::vector<std::string> words = unit_command(service);
  if (std::ranges::none_of(words, is_daemon)) words = words_of(service.command);
  const std::string_view with_value = daemon == slurmd ? "dfLnN" : "fLn";
  std::string letters;
  bool is_value = true;  // the program itself
  for (auto word = std::ranges::find_if(words, is_daemon); word != words.end(); ++word) {
    if (std::exchange(is_value, false) || !word->starts_with('-') || word->starts_with("--")) continue;
    // In -Dc both count. In -Lclean.log the rest is a value, as it may be for slurmd's -F.
    const std::size_t last = std::min(word->find_first_of(with_value), word->find('F'));
    letters += word->substr(1, last);
    is_value = last == word->size() - 1 && word->back() != 'F';
  }
  return letters;
}

}  // namespace confc::rollout
