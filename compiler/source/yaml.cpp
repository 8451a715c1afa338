#include "compiler/source/yaml.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

std::string yaml_subject(const Yaml& node) { return node.key.empty() ? "this" : "`" + node.key + "`"; }

}  // namespace

const Yaml* Yaml::find(std::string_view name) const {
  if (kind != Kind::map) return nullptr;
  const auto found = std::ranges::find(items, name, &Yaml::key);
  return found == items.end() ? nullptr : &*found;
}

tl::unexpected<Error> fail_at(const Yaml& node, std::string cause, std::string remedy) {
  return fail({std::move(cause), "", node.line, node.column, std::move(remedy)});
}

Result<void> check_keys(const Yaml& map, std::span<const std::string_view> known) {
  if (map.kind == Yaml::Kind::null) return {};
  if (map.kind != Yaml::Kind::map) return fail_at(map, yaml_subject(map) + " must be a map of `key: value`");
  Result<void> all;
  for (const Yaml& item : map.items) {
    if (std::ranges::find(known, item.key) != known.end()) continue;
    const std::string remedy = suggestion(item.key, {known.begin(), known.end()},
                                          fmt::format("The keys here are {}.", fmt::join(known, ", ")));
    add_error(all, fail_at(item, fmt::format("unknown key `{}`", item.key), remedy).value());
  }
  return all;
}

Result<std::string> as_text(const Yaml& node) {
  if (node.kind == Yaml::Kind::scalar) return node.text;
  if (node.kind == Yaml::Kind::null) return fail_at(node, yaml_subject(node) + " has no value");
  return fail_at(node, yaml_subject(node) + " must be a single value",
                 "Quote it if it holds [ ], { } or `: `.");
}

Result<std::vector<std::string>> as_texts(const Yaml& node) {
  std::vector<std::string> texts;
  for (const Yaml& item : node.kind == Yaml::Kind::list ? std::span(node.items) : std::span(&node, 1)) {
    auto text = as_text(item);
    if (!text) return fail(text.error());
    texts.push_back(std::move(*text));
  }
  return texts;
}

}  // namespace confc
