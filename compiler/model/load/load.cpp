#include "compiler/model/load.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/read.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/model/host_names.h"
#include "compiler/model/load/include_path.h"
#include "compiler/model/load/repeated_gres.h"
#include "compiler/model/load/section.h"
#include "compiler/model/load/sort_line.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr std::string_view topology_yaml_name = "topology.yaml";

struct KnownFile {
  std::string_view name;
  Scope scope;
  Section Config::* section;
};

constexpr std::array known_files{KnownFile{"slurm.conf", Scope::slurm, &Config::slurm},
                                 KnownFile{"gres.conf", Scope::gres, &Config::gres},
                                 KnownFile{"topology.conf", Scope::topology, &Config::topology},
                                 KnownFile{"cgroup.conf", Scope::cgroup, &Config::cgroup},
                                 KnownFile{"slurmdbd.conf", Scope::slurmdbd, &Config::slurmdbd}};

// gres.conf may have one for each device of the cluster. Its Record says all that its pairs would,
// unless a value looks glued to a key or cut short.
bool is_device_line(const syntax::Line& line) {
  const auto may_be_a_slip = [](const syntax::Pair& pair) {
    return pair.value.find('=') != std::string::npos ||
           (!pair.value.empty() &&
            std::string_view(",-[$>").find(pair.value.back()) != std::string_view::npos);
  };
  return line.pairs.size() > 1 && iequals(line.pairs.front().key, "NodeName") &&
         std::ranges::none_of(line.pairs, may_be_a_slip);
}

class ConfigLoader {
 public:
  ConfigLoader(const FileSystem& files, const LoadOptions& options, Config& config)
      : files_(files), options_(options), config_(config) {}

  Result<FileId> add_file(const std::string& path, std::string name, Scope scope) {
    auto bytes = files_.read(path);
    if (!bytes) return fail(bytes.error());
    const auto id = static_cast<FileId>(config_.files.size());
    ConfigFile file{SourceFile(path, std::move(*bytes)), std::move(name), scope};
    // slurmdbd does not start unless its file is private, whatever the mode of this copy.
    file.is_private = scope == Scope::slurmdbd;
    if (file.name == topology_yaml_name) file.format = FileFormat::yaml;
    const std::string& text = file.source.bytes();
    if (const std::size_t nul = text.find('\0'); nul == std::string::npos) {
      if (file.format == FileFormat::pairs)
        file.document = syntax::parse(text, id, scope == Scope::gres ? is_device_line : nullptr);
    } else if (!decode_text(text, path)) {  // UTF-16 is left for lint to name
      return fail({"not a text file: it holds a NUL byte", path,
                   file.source.line_of(static_cast<std::uint32_t>(nul))});
    }
    config_.files.push_back(std::move(file));
    ids_[{path, scope}] = id;
    return id;
  }

  void read_lines(FileId id, Section& section) {
    open_.push_back(id);
    // Includes add to config_.files, which moves a file but not its lines.
    const std::span<const syntax::Line> lines = config_.files[id].document.lines;
    if (lines.empty() && !config_.files[id].source.bytes().empty()) section.incomplete = true;
    if (section.records.empty()) section.records.reserve(lines.size());
    for (const syntax::Line& line : lines) {
      if (line.omits_pairs) {
        sort_device_line(config_.files[id].source.bytes(), line, section);
      } else if (line.include.empty()) {
        sort_line(line, options_.release, section);
      } else {
        follow(line, section);
      }
    }
    open_.pop_back();
  }

 private:
  void sort_device_line(std::string_view bytes, const syntax::Line& line, Section& section) {
    if (repeated_.repeats(bytes, line)) return;
    sort_line(syntax::line_in_full(bytes, line), options_.release, section);
    if (options_.skips_repeated_gres) repeated_.note(bytes, line, section);
  }

  void follow(const syntax::Line& line, Section& section) {
    const Include include = open_include(line, section);
    section.includes.push_back(include);
    if (include.file) {
      read_lines(*include.file, section);
    } else {
      section.incomplete = true;
    }
  }

  Include open_include(const syntax::Line& line, const Section& section) {
    Include include{.path = line.include, .span = line.include_span};
    const auto refuse = [&](Include::Outcome outcome, std::string problem) {
      include.outcome = outcome;
      include.problem = std::move(problem);
      return include;
    };
    const std::string cluster = to_lower(section.settings.text("ClusterName"));
    for (std::size_t at = 0; (at = include.path.find("%c", at)) != std::string::npos; at += cluster.size()) {
      if (cluster.empty()) return refuse(Include::Outcome::unreadable, "`%c` needs a ClusterName above it");
      include.path.replace(at, 2, cluster);
    }
    const IncludePath found =
        find_include(files_, options_, config_.folder, config_.files[open_.back()].name, include.path);
    const auto known = ids_.find({found.local, section.scope});
    if (known != ids_.end() && std::ranges::count(open_, known->second) > 0) {
      return refuse(Include::Outcome::cycle, "it is already being read");
    }
    if (std::cmp_greater(open_.size(), max_include_depth)) {
      return refuse(Include::Outcome::too_deep,
                    fmt::format("includes nest more than {} deep", max_include_depth));
    }
    if (known != ids_.end() && !may_read_again(known->second)) {
      return refuse(Include::Outcome::too_deep, "the same files are included over and over");
    }
    const auto id =
        known != ids_.end() ? known->second : add_file(found.local, found.installed, section.scope);
    if (!id) return refuse(Include::Outcome::unreadable, id.error().cause);
    include.file = *id;
    include.outcome = found.is_copy ? Include::Outcome::read_from_copy : Include::Outcome::read;
    return include;
  }

