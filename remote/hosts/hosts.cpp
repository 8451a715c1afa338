#include "remote/hosts/hosts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::remote {

Op attempt(std::vector<std::string> command) {
  return {.verb = Verb::run, .words = std::move(command), .may_fail = true};
}

Reply Hosts::ask(const std::string& host, std::vector<Op> ops, Seconds limit) {
  return std::move(exchange({{host, std::move(ops)}}, limit).front());
}

std::string gist(const Answer& answer) {
  const auto lines = split(answer.text, "\r\n");
  if (lines.empty()) return fmt::format("exit status {}", answer.status);
  std::vector<std::string> last;
  for (std::size_t i = lines.size() - std::min<std::size_t>(lines.size(), 2); i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]).substr(0, 300);
    // A program that cannot parse a setting quotes it.
    last.push_back(
        printable(line.find('=') == std::string_view::npos ? std::string(line) : without_secrets(line)));
  }
  return join(last, "; ");
}

}  // namespace confc::remote
