#include "compiler/spec/plugin_sections.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/plugin_file.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/import/yaml_text.h"

namespace confc::spec {
namespace {

std::string section_entry(std::string_view key, const std::string& value) {
  const Yaml entry{.kind = Yaml::Kind::scalar, .text = value, .key = std::string(key)};
  return std::string(trim(yaml_text({.kind = Yaml::Kind::map, .items = {entry}})));
}

std::string indented_lines(const std::vector<std::string>& lines, std::string_view indent) {
  std::string text;
  for (const std::string& line : lines) text += line.empty() ? "\n" : fmt::format("{}{}\n", indent, line);
  return text;
}

std::string usual_spelling(Scope scope, const std::string& name) {
  const Key* key = find_key(scope, name);
  return key != nullptr ? std::string(key->name) : name;
}

// Each comment goes above the setting or the line that it stood above or beside.
std::string settings_section(const Config& config, const ConfigFile& file) {
  std::vector<std::string> settings;
  std::vector<std::string> lines;
  std::vector<std::string> comments;
  std::map<const Key*, std::size_t> lists;  // where in `settings` the last item of a repeated key stands
  for (const syntax::Line& line : file.document.lines) {
    for (const Span comment : line.comments) comments.push_back(printable(trim(config.text(comment))));
    const Key* key = line.pairs.empty() ? nullptr : find_key(file.scope, line.pairs.front().key);
    if (key == nullptr) continue;
    std::vector<std::string>& target = key->opens ? lines : settings;
    for (std::string& comment : std::exchange(comments, {})) target.push_back(std::move(comment));
    const std::string entry = section_entry(key->name, line.pairs.front().value);
    if (key->opens) {
      lines.push_back("- " + entry);
      for (const syntax::Pair& pair : std::span(line.pairs).subspan(1))
        lines.push_back("  " + section_entry(usual_spelling(*key->opens, pair.key), pair.value));
    } else if (key->repeats.empty()) {
      settings.push_back(entry);
    } else {
      const auto [list, fresh] = lists.try_emplace(key, settings.size());
      if (fresh) settings.push_back(fmt::format("{}:", key->name));
      settings[list->second] += "\n    -" + entry.substr(key->name.size() + 1);
    }
  }
  return indented_lines(settings, "  ") +
         (lines.empty() ? "" : "  lines:\n" + indented_lines(lines, "    ")) + indented_lines(comments, "  ");
}

std::string section_text(const Config& config, const ConfigFile& file, std::string_view field) {
  if (file.format == FileFormat::pairs)
    return fmt::format("\n{}:\n{}", field, settings_section(config, file));
  std::vector<std::string> lines;
  for (const std::string_view line : split_fields(file.source.bytes(), '\n')) lines.emplace_back(line);
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  return fmt::format("\n{}: |\n{}", field, indented_lines(lines, "  "));
}

bool compiles_to_the_same(const std::string& section, const ConfigFile& file, Release release) {
  const auto compiled = compile(MemoryFileSystem({{"cluster.yaml", "version: 1\nname: any\n" + section}}),
                                "cluster.yaml", {.release = release});
  if (!compiled || !compiled->files.contains(file.name)) return false;
  return diff::compare_plugin_file(*file.part_of, {file.name, file.source.bytes()},
                                   {file.name, compiled->files.at(file.name)}, release)
      .is_same;
}

}  // namespace

std::string plugin_section_text(const Config& config, std::string_view name) {
  const auto* known = std::ranges::find(plugin_section_names, name, &PluginSectionName::file);
  const auto file = std::ranges::find(config.files, name, &ConfigFile::name);
  if (known == plugin_section_names.end() || file == config.files.end() || file->part_of == nullptr)
    return {};
  if (file->format == FileFormat::unread || file->is_private || trim(file->source.bytes()).empty() ||
      holds_a_secret(file->source.bytes()))
    return {};
  const std::string section = section_text(config, *file, known->field);
  return compiles_to_the_same(section, *file, config.release) ? section : "";
}

}  // namespace confc::spec
