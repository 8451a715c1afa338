#include "cli/fleet/local.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

// It reads nothing, and prints to `output`.
Result<pid_t> spawn(std::vector<std::string> command, int output, bool hides_errors) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (hides_errors) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail(fmt::format("could not be started: {}", std::strerror(error)));
  return child;
}

Result<void> await_success(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return fail(fmt::format("could not be waited for: {}", std::strerror(errno)));
  }
  if (WIFSIGNALED(status)) return fail(fmt::format("was ended by signal {}", WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fail(fmt::format("failed with exit status {}", WEXITSTATUS(status)));
  return {};
}

}  // namespace

std::string who_am_i() {
  const passwd* account = getpwuid(getuid());
  const char* behind_sudo = getuid() == 0 ? std::getenv("SUDO_USER") : nullptr;
  std::string user = account != nullptr ? account->pw_name : std::to_string(getuid());
  if (behind_sudo != nullptr) user = behind_sudo;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return user + "@" + host.data();
}

rollout::Provenance git_state_of(const std::string& folder) {
  rollout::Provenance state;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return state;
  const auto git = spawn({"git", "-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", "status",
                          "--porcelain=v2", "--branch"},
                         ends[1], true);
  close(ends[1]);
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), static_cast<std::size_t>(size));
  close(ends[0]);
  if (!git.and_then(await_success)) return state;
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
  return spawn(std::move(variables), STDERR_FILENO, false).and_then(await_success);
}

}  // namespace confc::cli
