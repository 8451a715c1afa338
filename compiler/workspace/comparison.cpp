#include "compiler/workspace/comparison.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/diff/accounting.h"
#include "compiler/diff/gres_conf.h"
#include "compiler/lint/lint.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/passwords.h"
#include "compiler/source/secrets.h"
#include "compiler/spec/compile.h"

namespace confc::workspace {
namespace {

constexpr std::string_view no_such_version = "/dev/null";

// A CONFIG, with files that stand in for some of those in its tree.
struct Side {
  const FileSystem* files = nullptr;
  std::string path;
  std::map<std::string, std::string> stand_ins;
  bool exists = true;
  std::string copy;  // the file that stands in for `path`, which is the one that errors must name
};

std::vector<const Include*> missing_includes(const Config& config) {
  std::vector<const Include*> missing;
  for (const Section* section : {&config.slurm, &config.gres, &config.topology, &config.cgroup}) {
    for (const Include& include : section->includes) {
      if (include.outcome == Include::Outcome::unreadable) missing.push_back(&include);
    }
  }
  return missing;
}

bool is_at_missing_include(const Config& config, const Location& at) {
  return std::ranges::any_of(missing_includes(config), [&](const Include* include) {
    const Location own = config.locate(include->span);
    return own.file == at.file && own.line == at.line;
  });
}

// A gres.conf with a line for each device is most of a side's memory, so it is kept only in brief.
struct ComparedInput : Input {
  explicit ComparedInput(Input input) : Input(std::move(input)), gres(*cluster.config) {
    cluster.forget_gres_lines();
  }

