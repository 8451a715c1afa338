#include "compiler/diff/plugin_file.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/diff/facts.h"
#include "compiler/model/load/sort_line.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"

namespace confc::diff {
namespace {

class FileMeaning {
 public:
  Facts facts;
  std::vector<std::string> order;  // of the lines whose place matters

  void add_line(const std::string& subject, const std::string& shown, const std::string& meaning) {
    const int count = ++counts_[subject];
    const std::string name = count == 1 ? subject : fmt::format("{} ({})", subject, count);
    facts[name] = {shown.empty() ? "set" : shown, "=" + meaning};
    order.push_back(name);
  }

 private:
  std::map<std::string, int> counts_;
};

void add_record_meaning(const Record& record, Release release, FileMeaning& meaning) {
  const Facts facts = facts_of(record.settings, record.scope, release);
  std::string exact;
  for (const auto& [subject, fact] : facts) exact += fmt::format("{}={}\n", subject, fact.meaning);
  if (record.head.name == "BasePath") {
    meaning.add_line("BasePath", std::string(trim(record.head.value + " " + summary_of(facts))),
                     record.head.value + "\n" + exact);
  } else {
    meaning.add_line(fmt::format("{}={}", record.head.name, record.head.value), summary_of(facts), exact);
  }
}

std::optional<FileMeaning> meaning_of_pairs(const PluginFile& kind, const ManagedFile& file,
                                            Release release) {
  const syntax::Document document = syntax::parse(file.bytes);
  const bool includes =
      std::ranges::any_of(document.lines, [](const syntax::Line& line) { return !line.include.empty(); });
  Section section{.scope = kind.scope};
  FileMeaning meaning;
  for (const syntax::Line& line : document.lines) {
    if (!line.strays.empty()) return std::nullopt;
    if (!line.include.empty()) meaning.add_line("Include " + line.include, "", "");
    if (includes && !line.pairs.empty()) meaning.order.push_back(to_lower(line.pairs.front().key));
    sort_line(line, release, section);
  }
  if (document.mark.end > 0 || !section.unknown_keys.empty() || !section.crowded.empty()) return std::nullopt;
  for (const Record& record : section.records) add_record_meaning(record, release, meaning);
  Facts settings = facts_of(section.settings, kind.scope, release);
  // What one part of several leaves out need not be at its default.
  if (includes || file_name_of(file.name) != kind.name)
    std::erase_if(settings, [](const auto& fact) { return fact.second.is_default; });
  meaning.facts.merge(settings);
  return meaning;
}

std::optional<FileMeaning> meaning_of_stack(std::string_view text) {
  FileMeaning meaning;
  for (const StackLine& line : read_plugin_stack(text)) {
    const std::string& first = line.words[0].text;
    if (line.words.size() < 2 || (first != "required" && first != "optional" && first != "include"))
      return std::nullopt;
    std::string rest = first == "include" ? "included" : first;
    for (const StackWord& word : std::span(line.words).subspan(2)) rest += " " + word.text;
    meaning.add_line(line.words[1].text, hide_passwords(rest), rest);
  }
  return meaning;
}

void add_yaml_facts(const Yaml& node, const std::string& path, Facts& facts) {
  if (node.items.empty()) {
    const std::string shown =
        names_a_secret(node.key) ? std::string(hidden_value) : without_secrets(node.text);
    facts[path] = {shown.empty() ? "empty" : shown,
                   fmt::format("{}{}", static_cast<int>(node.kind), node.text)};
  }
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    const Yaml& item = node.items[i];
    add_yaml_facts(item,
                   node.kind == Yaml::Kind::list
                       ? fmt::format("{}[{}]", path, i)
                       : fmt::format("{}{}{:.64}", path, path.empty() ? "" : ".", item.key),
                   facts);
  }
}

std::optional<FileMeaning> meaning_of_file(const PluginFile& kind, const ManagedFile& file, Release release) {
  if (file.bytes.find('\0') != std::string::npos) return std::nullopt;
  if (kind.format == FileFormat::pairs) return meaning_of_pairs(kind, file, release);
  if (kind.format == FileFormat::plugin_stack) return meaning_of_stack(file.bytes);
  if (kind.format != FileFormat::yaml) return std::nullopt;
  const auto root = parse_yaml(file.bytes, file.name);
  if (!root || root->items.empty()) return std::nullopt;
  FileMeaning meaning;
  add_yaml_facts(*root, "", meaning.facts);
  return meaning;
}

}  // namespace

PluginFileChanges compare_plugin_file(const PluginFile& kind, const ManagedFile& before,
                                      const ManagedFile& after, Release release) {
  const auto was = meaning_of_file(kind, before, release);
  const auto is = meaning_of_file(kind, after, release);
  if (!was || !is) return {};
  Differences differences;
  compare_facts(was->facts, is->facts, {}, differences);
  PluginFileChanges changes{.is_same = differences.empty() && was->order == is->order};
  for (Difference& difference : differences) changes.settings.push_back(std::move(difference.change));
  return changes;
}

}  // namespace confc::diff
