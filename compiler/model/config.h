#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/schema/scope.h"
#include "compiler/source/source.h"
#include "compiler/syntax/document.h"

// A configuration as written: its files, with includes followed and keys sorted into their scopes.
namespace confc {

struct Key;
struct PluginFile;  // both in plugin_files.h
struct PluginFiles;

namespace accounting {
struct AccountsFile;  // both in compiler/accounting/read.h
struct ReservationsFile;
}  // namespace accounting

struct Setting {
  const Key* key = nullptr;  // never null; the key as written, which may be an alias
  std::string_view name;     // the key's usual name: CPUs for Procs
  std::string value;
  char op = '=';
  Span key_span;
  Span value_span;

  Span span() const { return {key_span.file, key_span.begin, value_span.end}; }
};

// Settings in reading order, repeats included. Lookups take a key's usual name and ignore its case.
struct Settings {
  std::vector<Setting> all;

  const Setting* find(std::string_view name) const;  // the last, which is the one that counts
  std::vector<const Setting*> find_all(std::string_view name) const;
  std::string_view text(std::string_view name) const;  // empty when unset
};

// A line that a key such as NodeName, PartitionName, Name or SwitchName begins.
struct Record {
  Scope scope = Scope::node;
  Setting head;
  Settings settings;     // the rest of the line
  Span span;             // the whole logical line
  bool damaged = false;  // part of the line could not be read, so a missing setting proves nothing

  bool is_default() const;  // NodeName=DEFAULT and the like
};

// A pair whose key is not known in its place, in this release.
struct UnknownKey {
  syntax::Pair pair;
  Scope scope = Scope::slurm;  // where it stood
};

struct Include {
  enum class Outcome {
    read,            // where Slurm would look
    read_from_copy,  // an absolute path elsewhere; a file below the folder with the same end stood in
    unreadable,      // `problem` says why
    cycle,
    too_deep,
  };
  std::string path;  // as written, with %c replaced
  Span span;
  Outcome outcome = Outcome::read;
  std::optional<FileId> file;
  std::string problem;
};

// One of Slurm's files together with what it includes.
struct Section {
  Scope scope = Scope::slurm;
  std::optional<FileId> root;  // empty when there is no such file
  Settings settings;           // top level
  std::vector<Record> records;
  std::vector<UnknownKey> unknown_keys;
  std::vector<Span> crowded;  // top-level keys that follow another on their line, which Slurm refuses
  std::vector<Include> includes;
  bool incomplete = false;  // an include or a whole line could not be read, so an absence proves nothing
};

// `unread` is for a file that the release does not know, or that only stands in for the hosts' copy.
enum class FileFormat { pairs, plugin_stack, yaml, lua, program, unread };

struct ConfigFile {
  SourceFile source;
  std::string name;  // where it is installed: relative to the install folder, or absolute
  Scope scope = Scope::slurm;
  syntax::Document document;  // empty unless the format is `pairs`
  bool is_private = false;    // other users cannot read it, so none of its text is shown
  FileFormat format = FileFormat::pairs;
  const PluginFile* part_of = nullptr;  // the plugin's file that this is, or that includes it
  std::string run_by;                   // of a program: the key or the file that has Slurm run it
  std::optional<unsigned> mode;         // of a program, where it is known

  // A plugin's file or a script, which only lint looks into.
  bool is_extra() const { return part_of != nullptr || scope == Scope::other; }
};

struct Config {
  Release release = newest_release;
  std::string folder;  // where slurm.conf was read
  std::vector<ConfigFile> files;
  Section slurm;
  Section gres;
  Section topology;
  Section cgroup;
  Section slurmdbd;  // holds a password: never print, compare or ship it
  std::optional<FileId> topology_yaml;
  // Null without the file. Slurm reads neither, so they are not among `files` and no host gets them.
  std::shared_ptr<const accounting::AccountsFile> accounts_file;
  std::shared_ptr<const accounting::ReservationsFile> reservations_file;
  std::shared_ptr<const PluginFiles> plugin_files;  // null where nobody looked for them

  std::vector<const Section*> sections() const;  // those whose file exists
  Location locate(Span span) const;
  std::string_view text(Span span) const;

  // A top-level setting of slurm.conf, or else this release's default for it.
  std::string_view value(std::string_view name) const;
  // The same as a number; the default also stands in for a malformed value, and 0 for no default.
  std::uint64_t number(std::string_view name) const;
  // Looks in a comma-separated value, ignoring case: "" for a bare `item`, "30" for `item=30`.
  std::optional<std::string_view> option(std::string_view name, std::string_view item) const;
};

}  // namespace confc
