#include "cli/fleet/local.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/text.h"
#include "remote/hosts/protocol.h"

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

rollout::Provenance git_state_of(const std::string& folder) {
  const std::string command = fmt::format(
      "git -C {} --no-optional-locks -c core.fsmonitor=false status --porcelain=v2 --branch 2>/dev/null",
      remote::shell_word(folder));
  rollout::Provenance state;
  FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) return state;
  std::string text;
  std::array<char, 4096> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), output))
    text.append(buffer.data(), size);
  if (pclose(output) != 0) return state;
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
  std::vector<char*> words;
  for (std::string& word : variables) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, "env", &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail(fmt::format("could not be started: {}", std::strerror(error)));
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return fail(fmt::format("could not be waited for: {}", std::strerror(errno)));
  }
  if (WIFSIGNALED(status)) return fail(fmt::format("was ended by signal {}", WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fail(fmt::format("failed with exit status {}", WEXITSTATUS(status)));
  return {};
}

}  // namespace confc::cli
