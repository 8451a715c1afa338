#include "compiler/model/config.h"

#include "compiler/model/plugin_files.h"
#include "compiler/schema/key.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

std::string_view top_level_default(std::string_view name, Release release) {
  const Key* key = find_key(Scope::slurm, name);
  return key == nullptr ? std::string_view{} : default_value(*key, release);
}

}  // namespace

const Setting* Settings::find(std::string_view name) const {
  for (std::size_t i = all.size(); i-- > 0;) {
    if (iequals(all[i].name, name)) return &all[i];
  }
  return nullptr;
}

std::vector<const Setting*> Settings::find_all(std::string_view name) const {
  std::vector<const Setting*> found;
  for (const Setting& setting : all) {
    if (iequals(setting.name, name)) found.push_back(&setting);
  }
  return found;
}

std::string_view Settings::text(std::string_view name) const {
  const Setting* setting = find(name);
  return setting == nullptr ? std::string_view{} : setting->value;
}

bool Record::is_default() const {
  return (scope == Scope::node || scope == Scope::partition || scope == Scope::frontend) &&
         iequals(head.value, "DEFAULT");
}

std::vector<const Section*> Config::sections() const {
  std::vector<const Section*> present;
  for (const Section* section : {&slurm, &gres, &topology, &cgroup, &slurmdbd}) {
    if (section->root) present.push_back(section);
  }
  if (plugin_files) {
    for (const Section& section : plugin_files->sections) present.push_back(&section);
  }
  return present;
}

Location Config::locate(Span span) const { return files[span.file].source.locate(span); }

std::string_view Config::text(Span span) const {
  return std::string_view(files[span.file].source.bytes()).substr(span.begin, span.end - span.begin);
}

std::string_view Config::value(std::string_view name) const {
  const Setting* setting = slurm.settings.find(name);
  return setting != nullptr ? setting->value : top_level_default(name, release);
}

std::uint64_t Config::number(std::string_view name) const {
  if (const auto set = parse_number(value(name))) return *set;
  return parse_number(top_level_default(name, release)).value_or(0);
}

std::optional<std::string_view> Config::option(std::string_view name, std::string_view item) const {
  for (const std::string_view piece : split(value(name))) {
    if (!istarts_with(piece, item)) continue;
    if (piece.size() == item.size()) return std::string_view{};
    if (piece[item.size()] == '=') return piece.substr(item.size() + 1);
  }
  return std::nullopt;
}

}  // namespace confc
