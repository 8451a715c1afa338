#include "rollout/pull/collect.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/write.h"
#include "compiler/source/file_system.h"
#include "compiler/source/passwords.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "rollout/accounts/target.h"
#include "rollout/observe/access.h"
#include "rollout/observe/database.h"
#include "rollout/observe/slurmdbd.h"
#include "rollout/observe/versions.h"

namespace confc::rollout {
namespace {

bool lies_outside(const std::string& name) { return name.starts_with('/') || name.starts_with("../"); }

// Where `include_paths` will find it.
std::string name_elsewhere(const std::string& name) {
  return join_path(elsewhere_folder, name.starts_with('/') ? name.substr(1) : file_name_of(name));
}

class ClusterCollector {
 public:
  ClusterCollector(Hosts& hosts, const Site& site, const RunOptions& options)
      : hosts_(hosts), site_(site), options_(options) {}

  Result<PulledCluster> collect() {
    const auto main = fetch(site_.head, site_.path("slurm.conf"));
    if (!main) return fail(main.error());
    if (!*main) {
      return fail({.cause = fmt::format("{} has no {}", site_.head, site_.path("slurm.conf")),
                   .remedy = "Name the folder with --config-dir."});
    }
    auto versions = read_versions(hosts_, {.files = {{"slurm.conf", **main}}}, site_);
    if (!versions) return fail(versions.error());
    versions_ = std::move(*versions);
    const Cluster& cluster = versions_.after;
    pulled_.name = cluster.config->value("ClusterName");
    if (!cluster.controllers.empty()) pulled_.controller = cluster.controllers.front().name;
    if (auto taken = take_files(); !taken) return fail(taken.error());
    if (cluster.plugins.slurmdbd) take_slurmdbd_files();
    if (!site_.asked_slurm) {
      pulled_.notes.emplace_back("Slurm was not asked for its release, accounts or reservations.");
      return std::move(pulled_);
    }
    if (cluster.plugins.slurmdbd) take_accounts();
    take_reservations();
    return std::move(pulled_);
  }

 private:
  // Empty for a file that does not exist.
  Result<std::optional<std::string>> fetch(const std::string& host, const std::string& path) const {
    constexpr int missing = 3;
    Reply reply = hosts_.ask(host, {{Verb::fetch, {path}, nullptr, true}}, reading_limit);
    if (!reply.ok())
      return fail(printable(fmt::format("cannot read the files on {}: {}", host, reply.problem)));
    if (reply.answers[0].status == missing) return std::nullopt;
    if (reply.answers[0].status == 0) return std::move(reply.answers[0].text);
    return fail({.cause = "it cannot be read",
                 .file = printable(host + ":" + path),
                 .remedy = "Log in as root, or pass --sudo."});
  }

  Result<std::set<std::string>> names_in_use() const {
    std::set<std::string> names;
    for (const ManagedFile& file : managed_files(*versions_.after.config)) names.insert(file.name);
    for (const auto& [name, use] : versions_.uses.files) names.insert(name);
    Op op{Verb::matches, versions_.patterns()};
    op.words.insert(op.words.begin(), site_.config_dir);
    const Reply reply = hosts_.ask(site_.head, {op}, reading_limit);
    if (!reply.ok()) return fail(fmt::format("cannot list the files on {}: {}", site_.head, reply.problem));
    for (const std::string_view name : split(reply.answers[0].text, "\n")) {
      if (name != "/" && !name.ends_with('~') && !workspace::is_backup_name(name)) names.emplace(name);
    }
    std::erase_if(names,
                  [](const std::string& name) { return file_name_of(name).starts_with(slurmdbd_conf); });
    return names;
  }

