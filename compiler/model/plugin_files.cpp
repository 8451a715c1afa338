#include "compiler/model/plugin_files.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr Stops by_controller{.slurmctld = true};
constexpr Stops by_nodes{.slurmd = true};
constexpr Stops by_both{.slurmctld = true, .slurmd = true};

constexpr PluginFile burst_buffer_file(std::string_view name, std::string_view plugins) {
  return {.name = name,
          .scope = Scope::burst_buffer,
          .readers = by_controller,
          .key = "BurstBufferType",
          .plugins = plugins};
}

constexpr PluginFile lua_file(std::string_view name, std::string_view key, Release since, Stops readers,
                              std::string_view harm = {}) {
  return {name, FileFormat::lua, Scope::other, since, readers, harm, key, "lua", !key.empty()};
}

constexpr std::array plugin_file_table{
    PluginFile{.name = "acct_gather.conf", .scope = Scope::acct_gather, .readers = by_both},
    PluginFile{.name = "job_container.conf",
               .scope = Scope::job_container,
               .readers = by_nodes,
               .key = "NamespaceType",
               .plugins = "tmpfs",
               .required = true},
    PluginFile{.name = "namespace.yaml",
               .format = FileFormat::yaml,
               .since = Release::v25_11,
               .readers = by_nodes,
               .key = "NamespaceType",
               .plugins = "linux",
               .required = true},
    PluginFile{.name = "mpi.conf", .scope = Scope::mpi, .since = Release::v22_05, .readers = by_both},
    PluginFile{.name = "oci.conf",
               .scope = Scope::oci,
               .since = Release::v21_08,
               .harm = "every job with --container"},
    PluginFile{.name = "helpers.conf",
               .scope = Scope::helpers,
               .since = Release::v21_08,
               .readers = by_both,
               .key = "NodeFeaturesPlugins",
               .plugins = "helpers",
               .required = true},
    burst_buffer_file("burst_buffer.conf", "lua,datawarp,generic"),
    burst_buffer_file("burst_buffer_lua.conf", "lua"),
    burst_buffer_file("burst_buffer_datawarp.conf", "datawarp"),
    PluginFile{.name = "resources.yaml",
               .format = FileFormat::yaml,
               .since = Release::v25_05,
               .readers = by_controller},
    PluginFile{.name = "plugstack.conf", .format = FileFormat::plugin_stack, .readers = by_nodes},
    lua_file("job_submit.lua", "JobSubmitPlugins", oldest_release, by_controller),
    lua_file("jobcomp.lua", "JobCompType", oldest_release, by_controller),
    lua_file("burst_buffer.lua", "BurstBufferType", Release::v21_08, by_controller),
    lua_file("cli_filter.lua", "CliFilterPlugins", oldest_release, {}, "every sbatch, salloc and srun"),
    lua_file("scrun.lua", "", Release::v23_02, {}, "scrun"),
};

}  // namespace

std::span<const PluginFile> all_plugin_files() { return plugin_file_table; }

const PluginFile* find_plugin_file(std::string_view name) {
  const auto* found = std::ranges::find(plugin_file_table, name, &PluginFile::name);
  return found == plugin_file_table.end() ? nullptr : found;
}

std::vector<StackLine> read_plugin_stack(std::string_view text, FileId file) {
  std::vector<StackLine> lines;
  for (const std::string_view whole : split(text, "\n")) {
    StackLine line;
    for (const std::string_view word : split(whole.substr(0, whole.find('#')), " \t")) {
      const auto begin = static_cast<std::uint32_t>(word.data() - text.data());
      line.words.push_back(
          {std::string(word), {file, begin, begin + static_cast<std::uint32_t>(word.size())}});
    }
    if (!line.words.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

const Section* PluginFiles::find(Scope scope) const {
  const auto found = std::ranges::find(sections, scope, &Section::scope);
  return found == sections.end() ? nullptr : &*found;
}

}  // namespace confc
