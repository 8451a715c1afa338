#include "rollout/pull/folder.h"

#include <variant>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "compiler/accounting/changes.h"
#include "compiler/accounting/read.h"
#include "compiler/source/passwords.h"

namespace confc::rollout {
namespace {

// JSON's strings are YAML's too.
std::string yaml_word(const std::string& text) {
  const bool plain =
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") ==
      std::string::npos;
  return plain ? text : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string fleet_lines(const spec::Fleet& fleet) {
  std::string lines;
  for (const spec::FleetField& field : spec::fleet_fields()) {
    const auto* text = std::get_if<std::string spec::Fleet::*>(&field.member);
    if (text != nullptr && !(fleet.**text).empty())
      lines += fmt::format("  {}: {}\n", field.name, yaml_word(fleet.**text));
  }
  if (fleet.sudo.value_or(false)) lines += "  sudo: true\n";
  if (fleet.extra_hosts.empty())
    lines += "  # extra_hosts: login[1-2]    # hosts that hold the files but run no daemon\n";
  return lines;
}

bool means_the_same(const std::string& name, const std::string& local, const std::string& pulled) {
  if (name == accounting::accounts_file_name) {
    const auto own = accounting::read_accounts({name, local});
    return own.mistakes.empty() && own.accounting.lists_qos &&
           changes_between(accounting::read_accounts({name, pulled}).accounting, own.accounting).empty();
  }
  if (name == accounting::reservations_file_name) {
    const auto own = accounting::read_reservations({name, local});
    return own.mistakes.empty() &&
           changes_between(accounting::read_reservations({name, pulled}).reservations, own.reservations)
               .empty();
  }
  return leave_passwords_on_host(local) == pulled;
}

}  // namespace

ManagedFile settings_for(const PulledCluster& cluster, const Site& site, const spec::Fleet& fleet) {
  std::string text = "version: 1\n";
  if (site.release) text += fmt::format("slurm_version: \"{}\"\n", to_string(*site.release));
  if (cluster.includes_elsewhere) text += fmt::format("include_paths: [{}]\n", elsewhere_folder);
  std::string modes;
  for (const ManagedFile& file : cluster.files) {
    if (file.mode) modes += fmt::format("  - {{path: {}, mode: {:04o}}}\n", yaml_word(file.name), *file.mode);
  }
  if (!modes.empty()) text += "extra_files:    # private on the hosts, which git would forget\n" + modes;
  spec::Fleet stated = fleet;
  stated.config_dir = site.config_dir;
  return {std::string(settings_file), text + "fleet:\n" + fleet_lines(stated)};
}

LocalCopy compare_with_folder(const FileSystem& files, const std::string& folder, const ManagedFile& file) {
  const std::string path = join_path(folder, file.name);
  if (files.type(path) == FileType::missing) return LocalCopy::missing;
  const auto local = files.read(path);
  return local && means_the_same(file.name, *local, file.bytes) ? LocalCopy::same : LocalCopy::different;
}

}  // namespace confc::rollout
