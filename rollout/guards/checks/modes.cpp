#include "rollout/plan/modes.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

std::string how_to_state_mode(const std::string& name, unsigned mode) {
  return fmt::format("in .confc.yaml or the spec: `extra_files: [{{path: {}, mode: {:04o}}}]`", name, mode);
}

bool gains_a_secret(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = split(before, "\n");
  const std::set<std::string_view> known(old_lines.begin(), old_lines.end());
  std::string added;
  for (const std::string_view line : split(after, "\n")) {
    if (!known.contains(line)) added.append(line) += '\n';
  }
  return holds_a_secret(added);
}

// The objections to the modes that one file gets on the hosts.
class ModeCheck {
 public:
  ModeCheck(const FleetFacts& facts, const ManagedFile& file, Objections& objections)
      : facts_(facts),
        file_(file),
        use_(facts.versions.uses.of(file.name).value_or(workspace::FileUse{})),
        objections_(objections) {}

  void check(const Plan& plan) {
    for (const HostPlan& host : plan.hosts) {
      for (const FileWrite& write : host.files.writes) {
        if (write.name == file_.name)
          note(facts_.hosts[static_cast<std::size_t>(&host - plan.hosts.data())], write);
      }
    }
    if (created_) check_new();
    if (!exposed_sums_.empty()) check_exposure();
    // A rollback brings back what was there, fit or not.
    if (plan.intent.command == "apply") check_fitness();
  }

 private:
  using Reader = workspace::FileUse::Reader;

  void note(const HostFacts& host, const FileWrite& write) {
    const std::optional<FileCopy>& held = host.files.at(write.name).copy;
    created_ = created_ || write.old_sum.empty();
    if (!write.mode && !held) return;
    const unsigned mode = write.mode ? *write.mode : held->mode;
    cannot_run_ = cannot_run_ || !is_executable(mode);
    if (!held) return;
    // The journal's copy says nothing of hosts that were always more open than the controller.
    const bool comparable = file_.copy.owner.empty() || host.name == facts_.site.head;
    if (!file_.mode && file_.copy.is_private() && !held->is_private() && comparable &&
        write.old_sum != write.new_sum)
      exposed_sums_.insert(write.old_sum);
    const std::string user = std::string(facts_.versions.after.config->value("SlurmUser")) + ":";
    const bool closes = others_can_read(held->mode) && (mode & 0044U) == 0;
    if (closes && host.controller() && user != "root:" && !held->owner.starts_with(user))
      shuts_out_slurm_ = true;
  }

  void check_new() {
    const NewAccess access = new_access(facts_, file_);
    const unsigned open = is_executable(access.mode) ? 0755 : 0644;
    if (access.doubt == NewAccess::Doubt::all_must_read) {
      objections_.refuse(
          fmt::format("{} is new and private, but every user's Slurm commands must read it", file_.name),
          "Move any secret out of it, and state its mode " + how_to_state_mode(file_.name, open) + ".");
    } else if (access.doubt == NewAccess::Doubt::readers_unknown) {
      objections_.refuse(
          fmt::format("{} is new, and whether it is private cannot be told: every file of this folder is",
                      file_.name),
          fmt::format("State its mode {}, or {:04o} to keep it private.", how_to_state_mode(file_.name, open),
                      access.mode));
    } else if (file_.copy.private_by_umask && !file_.mode && others_can_read(access.mode) &&
               find_file(facts_.versions.on_disk, file_.name) == nullptr) {
      objections_.warn(
          fmt::format("{} is new, and gets mode {:04o}: here it is only as private as slurm.conf", file_.name,
                      access.mode),
          "If it is secret, state its mode " + how_to_state_mode(file_.name, open & 0700U) + ".");
    }
  }

  void check_exposure() {
    const bool leaks = is_key(file_) || std::ranges::any_of(exposed_sums_, [&](const std::string& sum) {
                         const auto old = facts_.contents.find(sum);
                         return gains_a_secret(old == facts_.contents.end() ? "" : old->second, file_.bytes);
                       });
    if (!leaks && file_.copy.private_by_umask) return;
    const unsigned closed = is_executable(file_.copy.mode) ? 0700 : 0600;
    const std::string message =
        fmt::format("{} is private here{}, but every user can read the file that it replaces", file_.name,
                    leaks ? " and gains a secret" : "");
    const std::string remedy =
        "A file keeps its mode. Change that on the hosts, or state the one that you want " +
        how_to_state_mode(file_.name, closed) + ".";
    leaks ? objections_.refuse(message, remedy) : objections_.warn(message, remedy);
  }

  void check_fitness() {
    if (cannot_run_ && use_.kind == workspace::FileUse::Kind::program) {
      objections_.refuse(fmt::format("{} would not be executable, and {} runs it", file_.name, use_.named_by),
                         file_.mode ? "State a mode such as 0755." : "Run chmod +x on it, or move it away.");
    }
    if (shuts_out_slurm_ && use_.reader >= Reader::slurm_user) {
      objections_.refuse(
          fmt::format("with mode {:04o}, slurmctld could no longer read {}", *file_.mode, file_.name),
          "A file keeps its owner. Give it to SlurmUser on the hosts first.");
    }
  }

  const FleetFacts& facts_;
  const ManagedFile& file_;
  const workspace::FileUse use_;
  Objections& objections_;
  bool created_ = false;
  bool cannot_run_ = false;
  bool shuts_out_slurm_ = false;
  std::set<std::string> exposed_sums_;  // of public copies that a private file would replace
};

void check_modes(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const ManagedFile& file : plan.intent.files) ModeCheck(facts, file, objections).check(plan);
}

}  // namespace

extern const Guard modes_guard{
    .name = "modes",
    .check = check_modes,
};

}  // namespace confc::rollout
