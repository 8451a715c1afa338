#include "compiler/lint/support/yaml_file.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool is_among_words(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words), to_lower(word)) > 0;
}

}  // namespace

std::optional<Yaml> YamlFile::read(const YamlField& shape) {
  const ConfigFile& file = context_.config.files[file_];
  if (file.format != FileFormat::yaml) return std::nullopt;
  if (file.source.bytes().empty()) {
    error({}, "the file is empty, and Slurm cannot read an empty YAML file", "Fill it in, or delete it.");
    return std::nullopt;
  }
  auto root = parse_yaml(file.source.bytes(), file.source.path());
  if (!root) {
    const Error& fault = root.error();
    error({.line = fault.line, .column = fault.column}, fault.cause,
          fault.remedy.empty() ? "Correct the YAML." : fault.remedy);
    return std::nullopt;
  }
  check(*root, shape);
  return failed_ ? std::nullopt : std::optional(std::move(*root));
}

void YamlFile::error(const Yaml& node, std::string message, std::string remedy) {
  // Warnings must not crowd out the first error.
  if (std::exchange(failed_, true) && findings_left_ == 0) return;
  findings_left_ = std::max(findings_left_ - 1, 0);
  report_.error(rest_of_line(context_.config, file_, node.line, node.column),
                context_.config.files[file_].part_of->readers, std::move(message), std::move(remedy));
}

void YamlFile::warning(const Yaml& node, std::string message, std::string remedy) {
  if (findings_left_ == 0) return;
  --findings_left_;
  report_.warning(rest_of_line(context_.config, file_, node.line, node.column), std::move(message),
                  std::move(remedy));
}

void YamlFile::check(const Yaml& node, const YamlField& field) {
  using enum YamlField::Kind;
  if (node.kind == Yaml::Kind::null) return;
  if (field.kind == map) return check_map(node, field);
  if (field.kind == maps && node.kind != Yaml::Kind::list)
    return error(node, fmt::format("`{}` must be a list", field.name), "Begin each entry with `- `.");
  const bool is_list = node.kind == Yaml::Kind::list && (field.kind == hosts || field.kind == words);
  if (field.kind != maps && !is_list) return check_scalar(node, field);
  for (const Yaml& item : node.items) is_list ? check_scalar(item, field) : check_map(item, field);
}

void YamlFile::check_map(const Yaml& map, const YamlField& field) {
  if (map.kind != Yaml::Kind::map) {
    return error(map,
                 fmt::format("{}`{}` must be a map",
                             field.kind == YamlField::Kind::maps ? "each entry of " : "", field.name),
                 "Write it as `name: value`, one a line.");
  }
  std::vector<std::string_view> names;
  for (const YamlField& each : field.fields) {
    if (each.since <= context_.release) names.push_back(each.name);
  }
  std::vector<std::string_view> misspelt;
  for (const Yaml& item : map.items) {
    const auto known = std::ranges::find(field.fields, item.key, &YamlField::name);
    if (known != field.fields.end() && known->since <= context_.release) {
      check(item, *known);
    } else if (known != field.fields.end()) {
      warning(item,
              fmt::format("Slurm ignores `{}`, which was added in {}", item.key, to_string(known->since)),
              fmt::format("Delete it while the cluster runs {}.", to_string(context_.release)));
    } else if (const auto meant = std::ranges::find(field.fields, nearest(item.key, names), &YamlField::name);
               meant != field.fields.end() && meant->required && map.find(meant->name) == nullptr) {
      misspelt.push_back(meant->name);
      error(item, fmt::format("unknown key `{}`", item.key.substr(0, 80)), suggestion(item.key, names));
    } else {
      warning(item, fmt::format("Slurm ignores the key `{}`", item.key.substr(0, 80)),
              suggestion(item.key, names, "Delete it, or check its indentation."));
    }
  }
  for (const YamlField& each : field.fields) {
    if (each.required && map.find(each.name) == nullptr && std::ranges::count(misspelt, each.name) == 0)
      error(map, fmt::format("this entry has no `{}`", each.name), "Add it.");
  }
}

void YamlFile::check_scalar(const Yaml& node, const YamlField& field) {
  using enum YamlField::Kind;
  const std::string shown = node.text.substr(0, 80);
  if (node.kind == Yaml::Kind::list || node.kind == Yaml::Kind::map) {
    error(node, fmt::format("`{}` must be one piece of text", field.name),
          "Put it in double quotes, and check its indentation.");
  } else if (field.kind == boolean && !is_among_words(node.text, "true,false,yes,no,on,off,y,n,t,f")) {
    error(node, fmt::format("`{}` is not a valid value for `{}`", shown, field.name), "Write true or false.");
  } else if (field.kind == number && !parse_number(node.text) && !is_among_words(node.text, "inf,infinity")) {
    error(node, fmt::format("`{}` is not a valid value for `{}`", shown, field.name),
          "Write a whole number.");
  } else if (field.kind == hosts) {
    if (const auto count = count_hosts(node.text); !count) {
      error(node, fmt::format("`{}` is not a host list: {}", shown, count.error().cause),
            "Write it like `\"gpu[01-08]\"`, in double quotes.");
    }
  }
}

std::string yaml_words(const Yaml& map, std::string_view name) {
  const Yaml* node = map.find(name);
  return node == nullptr ? "" : join(as_texts(*node).value_or(std::vector<std::string>{}));
}

std::span<const Yaml> yaml_items(const Yaml& map, std::string_view name) {
  const Yaml* node = map.find(name);
  return node == nullptr ? std::span<const Yaml>{} : node->items;
}

}  // namespace confc::lint
