#include "compiler/templates/unknowns.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/model/edits.h"
#include "compiler/model/plugin_files.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc::templates {
namespace {

std::vector<Section*> sections_to_change(Config& config) {
  std::vector<Section*> sections{&config.slurm, &config.gres, &config.topology, &config.cgroup,
                                 &config.slurmdbd};
  if (!config.plugin_files) return sections;
  const auto copy = std::make_shared<PluginFiles>(*config.plugin_files);
  for (Section& section : copy->sections) sections.push_back(&section);
  config.plugin_files = copy;
  return sections;
}

const Rendering* rendering_at(Span span, const Config& config, const RenderedFiles& files) {
  return files.rendering_of(config.files[span.file].source.path());
}

bool is_certain_at(Span span, const Config& config, const RenderedFiles& files) {
  const Rendering* rendering = rendering_at(span, config, files);
  return rendering == nullptr || rendering->is_certain(span.begin);
}

// False for a value that has no such sample.
bool give_sample(Setting& setting) {
  const Key& key = *setting.key;
  if (key.type == ValueType::number) setting.value = key.unit == "MB" ? "100000000" : "16";
  if (key.type == ValueType::boolean) setting.value = "YES";
  return !has_stand_in(setting.value);
}

bool is_given_for_each_node(const Setting& setting) {
  return (setting.key->type == ValueType::hosts || setting.name == "Port") &&
         setting.value.find_first_of(",-") != std::string::npos;
}

// Messages speak of a few keys in plain words.
std::string_view key_meant_by(std::string_view word) {
  return word == "feature" ? "Features" : word == "GPU" ? "GresTypes" : word;
}

std::string_view usual_name(const Key& key) { return key.alias_of.empty() ? key.name : key.alias_of; }

// Only as the manual spells it, since `nodes` in a message is no key.
const Key* key_spelt(Scope scope, std::string_view word) {
  const Key* key = find_key(scope, word);
  return key != nullptr && key->name == word && !key->opens ? key : nullptr;
}

}  // namespace

Unknowns::Unknowns(Config& config, const RenderedFiles& files) {
  std::set<Scope> open_scopes;
  for (const ConfigFile& file : config.files) {
    const Rendering* rendering = files.rendering_of(file.source.path());
    if (rendering != nullptr && rendering->hides_lines()) open_scopes.insert(file.scope);
    // What is unknown in slurm.conf is told apart by its keys.
    if (rendering == nullptr || rendering->is_exact() ||
        (file.scope == Scope::slurm && !rendering->hides_lines())) {
      exact_files_.insert(file.name);
    } else if (file.format == FileFormat::yaml) {
      hides_names_ = true;
    }
  }
  for (Section* section : sections_to_change(config)) {
    section->incomplete = section->incomplete || open_scopes.contains(section->scope);
    if (section->root && section->incomplete) exact_files_.erase(config.files[*section->root].name);
    open_settings(*section, config, files);
    open_records(*section, config, files);
  }
}

void Unknowns::open_settings(Section& section, const Config& config, const RenderedFiles& files) {
  std::vector<Setting> kept;
  std::set<std::string_view> is_set;
  for (const Setting& setting : section.settings.all) {
    if (is_certain_at(setting.key_span, config, files)) is_set.insert(setting.name);
  }
  for (Setting& setting : section.settings.all) {
    const bool is_certain = is_certain_at(setting.key_span, config, files);
    if (!is_certain) setting.value = stand_in(setting.key_span.begin);
    if (has_stand_in(setting.value)) {
      settings_.insert(setting.name);
      values_.insert(setting.value_span);
      give_sample(setting);
    }
    if (is_certain || is_set.insert(setting.name).second) kept.push_back(std::move(setting));
  }
  section.settings.all = std::move(kept);
  // The search for what each one means is slow, and one of each is enough to say that a key may be set.
  std::set<std::string> misspelt;
  std::erase_if(section.unknown_keys, [&](const UnknownKey& unknown) {
    return !is_certain_at(unknown.pair.key_span, config, files) && !misspelt.insert(unknown.pair.key).second;
  });
}