  Result<void> take_files() {
    const auto names = names_in_use();
    if (!names) return fail(names.error());
    Op inspect{.verb = Verb::inspect};
    for (const std::string& name : *names) inspect.words.push_back(site_.path(name));
    HostFacts head{.name = site_.head, .config_dir = site_.config_dir};
    const Reply reply = hosts_.ask(site_.head, {inspect, access_op(head, *names)}, reading_limit);
    const auto sums =
        reply.ok() ? remote::parse_checksums(reply.answers[0].text, names->size()) : std::nullopt;
    std::size_t next = 0;
    for (const std::string& name : *names) head.files[name].sum = sums ? (*sums)[next++] : "";
    if (!sums || !note_access(head, site_.config_dir, reply.answers[1].text)) {
      return fail({.cause = fmt::format("cannot read the files on {}: {}", site_.head,
                                        reply.ok() ? gist(reply.answers[1]) : reply.problem),
                   .remedy = "Log in as root, or pass --sudo."});
    }
    for (const auto& [name, held] : head.files) {
      if (auto taken = take_file(name, held); !taken) return taken;
    }
    return {};
  }

  void leave_out(const std::string& name, std::string_view why) {
    pulled_.notes.push_back(printable(fmt::format("{} is left out: {}.", name, why)));
  }

  Result<void> take_file(const std::string& name, const HeldFile& held) {
    const workspace::FileUse use = versions_.uses.of(name).value_or(workspace::FileUse{});
    const bool main = versions_.is_main(name);
    const bool is_program = use.kind == workspace::FileUse::Kind::program;
    if (!held.is_file()) {
      if (is_program && !lies_outside(name))
        leave_out(name, fmt::format("{} names it, but only nodes can have it", use.named_by));
      return {};
    }
    if (!main && (use.kind == workspace::FileUse::Kind::key || is_key({name}))) {
      leave_out(name, "it is a key");
      return {};
    }
    if (lies_outside(name) && !main && !is_program) return {};
    auto bytes = fetch(site_.head, site_.path(name));
    if (!bytes) return fail(bytes.error());
    ManagedFile file{name, leave_passwords_on_host(bytes->value_or("")), {}, held.copy.value_or(FileCopy{})};
    if (!main && (is_key(file) || holds_a_secret(file.bytes))) {
      // Without a file in its place, a pattern's match would count as retired.
      if (lies_outside(name) || versions_.uses.pattern_of(name) == nullptr) {
        leave_out(name, "it holds a key or a password. A rollout leaves the hosts' copies alone");
        return {};
      }
      pulled_.notes.push_back(
          printable(name + " holds a key or a password, so a placeholder stands for it."));
      file.bytes = file_on_host;
    } else if (has_password_placeholder(file.bytes)) {
      note_placeholder(name);
    }
    if (main && holds_a_secret(file.bytes))
      pulled_.notes.push_back(printable(name + " may hold a secret: look before you commit it."));
    lies_outside(name) ? add_from_outside(std::move(file), main) : add(std::move(file));
    return {};
  }

  void note_placeholder(const std::string& name) {
    pulled_.notes.push_back(printable(fmt::format(
        "{} has {} in place of its password. A rollout keeps the one on the host.", name, password_on_host)));
  }

  void add(ManagedFile file) {
    if (file.name.starts_with(".git/") || file.name == ".confc.yaml")
      return leave_out(file.name, "it is not Slurm's");
    if (!others_can_read(file.copy.mode)) file.mode = file.copy.mode;
    pulled_.files.push_back(std::move(file));
  }

  void add_from_outside(ManagedFile file, bool included) {
    // Such as /bin/true for MailProg.
    if (!included && (!file.bytes.starts_with("#!") || file.name.starts_with("/bin/") ||
                      file.name.starts_with("/usr/bin/")))
      return;
    if (!included) {
      pulled_.notes.push_back(
          printable(fmt::format("{} is a copy to read. A rollout ships only the scripts in {}.",
                                name_elsewhere(file.name), site_.config_dir)));
    }
    pulled_.includes_elsewhere = pulled_.includes_elsewhere || included;
    file.name = name_elsewhere(file.name);
    pulled_.files.push_back(std::move(file));
  }