  diff::GresConf gres;
};

// A missing include is only a warning: it is often a file that lives on the cluster alone.
Result<ComparedInput> read_side(const Side& side, Overrides overrides, std::vector<std::string>& warnings) {
  if (!side.exists) {
    Input nothing{.cluster = resolve({.release = overrides.release.value_or(newest_release)})};
    nothing.project.lint.release_assumed = !overrides.release;
    return ComparedInput(std::move(nothing));
  }
  overrides.skips_repeated_gres = true;
  auto input = load_input(MemoryFileSystem(side.stand_ins, side.files), side.path, overrides);
  if (!input) return fail(input.error());
  const Config& config = *input->cluster.config;
  for (const Diagnostic& found : lint::reading_errors(input->cluster, input->origin)) {
    if (found.stops.slurmdbd || is_at_missing_include(config, found.location)) continue;
    Error error = error_of(found);
    if (error.file == side.path && !side.copy.empty()) error.file = side.copy;
    return fail(error);
  }
  if (const auto read = require_readable_accounting(config); !read) {
    const bool is_copy = read.error().file == side.path && !side.copy.empty();
    return fail(is_copy ? in_file(read.error(), side.copy) : read.error());
  }
  for (const Include* include : missing_includes(config)) {
    const Location at = config.locate(include->span);
    const std::string warning =
        to_string({include->path + " cannot be read, so it is not compared", at.file, at.line});
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return ComparedInput(std::move(*input));
}

struct Sides {
  ComparedInput before;
  ComparedInput after;
  std::vector<std::string> warnings;
};

// A side that names no release takes that of the other.
Result<Sides> read_sides(const Side& old_side, const Side& new_side, const Overrides& overrides) {
  std::vector<std::string> warnings;
  auto before = read_side(old_side, overrides, warnings);
  if (!before) return fail(before.error());
  auto after = read_side(new_side, overrides, warnings);
  if (!after) return fail(after.error());
  if (before->project.lint.release_assumed && !after->project.lint.release_assumed) {
    before =
        read_side(old_side, {after->cluster.release(), overrides.config_dir, overrides.variables}, warnings);
  } else if (after->project.lint.release_assumed && !before->project.lint.release_assumed) {
    after =
        read_side(new_side, {before->cluster.release(), overrides.config_dir, overrides.variables}, warnings);
  }
  if (!before || !after) return fail(before ? after.error() : before.error());
  return Sides{std::move(*before), std::move(*after), std::move(warnings)};
}

void append_changes(Comparison& comparison, std::vector<diff::Change> changes) {
  if (comparison.changes.empty()) comparison.changes.swap(changes);
  comparison.changes.reserve(comparison.changes.size() + changes.size());
  std::ranges::move(changes, std::back_inserter(comparison.changes));
}

diff::Change no_longer_declared(diff::Change::Area area, std::string subject, std::string what) {
  return {.kind = diff::Change::Kind::removed,
          .area = area,
          .subject = std::move(subject),
          .item = std::move(what),
          .old_value = "",
          .needs = diff::Needs::nothing,
          .why = "confc no longer manages them, and the cluster keeps what it has."};
}

// What only the new side declares is added. What only the old side does is left as it is on the cluster.
void compare_declarations(const Cluster& before, const Cluster& after, Comparison& comparison) {
  using Area = diff::Change::Area;
  if (after.accounting) {
    std::optional<accounting::Accounting> completed;
    if (!before.accounting || !before.accounting->lists_qos) {
      completed = before.accounting ? *before.accounting : accounting::Accounting{};
      completed->lists_qos = true;
    }
    append_changes(comparison,
                   diff::compare_accounting(completed ? *completed : *before.accounting, *after.accounting,
                                            after.config->slurm.root ? &after : nullptr));
    if (!completed && !after.accounting->lists_qos)
      comparison.changes.push_back(no_longer_declared(Area::accounting, "QOS", "every QOS line"));
  } else if (before.accounting) {
    comparison.changes.push_back(no_longer_declared(Area::accounting, "accounts.cfg", "accounts.cfg"));
  }
  if (after.reservations) {
    append_changes(comparison, diff::compare_reservations(
                                   before.reservations ? *before.reservations : accounting::Reservations{},
                                   *after.reservations));
  } else if (before.reservations) {
    comparison.changes.push_back(
        no_longer_declared(Area::reservation, "reservations.cfg", "reservations.cfg"));
  }
}

Comparison comparison_of(const Sides& sides) {
  const Cluster& before = sides.before.cluster;
  const Cluster& after = sides.after.cluster;
  Comparison comparison{after.release(), sides.after.project.lint.release_assumed,
                        diff::compare(before, sides.before.gres, after, sides.after.gres), sides.warnings};
  compare_declarations(before, after, comparison);
  const auto is_folder = [](const Input& side) { return !side.spec && side.cluster.config->slurm.root; };
  // Most copies of a configuration leave it out, and only its owner may read it on the host.
  if (before.config->slurmdbd.root && after.config->slurmdbd.root) {
    append_changes(comparison, diff::compare_slurmdbd(*before.config, *after.config));
  } else if ((before.config->slurmdbd.root || after.config->slurmdbd.root) && is_folder(sides.before) &&
             is_folder(sides.after)) {
    comparison.warnings.emplace_back(
        "only one side has a slurmdbd.conf that can be read, so it is not compared");
  }
  return comparison;
}

// With `by_path` the files are named as in the tree, and else as they are installed.
std::vector<diff::Change> compare_extra_files(std::span<const ManagedFile> before,
                                              std::span<const ManagedFile> after, const Sides& sides,
                                              bool by_path) {
  std::map<std::string, std::string> including;
  for (const Input* side : {&sides.before, &sides.after}) {
    for (const ConfigFile& file : side->cluster.config->files) {
      if (file.part_of != nullptr)
        including[by_path ? join_path(".", file.source.path()) : file.name] = file.part_of->name;
    }
  }
  auto changes =
      diff::compare_files(before, after, sides.after.cluster.release(), [&](const std::string& name) {
        return including.try_emplace(join_path(".", name), name).first->second;
      });
  std::erase_if(changes, [](const diff::Change& change) { return change.same_meaning; });
  return changes;
}

std::string folder_at(const ConfigPath& config) {
  return config.files.type(config.path) == FileType::folder ? config.path : folder_of(config.path);
}

bool has_slurm_conf(const ConfigPath& config) {
  return config.files.type(join_path(folder_at(config), "slurm.conf")) != FileType::missing;
}

// A copy such as gres.conf.bak20250101120000 stands for the file whose name it holds. With no slurm.conf
// beside it, such a file is read among those of the other side.
Result<Side> side_of(const ConfigPath& own, const ConfigPath& other) {
  const std::string& path = own.path;
  const std::string name = file_name_of(path);
  if (own.files.type(path) != FileType::regular) return Side{&own.files, path};
  std::vector<std::string_view> names{"gres.conf",     "topology.conf", "topology.yaml",   "cgroup.conf",
                                      "slurmdbd.conf", "accounts.cfg",  "reservations.cfg"};
  for (const PluginFile& kind : all_plugin_files()) names.push_back(kind.name);
  for (const std::string_view known : names) {
    if (name.find(known) == std::string::npos) continue;
    const bool moves = !has_slurm_conf(own) && !spec::is_spec_path(other.path) && has_slurm_conf(other);
    if (name == known && !moves) break;
    auto bytes = own.files.read(path);
    if (!bytes) return fail(bytes.error());
    const ConfigPath& home = moves ? other : own;
    const std::string place = join_path(folder_at(home), known);
    return Side{.files = &home.files, .path = place, .stand_ins = {{place, std::move(*bytes)}}, .copy = path};
  }
  return Side{&own.files, path};
}

// The side's own extra files, and those that only the other side uses but this one has too.
std::vector<ManagedFile> extra_files_of(const Input& input, const ConfigPath& own, const Input& other) {
  const std::string folder = folder_at(own);
  std::vector<ManagedFile> files = input.files.extra;
  for (const ManagedFile& theirs : other.files.extra) {
    if (find_file(files, theirs.name) != nullptr) continue;
    if (const ManagedFile* main = find_file(input.files.main, theirs.name)) {
      files.push_back(*main);
    } else if (auto bytes = own.files.read(join_path(folder, theirs.name))) {
      files.push_back(
          {theirs.name, std::move(*bytes), {}, local_copy(own.files, folder, theirs.name, own.path)});
    }
  }
  return files;
}

enum class SideKind { hand_kept, generated, spec };

SideKind kind_of(const Input& input) {
  if (input.spec) return SideKind::spec;
  const ManagedFile* main = find_file(input.files.main, "slurm.conf");
  return main != nullptr && spec::is_generated(main->bytes) ? SideKind::generated : SideKind::hand_kept;
}

// `import` leaves the scripts where they are. A spec that uses one and lacks it says nothing about its text.
void drop_files_left_behind(std::vector<ManagedFile>& files, const std::vector<ManagedFile>& specs_files,
                            const FileSet& spec, std::vector<std::string>& warnings) {
  std::erase_if(files, [&](const ManagedFile& file) {
    const std::string* pattern = spec.uses.pattern_of(file.name);
    if (!spec.uses.of(file.name) || find_file(specs_files, file.name) != nullptr ||
        (pattern != nullptr && std::ranges::count(spec.own_patterns, *pattern) != 0)) {
      return false;
    }
    warnings.push_back(file.name + " is not beside the spec, so it is not compared");
    return true;
  });
}

// The CONFIG that a file of the working tree belongs to: itself, or the nearest slurm.conf in or above its
// folder.
std::string config_holding(const FileSystem& tree, const std::string& path) {
  if (file_name_of(path) == "slurm.conf") return path;
  for (std::string folder = folder_of(path);; folder = folder_of(folder)) {
    std::string candidate = join_path(folder, "slurm.conf");
    if (tree.type(candidate) == FileType::regular) return candidate;
    if (folder == folder_of(folder)) return path;
  }
}

bool is_spec_text(const std::string& path, std::string_view bytes) {
  return spec::is_spec_path(path) &&
         (bytes.starts_with("version:") || bytes.find("\nversion:") != std::string::npos);
}

bool reads_file(const Input& input, const std::string& path) {
  const Config& config = *input.cluster.config;
  const auto is_it = [&](const SourceFile& source) {
    return join_path(".", source.path()) == join_path(".", path);
  };
  return std::ranges::any_of(
             config.files, [&](const ConfigFile& file) { return !file.is_extra() && is_it(file.source); }) ||
         (config.accounts_file && is_it(config.accounts_file->source)) ||
         (config.reservations_file && is_it(config.reservations_file->source));
}

// git knows only the execute bit, so whether a file is private is asked of the working tree and its settings.
bool is_private_in_tree(const FileSystem& tree, const std::string& path, const Overrides& overrides) {
  for (const std::string& folder : folders_above(tree, folder_of(path))) {
    const auto input = load_input(tree, folder, overrides);
    if (!input) continue;
    for (const ManagedFile& file : input->files.all()) {
      if (join_path(folder, file.name) == join_path(".", path)) return !may_show(file);
    }
  }
  return !may_show({.name = path, .copy = local_copy(tree, ".", path, ".")});
}

// `(on-host)` equals any password that a host has. Between two versions in git, that a password came or went
// is what a review must see.
std::vector<diff::Change> password_placeholder_changes(const Sides& sides) {
  const std::string_view was = sides.before.cluster.config->slurmdbd.settings.text("StoragePass");
  const std::string_view is = sides.after.cluster.config->slurmdbd.settings.text("StoragePass");
  if (was.empty() || is.empty() || (was == password_on_host) == (is == password_on_host)) return {};
  const auto shown = [](std::string_view value) {
    return std::string(value == password_on_host ? value : hidden_value);
  };
  return {{.kind = diff::Change::Kind::changed,
           .area = diff::Change::Area::slurmdbd,
           .subject = "StoragePass",
           .item = "slurmdbd.conf",
           .old_value = shown(was),
           .new_value = shown(is),
           .needs = is == password_on_host ? diff::Needs::nothing : diff::Needs::restart,
           .why = is == password_on_host ? "The host keeps its password. The old one stays in git's history."
                                         : "The file now holds the password itself, which git will keep."}};
}

}  // namespace

Result<Comparison> compare_paths(const ConfigPath& before, const ConfigPath& after,
                                 const Overrides& overrides) {
  const auto old_side = side_of(before, after);
  const auto new_side = side_of(after, before);
  if (!old_side || !new_side) return fail(old_side ? new_side.error() : old_side.error());
  const auto sides = read_sides(*old_side, *new_side, overrides);
  if (!sides) return fail(sides.error());
  const Config& was = *sides->before.cluster.config;
  const Config& is = *sides->after.cluster.config;
  if (was.slurm.root.has_value() != is.slurm.root.has_value()) {
    return fail(
        {.cause = "this folder holds no slurm.conf", .file = was.slurm.root ? is.folder : was.folder});
  }
  const auto is_asked_for = [](const Side& side) { return file_name_of(side.path) == "slurmdbd.conf"; };
  if ((is_asked_for(*old_side) || is_asked_for(*new_side)) && !(was.slurmdbd.root && is.slurmdbd.root))
    return fail({.cause = "this folder holds no slurmdbd.conf that can be read",
                 .file = was.slurmdbd.root ? is.folder : was.folder});
  Comparison comparison = comparison_of(*sides);
  if (&before.files == &after.files && before.path != after.path &&
      folder_of(before.path) == folder_of(after.path) && is_slurm_file_name(file_name_of(before.path)) &&
      is_slurm_file_name(file_name_of(after.path))) {
    comparison.warnings.emplace_back("both files belong to one configuration, which is compared with itself");
  }
  for (const Error& namesake : sides->after.files.namesakes)
    comparison.warnings.push_back(to_string(namesake));
  std::vector<ManagedFile> old_files = extra_files_of(sides->before, before, sides->after);
  std::vector<ManagedFile> new_files = extra_files_of(sides->after, after, sides->before);
  // On the controller an ordinary user cannot read the keys, which must not keep them from the rest.
  for (const Input* side : {&sides->before, &sides->after}) {
    for (const Error& error : side->files.unreadable) {
      const auto is_it = [&](const ManagedFile& file) {
        return join_path(side->cluster.config->folder, file.name) == error.file;
      };
      std::erase_if(old_files, is_it);
      std::erase_if(new_files, is_it);
      comparison.warnings.push_back(to_string({error.cause + ", so it is not compared", error.file}));
    }
  }
  if (kind_of(sides->after) > kind_of(sides->before)) {
    drop_files_left_behind(old_files, new_files, sides->after.files, comparison.warnings);
  } else if (kind_of(sides->before) > kind_of(sides->after)) {
    drop_files_left_behind(new_files, old_files, sides->before.files, comparison.warnings);
  }
  append_changes(comparison, compare_extra_files(old_files, new_files, *sides, false));
  return comparison;
}

Result<Comparison> compare_versions(const FileSystem& tree, const std::string& path,
                                    const FileVersion& before, const FileVersion& after,
                                    const Overrides& overrides) {
  const std::string name = file_name_of(path);
  // A copy or a template of slurmdbd.conf may hold a password too.
  const bool is_dbd_copy = name != "slurmdbd.conf" && name.find("slurmdbd.conf") != std::string::npos;
  std::array<std::vector<ManagedFile>, 2> files;
  std::array<Side, 2> sides;
  bool is_spec = false;
  const bool is_private = is_dbd_copy || is_private_in_tree(tree, path, overrides);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const FileVersion& version = i == 0 ? before : after;
    // Where a file that slurm.conf brings along is missing, an empty one says the same.
    sides[i].stand_ins[path] = "\n";
    if (version.path == no_such_version) continue;
    const auto bytes = tree.read(version.path);
    if (!bytes) return fail(bytes.error());
    is_spec = is_spec || is_spec_text(path, *bytes);
    sides[i].stand_ins[path] = *bytes;
    const auto mode = static_cast<unsigned>(std::strtoul(version.mode.c_str(), nullptr, 8));
    files[i].push_back(
        {.name = path, .bytes = *bytes, .copy = {.mode = mode & (is_private ? 0700U : 0777U)}});
  }
  if (is_dbd_copy)
    return Comparison{
        .release = overrides.release.value_or(newest_release),
        .release_assumed = !overrides.release,
        .changes = diff::compare_files(files[0], files[1], overrides.release.value_or(newest_release))};
  const std::string config = is_spec ? path : config_holding(tree, path);
  // A script beside a spec has no slurm.conf to belong to, and is none itself.
  const bool is_config =
      is_spec || path.ends_with(".conf") || name == "topology.yaml" || is_accounting_file_name(name);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    sides[i].files = &tree;
    sides[i].path = config;
    sides[i].exists = config != path || (is_config && !files[i].empty());
  }
  const auto read = read_sides(sides[0], sides[1], overrides);
  if (!read) return fail(read.error());
  Comparison comparison = comparison_of(*read);
  if (!is_spec && !reads_file(read->before, path) && !reads_file(read->after, path)) {
    comparison.changes = compare_extra_files(files[0], files[1], *read, true);
  }
  append_changes(comparison, password_placeholder_changes(*read));
  return comparison;
}

}  // namespace confc::workspace