  // Files that each include the next one twice would double the work at every level.
  bool may_read_again(FileId id) {
    bytes_read_again_ += config_.files[id].source.bytes().size() + 1024;
    return bytes_read_again_ < (std::size_t{2} << 20U);
  }

  const FileSystem& files_;
  const LoadOptions& options_;
  Config& config_;
  std::map<std::pair<std::string, Scope>, FileId> ids_;
  std::vector<FileId> open_;
  RepeatedGresLines repeated_;
  std::size_t bytes_read_again_ = 0;
};

// Whether slurm.conf is empty, or some of its nodes have no readable names.
bool lacks_definitions(const Section& slurm, Release release) {
  if (slurm.settings.all.empty() && slurm.records.empty()) return true;
  return record_past_host_limit(slurm) != nullptr ||
         std::ranges::any_of(slurm.records, [&](const Record& record) {
           return record.scope == Scope::node && !count_hosts(host_list_as_read(record.head.value, release));
         });
}

// Null without the file.
template <typename File>
Result<std::shared_ptr<const File>> load_if_there(const FileSystem& files, const std::string& path,
                                                  File (*read)(SourceFile)) {
  if (files.type(path) == FileType::missing) return nullptr;
  return read_text(files, path).map([&](std::string text) {
    return std::make_shared<const File>(read(SourceFile(path, std::move(text))));
  });
}

Result<void> load_accounting(const FileSystem& files, const std::string& accounts_path, Config& config) {
  auto accounts = load_if_there(files, accounts_path, accounting::read_accounts);
  if (!accounts) return fail(accounts.error());
  config.accounts_file = std::move(*accounts);
  auto reservations = load_if_there(files, join_path(config.folder, accounting::reservations_file_name),
                                    accounting::read_reservations);
  if (!reservations) return fail(reservations.error());
  config.reservations_file = std::move(*reservations);
  return {};
}

// `sacctmgr dump` names its file after the cluster.
bool is_dump(const FileSystem& files, const std::string& path) {
  return path.ends_with(".cfg") &&
         read_text(files, path).map(accounting::looks_like_accounts).value_or(false);
}

}  // namespace

Result<Section> load_section(const FileSystem& files, const LoadOptions& options, const std::string& name,
                             Scope scope, Config& config) {
  ConfigLoader loader(files, options, config);
  return loader.add_file(join_path(config.folder, name), name, scope).map([&](FileId id) {
    Section section{.scope = scope, .root = id};
    loader.read_lines(id, section);
    return section;
  });
}

bool is_accounting_file_name(std::string_view name) {
  return name == accounting::accounts_file_name || name == accounting::reservations_file_name;
}

bool is_slurm_file_name(std::string_view name) {
  return name == topology_yaml_name || std::ranges::count(known_files, name, &KnownFile::name) > 0;
}

Result<Config> load_config(const FileSystem& files, const std::string& path, const LoadOptions& options) {
  const FileType type = files.type(path);
  if (type == FileType::missing) return fail({.cause = "no such file or folder", .file = path});
  const std::string name = file_name_of(path);

  const bool is_other = type != FileType::folder && !is_slurm_file_name(name) &&
                        !is_accounting_file_name(name) && !is_plugin_file_name(name);
  const bool stands_for_accounts = is_other && is_dump(files, path);
  const bool stands_for_slurm_conf = is_other && !stands_for_accounts;

  Config config{.release = options.release, .folder = type == FileType::folder ? path : folder_of(path)};
  ConfigLoader loader(files, options, config);
  for (const KnownFile& known : known_files) {
    Section& section = config.*known.section;
    section.scope = known.scope;
    const std::string file =
        known.scope == Scope::slurm && stands_for_slurm_conf ? path : join_path(config.folder, known.name);
    if (files.type(file) == FileType::missing) continue;
    const auto id = loader.add_file(file, std::string(known.name), known.scope);
    // Only its owner may read slurmdbd.conf, which must not keep others from the rest.
    if (!id && known.scope == Scope::slurmdbd && name != known.name && id.error().line == 0) continue;
    if (!id) return fail(id.error());
    section.root = *id;
    loader.read_lines(*id, section);
  }
  if (const std::string file = join_path(config.folder, topology_yaml_name);
      files.type(file) != FileType::missing) {
    const auto id = loader.add_file(file, std::string(topology_yaml_name), Scope::topology);
    if (!id) return fail(id.error());
    config.topology_yaml = *id;
  }
  const std::string accounts =
      stands_for_accounts ? path : join_path(config.folder, accounting::accounts_file_name);
  if (const auto loaded = load_accounting(files, accounts, config); !loaded) return fail(loaded.error());
  if (config.files.empty() && !config.accounts_file && !config.reservations_file &&
      std::ranges::none_of(files.list(config.folder), is_plugin_file_name))
    return fail({.cause = "this folder holds no slurm.conf", .file = path});
  if (lacks_definitions(config.slurm, config.release)) config.slurm.incomplete = true;
  return config;
}

}  // namespace confc