  // Each round finds the files that those of the last include.
  Result<std::vector<ManagedFile>> slurmdbd_files_on(const std::string& host) const {
    std::vector<ManagedFile> files;
    std::set<std::string> tried;
    for (std::vector<std::string> wanted{std::string(slurmdbd_conf)}; !wanted.empty();) {
      for (const std::string& name : std::exchange(wanted, {})) {
        const auto bytes = fetch(host, site_.path(name));
        if (!bytes) return fail(bytes.error());
        if (*bytes) files.push_back({name, **bytes, {}, {.mode = 0600}});
      }
      const auto config = slurmdbd_config(files, site_.config_dir, versions_.after.release());
      for (const Include& include : config ? config->slurmdbd.includes : std::vector<Include>{}) {
        const std::string name = workspace::installed_name(include.path, site_.config_dir);
        if (!include.file && tried.insert(name).second) wanted.push_back(name);
      }
    }
    return files;
  }

  void take_slurmdbd_files() {
    std::vector<Endpoint> known = controllers_of(versions_.after);
    // The controller's own copy says where slurmdbd runs, but may be an old one if that is elsewhere.
    const auto own = slurmdbd_files_on(site_.head);
    const auto config = own ? slurmdbd_config(*own, site_.config_dir, versions_.after.release()) : nullptr;
    const std::string host =
        slurmdbd_endpoint(config ? config->slurmdbd.settings.text("DbdHost") : "", versions_.after, known)
            .host;
    const bool is_head = host.empty() || host == site_.head || host == pulled_.controller;
    if (!is_head) hosts_.connect({host});
    const auto files = is_head ? own : slurmdbd_files_on(host);
    if (!files || files->empty()) {
      return leave_out(std::string(slurmdbd_conf),
                       files ? fmt::format("{} has none in {}", is_head ? site_.head : host, site_.config_dir)
                             : files.error().cause);
    }
    for (ManagedFile file : *files) {
      file.bytes = leave_passwords_on_host(file.bytes);
      if (has_password_placeholder(file.bytes)) note_placeholder(file.name);
      if (lies_outside(file.name)) {
        add_from_outside(std::move(file), true);
      } else if (find_file(pulled_.files, file.name) == nullptr) {
        pulled_.files.push_back(std::move(file));
      }
    }
  }

  void take_accounts() {
    const AccountsQuery query = accounts_query(versions_.after);
    auto live = database_in(hosts_.ask(site_.head, database_ops(query), reading_limit), query);
    if (!live) return pulled_.failures.push_back("the accounts cannot be read: " + live.error().cause);
    Accounting& accounting = live->accounting;
    if (const std::string& owns = options_.fleet.owns; !owns.empty() && !EntryKinds::named(owns).users) {
      remove_entries(accounting, of_kinds(removed_entries({accounting}, {}), {.users = true}), {});
      pulled_.notes.emplace_back("The users are left out, since `owns` does not list them.");
    }
    pulled_.files.push_back({std::string(accounting::accounts_file_name), write_accounts(accounting)});
  }

  void take_reservations() {
    const auto live = reservations_in(hosts_.ask(site_.head, reservation_ops(), reading_limit),
                                      accounts_query(versions_.after));
    if (!live) return pulled_.failures.push_back(live.error().cause);
    pulled_.files.push_back({std::string(accounting::reservations_file_name),
                             "# One reservation a line, as `scontrol create reservation` takes it.\n" +
                                 write_reservations(live->settings())});
  }

  Hosts& hosts_;
  const Site& site_;
  const RunOptions& options_;
  Versions versions_;
  PulledCluster pulled_;
};

}  // namespace

Result<PulledCluster> collect_cluster(Hosts& hosts, const Site& site, const RunOptions& options) {
  return ClusterCollector(hosts, site, options).collect();
}

}  // namespace confc::rollout
