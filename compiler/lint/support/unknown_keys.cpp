#include "compiler/lint/support/unknown_keys.h"

#include <utility>

#include "compiler/lint/support/settings.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool ends_alike(std::string_view text, std::string_view end) {
  return text.size() > end.size() && iequals(text.substr(text.size() - end.size()), end);
}

// The key of another scope, preferring the same file.
const Key* key_elsewhere(const UnknownKey& unknown, Release release) {
  const Key* found = nullptr;
  for (const Key* key : find_keys(unknown.pair.key)) {
    if (!key->parsed.contains(release)) continue;
    if (file_scope(key->scope) == file_scope(unknown.scope)) return key;
    if (found == nullptr) found = key;
  }
  // `Cores=` on a node's line is short for CoresPerSocket, and did not stray from gres.conf.
  const bool in_record = file_scope(unknown.scope) != unknown.scope;
  return found != nullptr && in_record && !meant_key(unknown, release).empty() ? nullptr : found;
}

std::pair<KeyFault, const Key*> classify_key(const UnknownKey& unknown, Release release) {
  if (const Key* key = find_key(unknown.scope, unknown.pair.key)) {
    return {comes_later(key->parsed, release) ? KeyFault::newer : KeyFault::removed, key};
  }
  const Key* key = key_elsewhere(unknown, release);
  return {key != nullptr ? KeyFault::misplaced : KeyFault::misspelt, key};
}

}  // namespace

std::vector<FaultyKey> faulty_keys(const Config& config, KeyFault fault) {
  std::vector<FaultyKey> faulty;
  for (const Section* section : config.sections()) {
    for (const UnknownKey& unknown : section->unknown_keys) {
      const auto [found, key] = classify_key(unknown, config.release);
      if (found == fault) faulty.push_back({&unknown, key});
    }
  }
  return faulty;
}

std::string_view meant_key(const UnknownKey& unknown, Release release) {
  const std::string_view word = unknown.pair.key;
  std::vector<std::string_view> names;
  for (const Key& key : keys_of(unknown.scope)) {
    if (key.parsed.contains(release) && !key.refused.contains(release)) names.push_back(key.name);
  }
  if (const std::string_view near = nearest(word, names); !near.empty()) return near;
  // PidFile for SlurmctldPidFile, RealMemory for Memory, CoresPerSocket for Cores.
  std::vector<std::string_view> related;
  for (const std::string_view name : names) {
    const bool shortened = word.size() >= 3 && (istarts_with(name, word) || ends_alike(name, word));
    if (shortened || ends_alike(word, name)) related.push_back(name);
  }
  if (related.size() > 1) {
    std::erase_if(related, [&](std::string_view name) { return name.find(word) == std::string_view::npos; });
  }
  return related.size() == 1 ? related.front() : std::string_view();
}

}  // namespace confc::lint
