#include "compiler/model/load/sort_line.h"

#include <array>
#include <span>
#include <utility>

#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

const Key* parsed_key(Scope scope, const syntax::Pair& pair, Release release) {
  const Key* key = find_key(scope, pair.key);
  return key != nullptr && key->parsed.contains(release) ? key : nullptr;
}

Setting setting_of(const Key& key, const syntax::Pair& pair) {
  return {&key,           key.alias_of.empty() ? key.name : key.alias_of, pair.value, pair.op, pair.key_span,
          pair.value_span};
}

// Whether a broken line with this first word may have defined a node, a plugin or the like, which other lines
// rely on.
bool may_define_something(std::string_view text) {
  static constexpr std::array<std::string_view, 14> relied_on{
      "Include", "NodeName",   "NodeSet",   "PartitionName", "ClusterName", "SlurmctldHost", "ControlMachine",
      "Name",    "SwitchName", "BlockName", "GresTypes",     "DbdHost",     "StorageType",   "SelectType"};
  const auto words = split(text.substr(0, 64), " \t:=");
  return !words.empty() && !nearest(words.front(), relied_on).empty();
}

// Node lines by the thousand have the same keys in the same order, which spares most searches.
const Key* key_as_above(const Section& section, const Record& record, const syntax::Pair& pair) {
  if (section.records.empty() || section.records.back().scope != record.scope) return nullptr;
  const std::vector<Setting>& above = section.records.back().settings.all;
  const std::size_t column = record.settings.all.size();
  return column < above.size() && above[column].key->name == pair.key ? above[column].key : nullptr;
}

void add_record(const Key& head, const syntax::Line& line, Release release, Section& section) {
  Record record{.scope = *head.opens, .head = setting_of(head, line.pairs.front()), .span = line.span};
  record.damaged = !line.strays.empty();
  record.settings.all.reserve(line.pairs.size() - 1);
  for (const syntax::Pair& pair : std::span(line.pairs).subspan(1)) {
    const Key* key = key_as_above(section, record, pair);
    if (key == nullptr) key = parsed_key(record.scope, pair, release);
    if (key != nullptr) {
      record.settings.all.push_back(setting_of(*key, pair));
      continue;
    }
    section.unknown_keys.push_back({pair, record.scope});
    record.damaged = true;
    // A key such as PartitionName within a NodeName line means a lost newline, so a new record begins.
    if (const Key* outer = find_key(section.scope, pair.key); outer != nullptr && outer->opens) {
      section.incomplete = true;
      break;
    }
  }
  section.records.push_back(std::move(record));
}

}  // namespace

void sort_line(const syntax::Line& line, Release release, Section& section) {
  const bool broken = !line.strays.empty();
  if (broken && may_define_something(line.strays.front().text)) section.incomplete = true;
  if (line.pairs.empty()) return;
  const syntax::Pair& first = line.pairs.front();
  const Key* key = parsed_key(section.scope, first, release);
  if (key == nullptr) {
    if (!broken || first.key_span < line.strays.front().span)
      section.unknown_keys.push_back({first, section.scope});
    if (line.pairs.size() > 1 || may_define_something(first.key)) section.incomplete = true;
    return;
  }
  if (key->opens) return add_record(*key, line, release, section);
  section.settings.all.push_back(setting_of(*key, first));
  for (const syntax::Pair& pair : std::span(line.pairs).subspan(1)) {
    section.crowded.push_back({pair.key_span.file, pair.key_span.begin, pair.value_span.end});
    const Key* next = parsed_key(section.scope, pair, release);
    if (next != nullptr && next->opens) {
      section.incomplete = true;
      break;
    }
    if (next != nullptr) section.settings.all.push_back(setting_of(*next, pair));
  }
}

}  // namespace confc
