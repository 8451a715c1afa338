#include "cli/command.h"

#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::cli {

bool Arguments::has(std::string_view name) const { return given.contains(name); }

std::vector<std::string> Arguments::values(std::string_view name) const {
  const auto found = given.find(name);
  return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::string Arguments::value(std::string_view name, std::string_view fallback) const {
  const auto all = values(name);
  return all.empty() ? std::string(fallback) : all.back();
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  return has(name) ? std::optional(value(name)) : std::nullopt;
}

Result<unsigned long> Arguments::number(std::string_view name, unsigned long fallback) const {
  if (!has(name)) return fallback;
  if (const auto parsed = parse_decimal(value(name))) return *parsed;
  return fail(fmt::format("{} takes a whole number, not `{}`", name, value(name)));
}

Option format_option(std::vector<std::string_view> choices) {
  return {.name = "--format",
          .value = "FORMAT",
          .help = "How to print the answer",
          .choices = std::move(choices)};
}

}  // namespace confc::cli
