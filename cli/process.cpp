#include "cli/process.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "remote/ssh/descriptor.h"

namespace confc::cli {
namespace {

tl::unexpected<Error> not_started(int error) {
  return fail(fmt::format("could not be started: {}", std::strerror(error)));
}

Result<pid_t> spawn(std::vector<std::string> command, int output, int errors) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return not_started(error);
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

// Reads both to their ends, or until one has given too much.
std::array<std::string, 2> drain(int first, int second) {
  std::array<pollfd, 2> ends{pollfd{first, POLLIN, 0}, pollfd{second, POLLIN, 0}};
  std::array<std::string, 2> texts;
  std::array<char, 65536> block;
  while ((ends[0].fd >= 0 || ends[1].fd >= 0) && texts[0].size() + texts[1].size() <= max_file_bytes) {
    if (poll(ends.data(), ends.size(), -1) < 0) continue;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (ends[i].revents == 0) continue;
      const ssize_t count = read(ends[i].fd, block.data(), block.size());
      if (count > 0) {
        texts[i].append(block.data(), static_cast<std::size_t>(count));
      } else if (count == 0 || errno != EINTR) {
        ends[i].fd = -1;
      }
    }
  }
  return texts;
}

}  // namespace

Result<void> run_program(std::vector<std::string> command) {
  return spawn(std::move(command), STDERR_FILENO, STDERR_FILENO).and_then(await_success);
}

Result<std::string> output_of(std::vector<std::string> command) {
  const std::string name = command.front();
  std::array<remote::Descriptor, 2> ours;
  std::array<remote::Descriptor, 2> theirs;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return not_started(errno);
    ours[i] = remote::Descriptor(ends[0]);
    theirs[i] = remote::Descriptor(ends[1]);
  }
  const auto child = spawn(std::move(command), theirs[0].number(), theirs[1].number());
  theirs = {};
  auto [output, complaint] = drain(ours[0].number(), ours[1].number());
  ours = {};
  const auto ended = child.and_then(await_success);
  if (output.size() + complaint.size() > max_file_bytes) return fail(name + " gave more than 64 MiB");
  if (ended) return std::move(output);
  const auto lines = split(complaint, "\n");
  return fail(lines.empty() ? name + " " + ended.error().cause : fmt::format("{} says: {}", name, lines[0]));
}

}  // namespace confc::cli
