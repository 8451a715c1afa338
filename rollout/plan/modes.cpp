#include "rollout/plan/modes.h"

#include <algorithm>

#include "compiler/source/secrets.h"

namespace confc::rollout {
namespace {

using workspace::FileUse;

// The owner of a private file. slurmd runs as root almost everywhere, and can then read SlurmUser's too.
std::string account_of(FileUse::Reader reader, const Config& config) {
  if (reader == FileUse::Reader::unknown) return {};
  const std::string user(config.value(reader == FileUse::Reader::root ? "SlurmdUser" : "SlurmUser"));
  return user.empty() || user == "root" ? "" : user + ":";
}

// A program that a key names must run, or each job drains its node. The journal's copies are taken as they
// were.
bool must_run(const Versions& versions, const ManagedFile& file) {
  const auto named = versions.uses.files.find(file.name);
  return named != versions.uses.files.end() && named->second.kind == FileUse::Kind::program &&
         file.copy.owner.empty();
}

bool is_private_on_a_host(const FleetFacts& facts, const std::string& name) {
  return std::ranges::any_of(facts.hosts, [&](const HostFacts& host) {
    const auto held = host.files.find(name);
    return held != host.files.end() && held->second.copy && held->second.copy->is_private();
  });
}

// The controller's copy, or the one that the journal kept of it, shows what the administrator wants.
NewAccess access_like(const FileCopy& model, unsigned mode, const std::string& readers_account) {
  // A new folder is open to all, so the file must do what its private folder did.
  if (model.in_private_folder) return {mode & 0700U, readers_account};
  const bool plain = others_can_read(mode) || model.owner == "root:root";
  return {mode, plain                                              ? ""
                : model.owner.find("UNKNOWN") == std::string::npos ? model.owner
                                                                   : readers_account};
}

}  // namespace

NewAccess new_access(const FleetFacts& facts, const ManagedFile& file) {
  const Versions& versions = facts.versions;
  const FileUse use = versions.uses.of(file.name).value_or(FileUse{});
  const std::string account = account_of(use.reader, *versions.after.config);
  if (const ManagedFile* heads = find_file(versions.on_disk, file.name);
      heads != nullptr && !heads->copy.owner.empty()) {
    FileCopy model = heads->copy;
    model.in_private_folder = model.in_private_folder && !file.mode;
    return access_like(model, kept_mode(versions, file, model.mode), account);
  }
  if (!file.copy.owner.empty()) return access_like(file.copy, file.mode.value_or(file.copy.mode), account);
  if (file.mode) return {*file.mode, others_can_read(*file.mode) ? "" : account};

  const bool runs =
      use.kind != FileUse::Kind::settings && (is_executable(file.copy.mode) || must_run(versions, file));
  const bool secret = is_key(file) || holds_a_secret(file.bytes);
  const bool for_daemons = use.reader == FileUse::Reader::root || use.reader == FileUse::Reader::slurm_user;
  // git leaves every file open, so a password in one that only daemons read is reason enough.
  if (!file.copy.is_private() && !is_private_on_a_host(facts, file.name) && !(secret && for_daemons)) {
    return {runs ? 0755U : 0644U};
  }
  NewAccess access{runs ? 0700U : 0600U, account};
  if (use.reader == FileUse::Reader::everybody) {
    access.doubt = NewAccess::Doubt::all_must_read;
  } else if (use.reader == FileUse::Reader::unknown && !secret) {
    if (file.copy.private_by_umask) access.doubt = NewAccess::Doubt::readers_unknown;
    if (!others_can_read(file.copy.mode)) access.mode = file.copy.mode & 0750U;
  }
  return access;
}

unsigned kept_mode(const Versions& versions, const ManagedFile& file, unsigned held) {
  if (file.mode) return *file.mode;
  const FileUse::Kind kind = versions.use_of(file.name).value_or(FileUse{}).kind;
  if (kind == FileUse::Kind::settings || kind == FileUse::Kind::key) return held;
  const bool stays_or_starts_running =
      must_run(versions, file) && (is_executable(held) || !versions.old_uses.files.contains(file.name));
  return with_execute_bit(held, is_executable(file.copy.mode) || stays_or_starts_running);
}

}  // namespace confc::rollout
