#include "rollout/observe/slurmdbd.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/file_system.h"
#include "compiler/source/passwords.h"
#include "compiler/source/text.h"
#include "rollout/observe/facts.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/versions.h"

namespace confc::rollout {
namespace {

constexpr int fetch_missing = 3;

bool is_local_host(std::string_view host) {
  return host.empty() || host == "localhost" || host == "127.0.0.1";
}

// The name by which the fleet knows a host, since a second connection would mean a second watchdog.
const Endpoint* find_known_host(std::string_view name, const std::vector<Endpoint>& known) {
  const auto short_name = [](std::string_view host) {
    return is_digit(host.front()) ? host : host.substr(0, host.find('.'));
  };
  const auto found = std::ranges::find_if(known, [&](const Endpoint& each) {
    return !is_local_host(name) && (short_name(each.host) == short_name(name) || each.address == name);
  });
  return found == known.end() ? nullptr : &*found;
}

// A file without StoragePass means the same as one with the placeholder.
std::string with_line_of_password(std::string text, const std::string& hosts_copy) {
  const auto password = password_in(hosts_copy, "StoragePass");
  if (!password) return text;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  // On the line where the host has it, so that an unchanged file stays the same.
  std::size_t at = 0;
  const std::string_view above(hosts_copy.data(),
                               static_cast<std::size_t>(password->data() - hosts_copy.data()));
  for (auto lines = std::ranges::count(above, '\n'); lines > 0 && at < text.size(); --lines)
    at = text.find('\n', at) + 1;
  if (at >= 2 && text[at - 2] == '\\') at = text.size();
  return text.insert(at, fmt::format("StoragePass={}\n", *password));
}

class SlurmdbdReader {
 public:
  SlurmdbdReader(Hosts& hosts, const Intent& intent, const FleetFacts& facts, const Config& after)
      : hosts_(hosts), intent_(intent), facts_(facts), after_(after) {}

  SlurmdbdHost read(const Endpoint& endpoint) const {
    SlurmdbdHost host{.name = endpoint.host, .folder = facts_.site.config_dir};
    hosts_.connect(endpoint);
    const Result<void> done = read_service(host).and_then([&] { return read_files(host); });
    if (!done) host.problem = to_string(done.error());
    if (!done || !host.differs() || host.service.pid.empty()) return host;
    const std::string program = host.service.command.substr(0, host.service.command.find(' '));
    const Reply reply = hosts_.ask(
        host.name, {attempt({"/proc/" + host.service.pid + "/exe", "-V"}), attempt({program, "-V"})},
        reading_limit);
    host.running_version = reply.ok() ? reply.answers[0] : Answer{1, reply.problem};
    host.installed_version = reply.ok() ? reply.answers[1] : Answer{1, reply.problem};
    return host;
  }

 private:
  Result<void> read_service(SlurmdbdHost& host) const {
    const spec::Fleet& fleet = intent_.options.fleet;
    std::vector<Op> ops{
        {Verb::locate, {fleet.config_dir.empty() ? "any" : "given", host.folder}, nullptr, true},
        {.verb = Verb::holder, .may_fail = true}};
    if (intent_.options.ask_slurm)
      ops.push_back({Verb::daemon, {"slurmdbd", fleet.slurmdbd_service}, nullptr, true});
    const Reply reply = hosts_.ask(host.name, std::move(ops), reading_limit);
    if (!reply.ok()) return fail(reply.problem);
    const auto folder = located_folder(reply.answers[0]);
    if (!folder) return fail(folder.error());
    host.folder = folder->value_or(host.folder);
    if (reply.answers[1].status == 0) host.holder = printable(reply.answers[1].text);
    host.service = {.unit = fleet.slurmdbd_service.empty() ? "slurmdbd" : fleet.slurmdbd_service,
                    .running = true};
    if (intent_.options.ask_slurm) note_service(host.service, reply.answers[2]);
    return {};
  }

  Result<void> read_files(SlurmdbdHost& host) const {
    const SlurmdbdIntent& wish = intent_.slurmdbd;
    std::vector<Op> ops;
    for (const ManagedFile& file : wish.files) {
      const std::string path = join_path(host.folder, file.name);
      ops.push_back({Verb::fetch, {path}, nullptr, true});
      if (wish.passwords_before.empty()) continue;
      const std::string backup = fmt::format(".backups/{}.bak{}", file_name_of(path), wish.passwords_before);
      ops.push_back({Verb::fetch, {join_path(folder_of(path), backup)}, nullptr, true});
    }
    const Reply reply = hosts_.ask(host.name, ops, reading_limit);
    if (!reply.ok()) return fail(reply.problem);
    const bool sets_none = after_.slurmdbd.settings.find("StoragePass") == nullptr &&
                           after_.slurmdbd.settings.find("StoragePassScript") == nullptr;
    for (std::size_t i = 0, step = ops.size() / wish.files.size(); i < wish.files.size(); ++i) {
      const ManagedFile& file = wish.files[i];
      const Answer& copy = reply.answers[i * step];
      const Answer& backup = reply.answers[i * step + step - 1];
      // What came before the failure may hold the password, so none of it is shown.
      if (copy.status != 0 && copy.status != fetch_missing)
        return fail({"it cannot be read", join_path(host.folder, file.name), 0, 0,
                     "Log in as root, or pass --sudo."});
      if (copy.status == 0) host.held.push_back({file.name, copy.text, 0600U});
      const std::string source = backup.status == 0 ? backup.text : copy.status == 0 ? copy.text : "";
      auto bytes = with_passwords_from(file.bytes, source);
      if (!bytes) return fail(in_file(bytes.error(), file.name));
      host.wanted.push_back(
          {file.name, sets_none ? with_line_of_password(std::move(*bytes), source) : *bytes, 0600U});
    }
    return {};
  }

