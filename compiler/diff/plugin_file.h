#pragma once

#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/model/plugin_files.h"

namespace confc::diff {

struct PluginFileChanges {
  bool is_same = false;          // never for a script, or for text that cannot be read
  std::vector<Change> settings;  // also empty when only the order of lines differs
};

// Compares two versions of a plugin's file, or of one that it includes, by their meaning.
PluginFileChanges compare_plugin_file(const PluginFile& kind, const ManagedFile& before,
                                      const ManagedFile& after, Release release);

}  // namespace confc::diff
