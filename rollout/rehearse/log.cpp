#include "rollout/rehearse/log.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

constexpr std::size_t max_last_words = 6;

// What a slurmctld says that is cut off from its nodes and database, has no triggers, or is slow to be
// served. Under auth/slurm it may also try TCP's options on the socket of a client.
constexpr std::array<std::string_view, 21> signs_of_the_seal{"Network is unreachable",
                                                             "Connection refused",
                                                             "Communication connection failure",
                                                             "persistent connection",
                                                             "PersistInit",
                                                             "Association database appears down",
                                                             "not responding",
                                                             "High latency",
                                                             "trigger_state",
                                                             "Trigger",
                                                             "Unable to open pidfile",
                                                             "Could not open",
                                                             "NOTE: Trying backup state save file",
                                                             "_shutdown_bu_thread",
                                                             "heartbeat",
                                                             "slurmdbd",
                                                             "DBD_",
                                                             "Configured MailProg is invalid",
                                                             "slurmscriptd",
                                                             "Unable to set keepalive",
                                                             "Unable to set linger"};

bool mentions_any(std::string_view line, std::span<const std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return icontains(line, sign); });
}

bool comes_of_the_seal(std::string_view line) {
  return !line.starts_with("fatal") && mentions_any(line, signs_of_the_seal);
}

// The same complaint about another job, or from another line of a script, is of the same kind.
std::string kind_of_error(std::string_view line) {
  std::string kind(line);
  std::erase_if(kind, is_digit);
  return kind;
}

bool logs_any(const SealedCopy& copy, std::span<const std::string_view> signs) {
  return std::ranges::any_of(copy.errors, [&](const std::string& line) { return mentions_any(line, signs); });
}

}  // namespace

std::string shown_words(std::string_view line, const FleetFacts& facts) {
  line = line.substr(0, 500);
  for (const std::string& name : facts.private_files) {
    const std::size_t at = line.rfind(file_name_of(name));
    if (at == std::string_view::npos) continue;
    // Slurm and Lua both quote the text at which they stopped.
    const std::size_t quote = line.find_first_of("'\"", at + file_name_of(name).size() + 1);
    if (quote != std::string_view::npos)
      return printable(without_secrets(line.substr(0, quote))) + std::string(hidden_value);
  }
  return printable(without_secrets(line));
}

std::string last_words(const SealedCopy& copy, const FleetFacts& facts) {
  std::vector<std::string> lines;
  for (const std::string& line : copy.errors) {
    std::string shown = shown_words(line, facts);
    if (!comes_of_the_seal(line) && std::ranges::count(lines, shown) == 0) lines.push_back(std::move(shown));
  }
  if (lines.size() > max_last_words) lines.erase(lines.begin(), lines.end() - max_last_words);
  if (copy.end == SealedCopy::End::mute) {
    lines.push_back("it runs, but sinfo says: " + shown_words(copy.complaint, facts));
  } else if (copy.end == SealedCopy::End::stalled) {
    lines.emplace_back("it did not answer in time");
  } else if (copy.status > 128) {
    lines.push_back(fmt::format("it was ended by signal {}", copy.status - 128));
  } else if (lines.empty()) {
    lines.push_back(fmt::format("it ended with status {}", copy.status));
  }
  return join(lines, "\n");
}

std::vector<std::string> new_errors(const Transcript& transcript, const FleetFacts& facts) {
  std::set<std::string> kinds;
  if (transcript.before) {
    for (const std::string& line : transcript.before->errors) kinds.insert(kind_of_error(line));
  }
  std::vector<std::string> errors;
  for (const std::string& line : transcript.after.errors) {
    if (line.starts_with("error: ") && kinds.insert(kind_of_error(line)).second && !comes_of_the_seal(line))
      errors.push_back(shown_words(line.substr(7), facts));
  }
  return errors;
}

bool misses_database(const SealedCopy& copy) {
  constexpr std::array<std::string_view, 1> waits{"Unable to get any information from the state file"};
  constexpr std::array<std::string_view, 4> lacks{"database", "slurmdbd", "qos", "assoc"};
  if (copy.end == SealedCopy::End::stalled) return logs_any(copy, waits);
  return copy.end == SealedCopy::End::died && std::ranges::any_of(copy.errors, [&](const std::string& line) {
           return line.starts_with("fatal") && mentions_any(line, lacks);
         });
}

bool ran_out_of_memory(const SealedCopy& copy) {
  constexpr std::array<std::string_view, 6> signs{"out of memory",          "not enough memory",
                                                  "Cannot allocate memory", "malloc failed",
                                                  "pthread_create",         "No space left on device"};
  return !copy.answered() && logs_any(copy, signs);
}

}  // namespace confc::rollout