  Hosts& hosts_;
  const Intent& intent_;
  const FleetFacts& facts_;
  const Config& after_;
};

}  // namespace

bool SlurmdbdHost::differs() const {
  return problem.empty() && std::ranges::any_of(wanted, [&](const ManagedFile& file) {
           const ManagedFile* old = find_file(held, file.name);
           return old == nullptr || old->bytes != file.bytes;
         });
}

std::vector<ManagedFile> slurmdbd_files(const Config& config) {
  std::vector<ManagedFile> files;
  for (const ConfigFile& file : config.files) {
    if (file.scope == Scope::slurmdbd) files.push_back({file.name, file.source.bytes(), 0600U});
  }
  return files;
}

std::shared_ptr<const Config> slurmdbd_config(const std::vector<ManagedFile>& files,
                                              const std::string& folder, Release release) {
  std::vector<ManagedFile> all = files;
  all.push_back({"slurm.conf"});
  const auto cluster = load_installed(all, folder, release);
  return cluster && cluster->config->slurmdbd.root ? cluster->config : nullptr;
}

Endpoint slurmdbd_endpoint(std::string_view dbd_host, const Cluster& cluster,
                           const std::vector<Endpoint>& known) {
  const std::string_view called = cluster.config->value("AccountingStorageHost");
  for (const std::string_view name : {dbd_host, called}) {
    if (const Endpoint* host = find_known_host(name, known)) return *host;
  }
  const std::string_view name = cluster.plugins.slurmdbd ? called : dbd_host;
  return {is_local_host(name) ? "" : std::string(name)};
}

void gather_slurmdbd(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  if (intent.slurmdbd.files.empty()) return;
  const Release release = facts.versions.after.release();
  SlurmdbdFacts& found = facts.slurmdbd;
  found.after = slurmdbd_config(intent.slurmdbd.files, facts.site.config_dir, release);
  if (!found.after) return;
  const Settings& settings = found.after->slurmdbd.settings;
  std::vector<Endpoint> known;
  for (const HostFacts& host : facts.hosts) known.push_back({host.name, host.address});
  std::vector<Endpoint> endpoints{slurmdbd_endpoint(settings.text("DbdHost"), facts.versions.after, known)};
  if (endpoints.front().host.empty()) endpoints.front().host = facts.site.head;
  if (const std::string_view backup = settings.text("DbdBackupHost"); !is_local_host(backup)) {
    const Endpoint* host = find_known_host(backup, known);
    endpoints.push_back(host != nullptr ? *host : Endpoint{std::string(backup)});
  }
  if (endpoints.size() == 2 && endpoints[0].host == endpoints[1].host) endpoints.pop_back();
  for (const Endpoint& endpoint : endpoints)
    found.hosts.push_back(SlurmdbdReader(hosts, intent, facts, *found.after).read(endpoint));
  const SlurmdbdHost& first = found.hosts.front();
  found.before = slurmdbd_config(first.held, facts.site.config_dir, release);
  if (auto filled = slurmdbd_config(first.wanted, facts.site.config_dir, release);
      filled && first.problem.empty())
    found.after = std::move(filled);
}

void enlist_slurmdbd_hosts(FleetFacts& facts) {
  const std::optional<Run>& last = facts.site.last_run;
  for (const SlurmdbdHost& host : facts.slurmdbd.hosts) {
    const bool in_doubt = host.problem.empty() && last && std::ranges::count(last->unsettled, host.name) != 0;
    if ((!host.differs() && !in_doubt) || facts.host(host.name) != nullptr) continue;
    HostFacts& joined =
        facts.hosts.emplace_back(HostFacts{.name = host.name, .presence = Presence::left_out});
    joined.config_dir = host.folder;
    joined.holder = host.holder;
    joined.free_kb = unlimited;  // staging tells
    for (const std::string& name : facts.versions.names) joined.files[name];
  }
}

Result<void> fill_in_passwords(Hosts& hosts, const Site& site, std::vector<ManagedFile>& files) {
  for (ManagedFile& file : files) {
    if (!has_password_placeholder(file.bytes)) continue;
    const Reply reply =
        hosts.ask(site.head, {{Verb::fetch, {site.path(file.name)}, nullptr, true}}, reading_limit);
    if (!reply.ok()) return fail(fmt::format("cannot read the files on {}: {}", site.head, reply.problem));
    auto bytes = with_passwords_from(file.bytes, reply.answers[0].status == 0 ? reply.answers[0].text : "");
    if (!bytes) return fail(in_file(bytes.error(), file.name));
    file.bytes = std::move(*bytes);
  }
  return {};
}

}  // namespace confc::rollout
