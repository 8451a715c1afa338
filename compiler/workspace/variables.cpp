#include "compiler/workspace/variables.h"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/spec/google/google.h"

namespace confc::workspace {
namespace {

// A deployment file, as `gcluster -d` takes it. Its blanks give nothing.
Result<std::vector<Yaml>> variables_in_file(const FileSystem& files, const std::string& path) {
  const auto document =
      files.read(path).and_then([&](const std::string& text) { return parse_yaml(text, path); });
  if (!document) return fail(document.error());
  const Yaml* variables = document->find("vars");
  if (variables == nullptr || variables->kind != Yaml::Kind::map)
    return fail({.cause = "this is no deployment file: it has no map `vars`", .file = path});
  std::vector<Yaml> given = variables->items;
  std::erase_if(given, [](const Yaml& item) { return item.kind == Yaml::Kind::null; });
  return given;
}

Result<std::vector<Yaml>> variable_in_word(const std::string& word, const std::set<std::string>& known) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos)
    return fail(fmt::format("--set takes NAME=VALUE or @FILE, not `{}`", printable(word)));
  const std::string name = word.substr(0, equals);
  if (!known.contains(name)) {
    return fail(
        {.cause = fmt::format("--set names `{}`, which is no variable of the configuration", printable(name)),
         .remedy = known.empty() ? "Only a blueprint or a cluster of Cluster Director has variables."
                                 : suggestion(name, {known.begin(), known.end()})});
  }
  Result<Yaml> value = Yaml{.kind = Yaml::Kind::scalar, .text = word.substr(equals + 1)};
  if (value->text.starts_with('[') || value->text.starts_with('{'))
    value = parse_yaml(value->text, "--set " + printable(name));
  if (!value) return fail(value.error());
  value->key = name;
  return std::vector{std::move(*value)};
}

}  // namespace

std::set<std::string> variables_of(const FileSystem& files, const std::string& config) {
  const auto text =
      read_text(files, files.type(config) == FileType::folder ? join_path(config, "cluster.yaml") : config);
  const auto document = text ? spec::google::parse_document(*text) : std::nullopt;
  return document ? spec::google::variables_of(*document) : std::set<std::string>{};
}

Result<Yaml> read_variables(const FileSystem& files, const std::vector<std::string>& settings,
                            const std::vector<std::string>& configs) {
  Yaml all{.kind = Yaml::Kind::map};
  if (settings.empty()) return all;
  std::set<std::string> known;
  for (const std::string& config : configs) known.merge(variables_of(files, config));
  // A file that cannot be read has a better message coming than that it has no variables.
  for (const std::string& config : configs) {
    if (!known.empty() || !spec::is_spec(files, config)) continue;
    const auto document =
        files.read(config).and_then([&](const auto& text) { return parse_yaml(text, config); });
    if (!document) return fail(document.error());
  }
  // NAME=VALUE outranks every file, as it does for gcluster.
  std::map<std::string, Yaml> by_name;
  for (const bool of_files : {true, false}) {
    for (const std::string& word : settings) {
      if (word.starts_with('@') != of_files) continue;
      auto given = of_files ? variables_in_file(files, word.substr(1)) : variable_in_word(word, known);
      if (!given) return fail(given.error());
      for (const Yaml& variable : *given) by_name[variable.key] = variable;
    }
  }
  for (auto& entry : by_name) all.items.push_back(std::move(entry.second));
  return all;
}

}  // namespace confc::workspace
