#include "compiler/workspace/file_uses.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <vector>

#include "compiler/schema/key.h"
#include "compiler/source/glob.h"
#include "compiler/source/text.h"

namespace confc::workspace {
namespace {

using enum FileUse::Kind;
using enum FileUse::Reader;
using enum FileUse::Where;

// A setting of slurm.conf, or an option in its value, that names a file.
struct NamingKey {
  std::string_view key;
  std::string_view option;
  FileUse::Kind kind;
  FileUse::Reader reader;
  FileUse::Where where;
  bool relative = false;  // a relative path starts at slurm.conf, and is served to configless nodes
};

// The private keys of TLSParameters are left out: each host has its own.
constexpr std::array naming_keys{
    NamingKey{"Prolog", "", program, root, nodes, true},
    NamingKey{"Epilog", "", program, root, nodes, true},
    NamingKey{"HealthCheckProgram", "", program, root, nodes},
    NamingKey{"UnkillableStepProgram", "", program, root, nodes},
    NamingKey{"RebootProgram", "", program, root, nodes},
    NamingKey{"TaskProlog", "", program, everybody, nodes, true},
    NamingKey{"TaskEpilog", "", program, everybody, nodes, true},
    NamingKey{"SrunProlog", "", program, everybody, everywhere},
    NamingKey{"SrunEpilog", "", program, everybody, everywhere},
    NamingKey{"PrologSlurmctld", "", program, slurm_user, controllers},
    NamingKey{"EpilogSlurmctld", "", program, slurm_user, controllers},
    NamingKey{"ResvProlog", "", program, slurm_user, controllers},
    NamingKey{"ResvEpilog", "", program, slurm_user, controllers},
    NamingKey{"ResumeProgram", "", program, slurm_user, controllers},
    NamingKey{"ResumeFailProgram", "", program, slurm_user, controllers},
    NamingKey{"SuspendProgram", "", program, slurm_user, controllers},
    NamingKey{"SlurmctldPrimaryOnProg", "", program, slurm_user, controllers},
    NamingKey{"SlurmctldPrimaryOffProg", "", program, slurm_user, controllers},
    NamingKey{"MailProg", "", program, slurm_user, controllers},
    NamingKey{"JobCompPassScript", "", program, slurm_user, controllers},
    NamingKey{"AuthAltParameters", "jwt_key", key, slurm_user, controllers},
    NamingKey{"AuthAltParameters", "jwks", key, slurm_user, controllers},
    NamingKey{"CliFilterParameters", "cli_filter_lua_path", other, everybody, everywhere},
    NamingKey{"CertgenParameters", "certgen_script", program, everybody, everywhere},
    NamingKey{"CertgenParameters", "keygen_script", program, everybody, everywhere},
    NamingKey{"CertmgrParameters", "generate_csr_script", program, slurm_user, everywhere},
    NamingKey{"CertmgrParameters", "get_node_cert_key_script", program, slurm_user, everywhere},
    NamingKey{"CertmgrParameters", "get_node_token_script", program, slurm_user, everywhere},
    NamingKey{"CertmgrParameters", "sign_csr_script", program, slurm_user, controllers},
    NamingKey{"CertmgrParameters", "validate_node_script", program, slurm_user, controllers},
    NamingKey{"TLSParameters", "ca_cert_file", other, everybody, everywhere},
};

// A file that Slurm looks for beside slurm.conf.
struct UsualFile {
  std::string_view name;
  FileUse::Kind kind;
  FileUse::Reader reader;
  FileUse::Where where;
  bool served = false;
};

// slurmctld reads each file that it serves, so none of those can be root's alone.
constexpr std::array usual_files{
    UsualFile{"acct_gather.conf", settings, slurm_user, everywhere, true},
    UsualFile{"helpers.conf", settings, slurm_user, everywhere, true},
    UsualFile{"job_container.conf", settings, slurm_user, everywhere, true},
    UsualFile{"namespace.yaml", settings, slurm_user, everywhere, true},
    UsualFile{"mpi.conf", settings, everybody, everywhere, true},
    UsualFile{"oci.conf", settings, everybody, everywhere, true},
    UsualFile{"cli_filter.lua", other, everybody, everywhere, true},
    UsualFile{"scrun.lua", other, everybody, everywhere, true},
    UsualFile{"burst_buffer.conf", settings, slurm_user, controllers},
    UsualFile{"burst_buffer_datawarp.conf", settings, slurm_user, controllers},
    UsualFile{"burst_buffer_lua.conf", settings, slurm_user, controllers},
    UsualFile{"ext_sensors.conf", settings, slurm_user, controllers},
    UsualFile{"resources.yaml", settings, slurm_user, controllers},
    UsualFile{"rpc_queue.yaml", settings, slurm_user, controllers},
    UsualFile{"burst_buffer.lua", other, slurm_user, controllers},
    UsualFile{"job_submit.lua", other, slurm_user, controllers},
    UsualFile{"jobcomp.lua", other, slurm_user, controllers},
};

// A file with two uses must serve both.
FileUse both_uses(FileUse one, const FileUse& another) {
  one.kind = std::max(one.kind, another.kind);
  one.reader = std::max(one.reader, another.reader);
  if (one.where != another.where) one.where = everywhere;
  one.served = one.served && another.served;
  return one;
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t")); }

class UseFinder {
 public:
  UseFinder(const Config& config, const FileSystem& files, const std::string& config_dir)
      : config_(config), files_(files), config_dir_(config_dir) {}

  FileUses find() {
    add_main_files();
    for (const NamingKey& naming : naming_keys) add_named(naming);
    add_conditional_files();
    for (const UsualFile& usual : usual_files) {
      add_with_contents(std::string(usual.name), {usual.kind, usual.reader, usual.where, usual.served});
    }
    const std::string_view stack = config_.slurm.settings.text("PlugStackConfig");
    add_plugin_stack(std::string(stack.empty() ? "plugstack.conf" : stack),
                     {settings, everybody, everywhere, stack.empty(), stack.empty() ? "" : "PlugStackConfig",
                      "plugstack.conf"});
    return std::move(uses_);
  }

 private:
  std::string add(const std::string& path, const FileUse& use) {
    std::string name = installed_name(path, config_dir_);
    const auto [known, fresh] = (is_glob(name) ? uses_.patterns : uses_.files).emplace(name, use);
    if (!fresh) known->second = both_uses(known->second, use);
    return name;
  }

  // Empty for a file that has been read before, which ends a cycle of includes.
  std::string text_of(const std::string& name) {
    // A path outside the folder means nothing on another machine than the cluster's.
    if (name.starts_with('/') && config_.folder != config_dir_) return {};
    if (!read_.insert(name).second) return {};
    return files_.read(join_path(config_.folder, name)).value_or("");
  }

  void add_main_files() {
    for (const Section* section : {&config_.slurm, &config_.gres, &config_.topology, &config_.cgroup}) {
      for (const Include& include : section->includes) {
        if (!include.file) continue;
        uses_.files[config_.files[*include.file].name] = {settings, everybody, everywhere,
                                                          !include.path.starts_with('/'), "Include"};
      }
    }
    for (const char* name : {"slurm.conf", "gres.conf", "topology.conf", "topology.yaml", "cgroup.conf"}) {
      uses_.files[name] = {settings, everybody, everywhere, true};
    }
  }

  void add_named(const NamingKey& naming) {
    FileUse use{naming.kind, naming.reader, naming.where, false, std::string(naming.key)};
    if (naming.key == "RebootProgram" && config_.option("SlurmctldParameters", "reboot_from_controller")) {
      use.reader = slurm_user;
      use.where = controllers;
    }
    if (!naming.option.empty()) {
      const std::string_view path = config_.option(naming.key, naming.option).value_or("");
      if (path.starts_with('/')) add(std::string(path), use);
      return;
    }
    for (const Setting* setting : config_.slurm.settings.find_all(naming.key)) {
      // Of a key that does not add up, only the last line counts.
      if (!setting->key->repeats.contains(config_.release) &&
          setting != config_.slurm.settings.find(naming.key))
        continue;
      const std::string path(naming.key == "RebootProgram" ? first_word(setting->value) : setting->value);
      if (path.starts_with('/')) {
        add(path, use);
      } else if (naming.relative && !path.empty()) {
        add(path, {use.kind, std::max(use.reader, slurm_user), use.where, true, use.named_by});
      }
    }
  }

  void add_conditional_files() {
    const Settings& top = config_.slurm.settings;
    if (top.text("JobCompType").ends_with("script") && top.text("JobCompLoc").starts_with('/')) {
      add(std::string(top.text("JobCompLoc")), {program, slurm_user, controllers, false, "JobCompLoc"});
    }
    if (top.text("AuthType").ends_with("slurm")) {
      for (const char* name : {"slurm.key", "slurm.jwks"}) add(name, {key, slurm_user, everywhere});
    }
    if (top.text("TLSType").ends_with("s2n") && !config_.option("TLSParameters", "ca_cert_file")) {
      add("ca_cert.pem", {other, everybody, everywhere});
    }
    for (const Record& record : config_.slurm.records) {
      if (record.scope != Scope::power_action) continue;
      const std::string path(first_word(record.settings.text("Program")));
      const bool on_node = iequals(record.settings.text("Location"), "slurmd");
      if (!path.starts_with('/')) continue;
      add(path, {program, on_node ? root : slurm_user, on_node ? nodes : controllers, false, "PowerAction"});
    }
  }

  // These files name programs as InitScript=/path or `init_script: /path` do, and may include others.
  void add_with_contents(const std::string& path, const FileUse& use) {
    const std::string name = add(path, use);
    if (use.kind != settings) return;
    const std::string text = text_of(name);
    for (const std::string_view line : split(text, "\r\n")) {
      const std::vector<std::string_view> words = split(line.substr(0, line.find('#')), " \t\"'=,:;{}");
      for (std::size_t i = 1; i < words.size(); ++i) {
        const std::string before = to_lower(words[i - 1]);
        const std::string word(words[i]);
        if (i == 1 && before == "include") {
          add_with_contents(word, {settings, use.reader, use.where, use.served && !word.starts_with('/'),
                                   name, use.part_of.empty() ? name : use.part_of});
        } else if (word.starts_with('/')) {
          add_mentioned(word, before, name, use);
        }
      }
    }
  }

  void add_mentioned(const std::string& path, std::string_view before, const std::string& by,
                     const FileUse& use) {
    if (before.ends_with("script") || before.ends_with("epilog") || before == "helper" ||
        before.starts_with("getsys")) {
      const bool on_controller = use.where == controllers;
      add(path, {program, on_controller ? slurm_user : root, on_controller ? controllers : nodes, false, by});
    } else if (!installed_name(path, config_dir_).starts_with('/')) {
      // oci.conf's commands run as the job's user.
      add(path, {other, before.starts_with("runtime") ? everybody : unknown, use.where, false, by});
    }
  }

  void add_plugin_stack(const std::string& path, const FileUse& use) {
    const std::string pattern = add(path, use);
    for (const std::string& name : expand_glob(files_, config_.folder, pattern)) {
      if (is_backup_name(name)) continue;
      const std::string text = text_of(name);
      for (const std::string_view line : split(text, "\r\n")) {
        const std::vector<std::string_view> words = split(line.substr(0, line.find('#')), " \t=");
        if (words.size() > 1 && words[0] == "include") {
          add_plugin_stack(join_path(folder_of(name), words[1]),
                           {settings, everybody, everywhere, false, name, use.part_of});
          continue;
        }
        if (words.size() > 1 && words[0] == "required") uses_.spank_plugins.emplace(words[1], name);
        // The plugin, and arguments such as the scripts of `lua.so /etc/slurm/lua.d/*.lua`.
        for (std::size_t i = 1; i < words.size(); ++i) {
          const std::string word(words[i]);
          if (!word.starts_with('/') || installed_name(word, config_dir_).starts_with('/')) continue;
          add(word, {other, i == 1 || word.ends_with(".lua") ? everybody : unknown, everywhere, false, name});
        }
      }
    }
  }

  const Config& config_;
  const FileSystem& files_;
  const std::string& config_dir_;
  FileUses uses_;
  std::set<std::string> read_;
};

}  // namespace

std::optional<FileUse> FileUses::of(const std::string& name) const {
  std::optional<FileUse> use;
  if (const auto named = files.find(name); named != files.end()) use = named->second;
  for (const auto& [pattern, each] : patterns) {
    if (glob_matches(pattern, name)) use = use ? both_uses(*use, each) : each;
  }
  return use;
}

const std::string* FileUses::pattern_of(const std::string& name) const {
  const auto found =
      std::ranges::find_if(patterns, [&](const auto& pattern) { return glob_matches(pattern.first, name); });
  return found == patterns.end() ? nullptr : &found->first;
}

FileUses find_uses(const Config& config, const FileSystem& files, const std::string& config_dir) {
  return UseFinder(config, files, config_dir).find();
}

std::string installed_name(const std::string& path, const std::string& config_dir) {
  const std::string folder = join_path("/", config_dir);
  std::string whole = join_path(folder, path);
  return whole.starts_with(folder + "/") ? whole.substr(folder.size() + 1) : whole;
}

bool is_backup_name(std::string_view name) {
  constexpr std::size_t stamp = 14;
  return name.size() > stamp && name.substr(0, name.size() - stamp).ends_with(".bak") &&
         std::ranges::all_of(name.substr(name.size() - stamp), is_digit);
}

}  // namespace confc::workspace
