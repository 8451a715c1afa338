#include "cli/fleet/local.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include <pwd.h>
#include <unistd.h>

#include "cli/disk.h"
#include "cli/git/operands.h"
#include "cli/process.h"
#include "compiler/source/text.h"

namespace confc::cli {

std::string who_am_i() {
  const passwd* account = getpwuid(getuid());
  const char* behind_sudo = getuid() == 0 ? std::getenv("SUDO_USER") : nullptr;
  std::string user = account != nullptr ? account->pw_name : std::to_string(getuid());
  if (behind_sudo != nullptr) user = behind_sudo;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return user + "@" + host.data();
}

rollout::Provenance git_state_of(const std::string& path) {
  rollout::Provenance state;
  if (const Revision* revision = revision_of(path)) {
    state.commit = revision->commit();
    state.clean = !state.commit.empty();
    return state;
  }
  const std::string text =
      output_of({"git", "-C", disk().type(path) == FileType::folder ? path : folder_of(path),
                 "--no-optional-locks", "-c", "core.fsmonitor=false", "status", "--porcelain=v2", "--branch"})
          .value_or("");
  constexpr std::string_view head = "# branch.oid ";
  const auto lines = split(text, "\n");
  for (const std::string_view line : lines) {
    if (line.starts_with(head) && !line.ends_with("(initial)")) state.commit = line.substr(head.size());
  }
  state.clean = !state.commit.empty() &&
                std::ranges::all_of(lines, [](std::string_view line) { return line.starts_with('#'); });
  return state;
}

bool input_is_typed() { return isatty(STDIN_FILENO) == 1; }

Result<void> run_locally(const std::string& command, std::vector<std::string> variables) {
  variables.insert(variables.begin(), "env");
  variables.insert(variables.end(), {"/bin/sh", "-c", command});
  return run_program(std::move(variables));
}

}  // namespace confc::cli
