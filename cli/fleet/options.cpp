#include "cli/fleet/options.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "remote/hosts/protocol.h"
#include "rollout/guards/guard.h"

namespace confc::cli {
namespace {

std::vector<Option> joined(std::vector<Option> own, std::string_view group, const std::vector<Option>& more) {
  for (const Option& option : more) own.emplace_back(option).group = group;
  return own;
}

// Each field of `fleet:` has the option of the same name, and is checked by the same reader.
Result<spec::Fleet> lay_over_fleet(const Arguments& arguments, spec::Fleet fleet) {
  for (const spec::FleetField& field : spec::fleet_fields()) {
    std::string flag = fmt::format("--{}", field.name);
    std::ranges::replace(flag, '_', '-');
    if (!arguments.has(flag)) continue;
    const bool is_flag = field.type == spec::FleetField::Type::flag;
    const Yaml value{.kind = Yaml::Kind::scalar,
                     .text = is_flag ? "true" : arguments.value(flag),
                     .key = std::string(field.name)};
    auto read = spec::read_fleet({.kind = Yaml::Kind::map, .items = {value}}, std::move(fleet));
    if (!read) return fail({.cause = flag + ": " + read.error().cause, .remedy = read.error().remedy});
    fleet = std::move(*read);
  }
  return fleet;
}

Result<unsigned long> number_within(const Arguments& arguments, std::string_view name, unsigned long fallback,
                                    unsigned long most) {
  auto number = arguments.number(name, fallback);
  if (number && arguments.has(name) && (*number == 0 || *number > most)) {
    return fail(fmt::format("{} must be from 1 to {}", name, most));
  }
  return number;
}

}  // namespace

std::vector<Option> with_connection_options(std::vector<Option> own) {
  return joined(
      std::move(own), "Reaching the hosts",
      {
          {"--user", "USER", "Log in as this user. Default: as ssh_config says"},
          {"--sudo", "", "Become root on the hosts with sudo, which must ask for no password"},
          {"--identity", "FILE", "A private key to log in with. Default: the agent's, and as ssh_config says",
           'i', true},
          {"--port", "PORT", "The SSH port. Default: as ssh_config says"},
          {"--ssh-config", "FILE", "Read this file in place of ~/.ssh/config"},
          {"--known-hosts", "FILE", "Read the host keys from this file"},
          {"--ssh-client", "CLIENT", "Which SSH client to use", 0, false, {"auto", "libssh2", "system"}},
          {"--connect-timeout", "SECONDS", "How long a host may take to accept the connection. Default: 20"},
          {"--fanout", "N", "How many SSH handshakes may be under way at once. Default: 64"},
          {"--journal-dir", "DIR", "The folder of the journal on the controllers. Default: /var/lib/confc"},
      });
}

std::vector<Option> with_reading_options(std::vector<Option> own) {
  return with_connection_options(joined(
      std::move(own), "The fleet",
      {
          {"--nodes", "HOSTLIST",
           "Only these hosts, and the controllers. Default: every host of the old and the new files", 'w'},
          {"--extra-hosts", "HOSTLIST", "Further hosts that hold the files, such as login nodes"},
          {"--no-health-check", "",
           "Run no Slurm program on the hosts: take roles from the files, and trust systemctl"},
          {"--slurm-path", "DIRS", "Folders that hold Slurm's programs on the hosts, separated by colons"},
          {"--slurmctld-service", "UNIT", "The systemd unit of slurmctld. Default: the one that runs it"},
          {"--slurmd-service", "UNIT", "The systemd unit of slurmd. Default: the one that runs it"},
          {"--slurmdbd-service", "UNIT", "The systemd unit of slurmdbd. Default: the one that runs it"},
          {"--owns", "KINDS", "Of qos, accounts, users and reservations, those that only the files may add"},
          {"--sackd-service", "UNIT", "The systemd unit of sackd. Default: the one that runs it"},
      }));
}

std::vector<Option> with_planning_options(std::vector<Option> own) {
  own = joined(
      std::move(own), "How the change goes out",
      {
          {"--strategy",
           "STRATEGY",
           "How to make the change take effect",
           0,
           false,
           {"stop-start", "reconfigure", "auto"}},
          {"--drain", "", "Drain what the change would harm, and wait for its jobs to end"},
          {"--drain-timeout", "SECONDS", "How long --drain waits. Default: a day"},
          {"--timeout", "SECONDS", "The deadline of each step. Default: derived from SlurmdTimeout"},
          {"--prune", "", "Remove the files, accounts, users, QOS and reservations that the new files lack"},
          {"--no-copy", "", "Verify and activate files that another tool has placed"},
          {"--keep-backups", "N", "Afterwards keep only this many of confc's backups of each file"},
          {"--message", "TEXT", "Why the change is made, for the journal", 'm'},
      });
  own =
      joined(std::move(own), "Waves and checks",
             {
                 {"--canary", "HOSTLIST",
                  "The hosts that first get a change that concerns only nodes. Default: one of each kind"},
                 {"--batch", "N|N%", "How many hosts at a time get it after them. Default: all"},
                 {"--max-failed", "N|N%",
                  "Drain and leave behind this many hosts that fail where their kind succeeds. Default: 1%"},
                 {"--max-unreachable", "N",
                  "Go ahead without this many live hosts that cannot be reached. Default: 0"},
                 {"--no-rehearsal", "", "Do not try the files on a sealed copy of slurmctld first"},
                 {"--no-proof", "", "Do not launch a task on one node of each kind afterwards"},
             });
  for (const rollout::Guard* guard : rollout::all_guards()) {
    if (!guard->override_flag.empty() && std::ranges::count(own, guard->override_flag, &Option::name) == 0) {
      own.push_back(
          {.name = guard->override_flag, .help = guard->override_help, .group = "Overriding a guard"});
    }
  }
  return with_reading_options(std::move(own));
}

std::vector<Option> with_running_options(std::vector<Option> own) {
  return with_planning_options(joined(std::move(own), "",
                                      {
                                          {"--yes", "", "Do not ask. It overrides no guard", 'y'},
                                          {"--dry-run", "", "Print the plan, and change nothing"},
                                          format_option(),
                                      }));
}

Result<rollout::RunOptions> fleet_options(const Arguments& arguments, rollout::RunOptions options) {
  auto fleet = lay_over_fleet(arguments, std::move(options.fleet));
  if (!fleet) return fail(fleet.error());
  options.fleet = std::move(*fleet);
  if (arguments.has("--nodes")) {
    options.nodes = arguments.value("--nodes");
    const auto count = count_hosts(options.nodes);
    if (!count || *count == 0 || *count > max_hosts) {
      return fail(fmt::format("--nodes `{}` is not a host list: {}", printable(options.nodes),
                              !count        ? count.error().cause
                              : *count == 0 ? "it is empty"
                                            : "it is too long"));
    }
  }
  options.ask_slurm = options.ask_slurm && !arguments.has("--no-health-check");
  options.copy = options.copy && !arguments.has("--no-copy");
  options.rehearse = options.rehearse && !arguments.has("--no-rehearsal");
  options.prove = options.prove && !arguments.has("--no-proof");
  options.prune = options.prune || arguments.has("--prune");
  options.drain = options.drain || arguments.has("--drain");
  for (const auto& [name, time] :
       {std::pair{"--drain-timeout", &options.drain_timeout}, std::pair{"--timeout", &options.timeout}}) {
    const auto seconds =
        number_within(arguments, name, static_cast<unsigned long>(time->count()), 100'000'000);
    if (!seconds) return fail(seconds.error());
    *time = remote::Seconds{*seconds};
  }
  for (const rollout::Guard* guard : rollout::all_guards()) {
    if (arguments.has(guard->override_flag)) options.overrides.emplace(guard->override_flag);
  }
  if (options.drain && !options.ask_slurm)
    return fail("--drain needs the queue, which --no-health-check does not read");
  if (options.prune && !options.copy)
    return fail("--prune removes files, which --no-copy leaves to another tool");
  return options;
}

Result<remote::SshOptions> ssh_options(const Arguments& arguments, const spec::Fleet& fleet) {
  remote::SshOptions ssh{.user = fleet.user,
                         .identity_files = arguments.values("--identity"),
                         .config_file = arguments.value("--ssh-config"),
                         .known_hosts_file = arguments.value("--known-hosts")};
  const auto port = number_within(arguments, "--port", 0, 65535);
  const auto timeout = number_within(arguments, "--connect-timeout",
                                     static_cast<unsigned long>(ssh.connect_timeout.count()), 3600);
  if (!port || !timeout) return fail(port ? timeout.error() : port.error());
  ssh.port = static_cast<int>(*port);
  ssh.connect_timeout = remote::Seconds{*timeout};
  ssh.fanout = fleet.fanout.value_or(ssh.fanout);
  if (ssh.fanout == 0) return fail("the fanout must be at least 1");
  const std::string client = arguments.value("--ssh-client");
  if (client == "libssh2") ssh.client = remote::SshOptions::Client::libssh2;
  if (client == "system") ssh.client = remote::SshOptions::Client::system;
  return ssh;
}

std::string typed(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_./:@").find(static_cast<char>(c)) != std::string_view::npos;
  });
  return plain ? word : remote::shell_word(word);
}

std::string connection_words(const Arguments& arguments, const spec::Fleet& fleet) {
  std::string words;
  if (!fleet.user.empty()) words += " --user " + typed(fleet.user);
  if (fleet.sudo.value_or(false)) words += " --sudo";
  if (!fleet.journal_dir.empty()) words += " --journal-dir " + typed(fleet.journal_dir);
  for (const std::string_view name :
       {"--identity", "--port", "--ssh-config", "--known-hosts", "--ssh-client"}) {
    for (const std::string& value : arguments.values(name))
      words += fmt::format(" {} {}", name, typed(value));
  }
  return words;
}

}  // namespace confc::cli
