#include "compiler/lint/support/plugins.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/read.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Why an error in the file stops no daemon, as the end of its message; empty when it does stop one.
std::optional<std::string> excuse_for(const Config& config, const PluginFile& kind, const Rule& rule) {
  if (use_of(config, kind) == PluginUse::absent) {
    return fmt::format(" ({} once {} makes Slurm read this file)", kind.harm.empty() ? "fatal" : "harmful",
                       loading_setting(config, kind));
  }
  if (!kind.harm.empty()) return fmt::format(", so {} fails", kind.harm);
  if (kind.name == "jobcomp.lua" && config.release <= Release::v22_05) return ", so no job is recorded";
  if (kind.scope != Scope::mpi) return std::nullopt;
  if (rule.stage < Stage::values && rule.name != "unreadable-include") return ", so Slurm passes over it";
  if (icontains(config.value("MpiDefault"), "pmix")) return std::nullopt;
  return " (fatal where Slurm has its PMIx plugin)";
}

}  // namespace

std::string_view loading_key(const Config& config, const PluginFile& kind) {
  const Settings& top = config.slurm.settings;
  const bool has_old_name = config.release < Release::v25_11 ||
                            (top.find("NamespaceType") == nullptr && top.find("JobContainerType") != nullptr);
  return kind.key == "NamespaceType" && has_old_name ? "JobContainerType" : kind.key;
}

std::string loading_setting(const Config& config, const PluginFile& kind) {
  const Key& key = *find_key(Scope::slurm, loading_key(config, kind));
  return fmt::format("{}={}", key.name, spell_plugin(key, split(kind.plugins).front()));
}

PluginUse use_of(const Config& config, const PluginFile& kind) {
  if (config.release < kind.since) return PluginUse::absent;
  if (kind.key.empty()) return PluginUse::loaded;
  const TopLevel top(config, config.slurm);
  const std::string_view key = loading_key(config, kind);
  for (const std::string_view plugin : split(kind.plugins)) {
    if (top.has_plugin(key, plugin)) return PluginUse::loaded;
  }
  return top.is_sound(key) ? PluginUse::absent : PluginUse::unknown;
}

const Section* plugin_section(const Config& config, Scope scope) {
  return config.plugin_files ? config.plugin_files->find(scope) : nullptr;
}

std::optional<FileId> plugin_file_id(const Config& config, std::string_view name) {
  for (FileId id = 0; id < config.files.size(); ++id) {
    if (config.files[id].part_of != nullptr && config.files[id].part_of->name == name) return id;
  }
  return std::nullopt;
}

void settle_plugin_error(const Config& config, const Rule& rule, Finding& finding) {
  const PluginFile* kind = config.files[finding.span.file].part_of;
  if (kind == nullptr || finding.severity != Severity::error) return;
  if (const auto excuse = excuse_for(config, *kind, rule)) {
    finding.severity = Severity::warning;
    finding.stops = {};
    finding.message += *excuse;
  }
}

Span rest_of_line(const Config& config, FileId file, int line, int column) {
  const Span whole =
      accounting::span_of_line(config.files[file].source, {static_cast<std::uint32_t>(std::max(line, 1))});
  return {file, std::min(whole.begin + static_cast<std::uint32_t>(std::max(column, 1) - 1), whole.end),
          whole.end};
}

std::optional<NodeLookup::Nodes> NodeLookup::find(std::string_view list) {
  if (!context_.config.slurm.root || !nodes_are_known(context_) || has_dynamic_nodes(context_))
    return std::nullopt;
  const auto count = count_hosts(list);
  if (!count || *count > names_left_) return std::nullopt;
  names_left_ -= *count;
  auto names = expand_hosts(list);
  if (!names) return std::nullopt;
  Nodes nodes;
  for (std::string& name : *names) {
    if (const auto node = context_.cluster.find_node(name)) {
      nodes.defined.push_back(*node);
    } else {
      nodes.undefined.push_back(std::move(name));
    }
  }
  std::ranges::sort(nodes.defined);
  nodes.defined.erase(std::ranges::unique(nodes.defined).begin(), nodes.defined.end());
  return nodes;
}

}  // namespace confc::lint
