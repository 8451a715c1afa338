#include "scheduler/job/plugin_stack.h"

#include <algorithm>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "scheduler/job/lines.h"

namespace confc {

bool loads_spank_plugins(const Config& config, std::span<const ManagedFile> files) {
  const std::string_view named = config.slurm.settings.text("PlugStackConfig");
  const std::string name = named.empty() ? "plugstack.conf" : file_name_of(named);
  const auto stack =
      std::ranges::find(files, name, [](const ManagedFile& file) { return file_name_of(file.name); });
  if (stack == files.end()) return !named.empty();
  LineReader lines(stack->bytes);
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = split(line->substr(0, line->find('#')), " \t");
    if (words.size() > 1 && (words[0] == "required" || words[0] == "optional" || words[0] == "include"))
      return true;
  }
  return false;
}

}  // namespace confc
