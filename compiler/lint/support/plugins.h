#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lint/rule.h"
#include "compiler/model/plugin_files.h"

// What the rules about the files of Slurm's plugins have in common.
namespace confc::lint {

enum class PluginUse { unknown, loaded, absent };

// Whether slurm.conf loads a plugin that reads the file.
PluginUse use_of(const Config& config, const PluginFile& kind);
// The key of slurm.conf that would, which for namespaces has two names.
std::string_view loading_key(const Config& config, const PluginFile& kind);
// "JobSubmitPlugins=job_submit/lua"
std::string loading_setting(const Config& config, const PluginFile& kind);

// Null without the file.
const Section* plugin_section(const Config& config, Scope scope);
// The file that Slurm reads under that name, whatever it is called here.
std::optional<FileId> plugin_file_id(const Config& config, std::string_view name);

// Rules report a broken file as an error. This makes it a warning where no daemon stops after all.
void settle_plugin_error(const Config& config, const Rule& rule, Finding& finding);

// From a place to the end of its line.
Span rest_of_line(const Config& config, FileId file, int line, int column = 1);

// Looks up the nodes of host lists, up to a total that keeps many huge lists from taking long.
class NodeLookup {
 public:
  struct Nodes {
    std::vector<NodeId> defined;  // ascending
    std::vector<std::string> undefined;
  };

  explicit NodeLookup(const Context& context) : context_(context) {}
  // Empty when the files cannot tell, as with dynamic nodes or a malformed list.
  std::optional<Nodes> find(std::string_view list);

 private:
  const Context& context_;
  std::size_t names_left_ = 4'000'000;
};

}  // namespace confc::lint
