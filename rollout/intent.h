#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lint/lint.h"
#include "compiler/model/managed_file.h"
#include "compiler/schema/release.h"
#include "compiler/spec/fleet.h"
#include "rollout/rehearse/test_jobs.h"
#include "rollout/terms.h"

namespace confc::rollout {

inline constexpr std::string_view default_journal_dir = "/var/lib/confc";

struct RunOptions {
  spec::Fleet fleet;
  std::string nodes;  // a host list; empty for the whole fleet
  bool ask_slurm = true;
  bool copy = true;  // otherwise another tool has placed the files
  bool prune = false;
  bool drain = false;
  Seconds drain_timeout = std::chrono::hours{24};
  Seconds timeout{0};                            // for each barrier; 0 derives it from SlurmdTimeout
  std::set<std::string, std::less<>> overrides;  // flags such as --allow-job-loss
  bool rehearse = true;
  bool prove = true;
};

// What the journal tells of why a run was made.
struct Provenance {
  std::string commit;  // empty outside a git repository
  bool clean = false;  // the work tree was as committed
  std::string message;
};

struct AccountsEdit;

// The texts of accounts.cfg and reservations.cfg, or else what a run in the journal did or should have done.
struct AccountsIntent {
  std::optional<std::string> accounts;
  std::optional<std::string> reservations;
  std::shared_ptr<const AccountsEdit> earlier;  // its `after` is wanted

  bool empty() const { return !accounts && !reservations && !earlier; }
};

// slurmdbd.conf and its includes, which go to slurmdbd's hosts alone.
struct SlurmdbdIntent {
  std::vector<ManagedFile> files;
  std::string
      passwords_before;  // a run whose backups have the passwords; empty for those that the host has now
  bool lacks_new_password = false;  // it finishes a run that changed one
};

// What the administrator wants the fleet to hold.
struct Intent {
  std::string command = "apply";  // or "resume" or "rollback"
  std::string source;             // for people: where the files came from
  std::vector<ManagedFile> files;
  std::vector<std::string> removals;  // files that must go, even without RunOptions::prune
  // Patterns such as prolog.d/* for which `files` is complete, so that any other match has been retired.
  std::vector<std::string> own_patterns;
  Release release = newest_release;  // where the fleet is not asked for its own
  lint::Options lint;
  RunOptions options;
  Provenance provenance;
  SiteJobs site_jobs;
  AccountsIntent accounts;
  SlurmdbdIntent slurmdbd;
};

// One checksum for the names and bytes of a set of files.
std::string digest_of(const std::vector<ManagedFile>& files);

}  // namespace confc::rollout
