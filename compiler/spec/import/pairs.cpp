#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/meaning.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"

namespace confc::spec {

Pairs pairs_of(std::span<const Setting* const> settings, Release release) {
  Pairs pairs;
  for (const auto& [key, value] : diff::usual_settings(settings, release))
    pairs.push_back({std::string(key->name), value});
  return pairs;
}

Pairs pairs_of(const Settings& settings, Release release) {
  return pairs_of(diff::pointers_to(settings), release);
}

Pairs line_of(const Config& config, const Record& record) {
  Pairs line = pairs_of(record.settings, config.release);
  line.insert(line.begin(), {std::string(record.head.name), record.head.value});
  for (const Section* section : {&config.slurm, &config.gres, &config.topology}) {
    for (const SpecPair& pair : unknown_pairs(*section, &record)) line.push_back(pair);
  }
  return line;
}

Pairs unknown_pairs(const Section& section, const Record* record) {
  Pairs pairs;
  for (const UnknownKey& unknown : section.unknown_keys) {
    const Span at = unknown.pair.key_span;
    const bool belongs = record == nullptr ? unknown.scope == section.scope
                                           : at.file == record->span.file && at.begin >= record->span.begin &&
                                                 at.begin < record->span.end;
    if (!belongs) continue;
    const Key* key = find_key(unknown.scope, unknown.pair.key);
    const std::string name = key != nullptr ? std::string(key->name) : unknown.pair.key;
    take_pairs(pairs, {name});
    pairs.push_back({name, unknown.pair.value});
  }
  return pairs;
}

std::string fingerprint(const Pairs& pairs) {
  std::vector<std::string> items;
  for (const SpecPair& pair : pairs) items.push_back(pair.key + "=" + pair.value);
  std::ranges::sort(items);
  return join(items, "\n");
}

std::string fingerprint(const Hardware& hardware) {
  std::string text = fingerprint(hardware.settings);
  for (const Gpus& gpus : hardware.gpus.value_or(std::vector<Gpus>())) {
    text += fmt::format("\n{}:{}:{}:{}:{}", gpus.type, gpus.count, gpus.files, join(gpus.cores, ";"),
                        fingerprint(gpus.settings));
  }
  return text;
}

std::string value_in(const Pairs& pairs, std::string_view key) {
  const auto found = std::ranges::find(pairs, key, &SpecPair::key);
  return found == pairs.end() ? "" : found->value;
}

Pairs take_pairs(Pairs& pairs, const std::vector<std::string_view>& keys) {
  Pairs taken;
  for (const std::string_view key : keys) {
    const auto wanted = [&](const SpecPair& pair) { return pair.key == key; };
    std::ranges::copy_if(pairs, std::back_inserter(taken), wanted);
    std::erase_if(pairs, wanted);
  }
  return taken;
}

}  // namespace confc::spec
