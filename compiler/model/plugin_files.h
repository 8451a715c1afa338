#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/model/load.h"
#include "compiler/source/diagnostic.h"

// The files beside slurm.conf that Slurm's plugins read. Nothing in them changes the Cluster, so they are
// loaded only for lint, and a rollout ships them as they are.
namespace confc {

// What is known about one of them.
struct PluginFile {
  std::string_view name;
  FileFormat format = FileFormat::pairs;
  Scope scope = Scope::other;
  Release since = oldest_release;
  Stops readers;             // the daemons that do not start when it is broken
  std::string_view harm;     // what fails instead, when no daemon stops
  std::string_view key;      // of slurm.conf; empty when Slurm reads the file whatever is set
  std::string_view plugins;  // those of that key that read it, between commas
  bool required = false;     // they do not start without it
};

std::span<const PluginFile> all_plugin_files();
const PluginFile* find_plugin_file(std::string_view name);
inline bool is_plugin_file_name(std::string_view name) { return find_plugin_file(name) != nullptr; }

struct StackWord {
  std::string text;
  Span span;
};

// A line of plugstack.conf: `required PLUGIN ARGUMENT...`, `optional ...` or `include PATTERN`.
struct StackLine {
  enum class Outcome { not_followed, read, no_match, cycle, too_deep };

  std::vector<StackWord> words;             // never empty
  Outcome outcome = Outcome::not_followed;  // of an include
};

// Without blank lines and comments. As for Slurm, a carriage return is part of a word.
std::vector<StackLine> read_plugin_stack(std::string_view text, FileId file = 0);

struct PluginFiles {
  std::vector<Section> sections;  // of those that are made of `Key=Value`
  std::vector<StackLine> stack;   // in the order in which Slurm reads the lines
  std::vector<Error> unreadable;

  const Section* find(Scope scope) const;
};

// Adds those of the folder to Config::files, with what they include. Scripts are not among them.
PluginFiles load_plugin_files(const FileSystem& files, const LoadOptions& options, Config& config);

}  // namespace confc