void Unknowns::open_records(Section& section, const Config& config, const RenderedFiles& files) {
  std::set<std::pair<Scope, std::string>> defined;
  for (const Record& record : section.records) {
    if (is_certain_at(record.span, config, files)) defined.emplace(record.scope, record.head.value);
  }
  std::vector<Record> kept;
  std::set<Scope> after_open_default;
  for (Record& record : section.records) {
    const Rendering* rendering = rendering_at(record.span, config, files);
    const bool is_certain = is_certain_at(record.span, config, files);
    // A second line for the same node or partition is another way to print the first.
    const bool is_repeat = !is_certain && (record.scope == Scope::node || record.scope == Scope::partition) &&
                           !record.is_default() && !defined.emplace(record.scope, record.head.value).second;
    OfRecords& unknown = (record.is_default() ? in_defaults_ : in_records_)[record.scope];
    const TemplateLine* line = rendering == nullptr ? nullptr : rendering->line_at(record.span.begin);
    if (is_repeat || (line != nullptr && line->hides_settings)) unknown.any_key = record.damaged = true;
    if (has_stand_in(record.head.value)) {
      hides_names_ = true;
      // A list that has an item for each node tells one count of nodes from another.
      if (record.scope == Scope::node && std::ranges::any_of(record.settings.all, is_given_for_each_node))
        record.head.value = stand_in(record.span.begin) + "[1-3]";
    }
    for (Setting& setting : record.settings.all) {
      if (!is_certain) unknown.keys.insert(setting.name);
      if (!has_stand_in(setting.value)) continue;
      unknown.keys.insert(setting.name);
      values_.insert(setting.value_span);
      if (!give_sample(setting)) record.damaged = true;
    }
    if (record.is_default() && unknown.any_key) after_open_default.insert(record.scope);
    record.damaged = record.damaged || after_open_default.contains(record.scope);
    if (!is_repeat) kept.push_back(std::move(record));
  }
  section.records = std::move(kept);
  for (const Record& record : section.records) records_[record.span] = &record;
}

bool Unknowns::is_unknown_key(const Config& config, std::string_view word, const Record* own) const {
  for (const Section* section : config.sections()) {
    const Key* key = key_spelt(section->scope, word);
    if (key == nullptr || (own != nullptr && own->settings.find(usual_name(*key)) != nullptr)) continue;
    if (settings_.contains(usual_name(*key)) ||
        (section->incomplete && section->settings.find(usual_name(*key)) == nullptr))
      return true;
  }
  // Without a slurm.conf, nothing is known of its settings.
  if (!config.slurm.root && own == nullptr && key_spelt(Scope::slurm, word) != nullptr &&
      std::ranges::none_of(config.sections(), [&](const Section* s) { return key_spelt(s->scope, word); }))
    return true;
  if (const Key* key = own == nullptr ? nullptr : key_spelt(own->scope, word)) {
    if (const Setting* setting = own->settings.find(usual_name(*key)))
      return values_.contains(setting->value_span);
    if (own->damaged) return true;
  }
  for (const auto* group : {&in_defaults_, &in_records_}) {
    for (const auto& [scope, unknown] : *group) {
      const Key* key = key_spelt(scope, word);
      if (key == nullptr || (group == &in_records_ && own != nullptr && own->scope == scope)) continue;
      if (unknown.any_key || unknown.keys.contains(usual_name(*key))) return true;
    }
  }
  return false;
}

bool Unknowns::is_named_by(const Config& config, const lint::Rule& rule, const lint::Finding& finding) const {
  if (rule.stage < lint::Stage::values) return false;
  const Span at = finding.span;
  const bool is_in_files = at.file < config.files.size();
  const syntax::Line* line = is_in_files ? line_at(config, at) : nullptr;
  const auto record = line == nullptr ? records_.end() : records_.find(line->span);
  const Record* own = record == records_.end() ? nullptr : record->second;
  // A wrong value stays wrong, whatever its remedy speaks of and whatever else may set its key.
  const bool is_of_value = rule.stage == lint::Stage::values;
  const auto value = values_.upper_bound({at.file, at.begin, UINT32_MAX});
  if (!is_of_value && value != values_.begin() && std::prev(value)->file == at.file &&
      at.begin < std::prev(value)->end)
    return true;
  const auto is_unknown = [&](std::string_view word) {
    if (is_of_value && line != nullptr && icontains(config.text(line->span), word)) return false;
    return is_unknown_key(config, key_meant_by(word), own);
  };
  const auto is_unknown_file = [&](std::string_view word) {
    return (is_slurm_file_name(word) || is_plugin_file_name(word)) &&
           (hides_names_ || !exact_files_.contains(word)) &&
           !(is_in_files && config.files[at.file].name == word);
  };
  std::vector<std::string_view> words = names_in(finding.message);
  for (const std::string_view word : names_in(finding.remedy)) {
    // Two keys declare the words that other values may hold. What belongs in slurmdbd.conf is misplaced
    // whatever that file says.
    if (is_of_value ? word == "AccountingStorageTRES" || word == "GresTypes" : word != "slurmdbd.conf")
      words.push_back(word);
  }
  return std::ranges::any_of(words, is_unknown) || std::ranges::any_of(words, is_unknown_file);
}

void mark_incomplete(Config& config) {
  for (Section* section : sections_to_change(config)) section->incomplete = true;
}

std::vector<std::string_view> names_in(std::string_view message) {
  std::vector<std::string_view> words = split(message, " `=,;:()'\"");
  for (std::string_view& word : words) {
    if (word.ends_with('.')) word.remove_suffix(1);
  }
  return words;
}

}  // namespace confc::templates
