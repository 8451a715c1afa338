#include "rollout/plan/saved.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/journal/stored.h"
#include "rollout/journal/stored_accounts.h"

namespace confc::rollout {
namespace {

constexpr std::string_view plan_format = "confc plan";

std::string premise_of(const HostFacts& facts, const HostPlan& host, const Intent& intent) {
  std::string runs;
  std::string should_run;
  for (const DaemonPlan& daemon : host.daemons) {
    runs += fmt::format("{}", daemon.runs);
    should_run += fmt::format("{}", daemon.should_run);
  }
  std::string text = fmt::format("{} {} {} {}", to_string(host.role), host.served, runs, should_run);
  for (const auto& [name, held] : facts.files) {
    // A mode counts where the plan may set it.
    const ManagedFile* file = find_file(intent.files, name);
    const bool counts = file != nullptr && held.copy && (file->mode || is_executable(file->copy.mode));
    text += fmt::format("\n{} {} {}", name, held.sum, counts ? held.copy->mode : 0);
  }
  for (const FileWrite& write : host.files.writes) {
    if (find_file(intent.slurmdbd.files, write.name) != nullptr)
      text += fmt::format("\n{} {}", write.name, write.old_sum);
  }
  if (!intent.own_patterns.empty()) text += fmt::format("\n{}", fmt::join(facts.matches, "\n"));
  return sha256(text).substr(0, 16);
}

Stored store_lint(const lint::Options& options) {
  Stored levels = Stored::object();
  for (const auto& [rule, level] : options.levels) levels[rule] = level ? to_string(*level) : "off";
  return {{"release_assumed", options.release_assumed},
          {"levels", levels},
          {"site_plugins", options.site_plugins}};
}

lint::Options stored_lint(const Stored& map) {
  lint::Options options;
  map.at("release_assumed").get_to(options.release_assumed);
  map.at("site_plugins").get_to(options.site_plugins);
  for (const auto& item : map.at("levels").items()) {
    std::optional<Severity>& level = options.levels[item.key()];
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
      if (item.value().get<std::string>() == to_string(severity)) level = severity;
    }
  }
  return options;
}

Stored store_site_jobs(const SiteJobs& jobs) {
  Stored typical = Stored::array();
  for (const TestJob& job : jobs.typical) {
    typical.push_back({{"label", job.label},
                       {"options", job.options},
                       {"script", job.script},
                       {"partitions", job.partitions}});
  }
  return {{"user", jobs.user}, {"typical", typical}};
}

SiteJobs stored_site_jobs(const Stored& map) {
  SiteJobs jobs{.user = map.at("user").get<std::string>()};
  for (const Stored& item : map.at("typical")) {
    TestJob& job = jobs.typical.emplace_back();
    item.at("label").get_to(job.label);
    item.at("options").get_to(job.options);
    item.at("script").get_to(job.script);
    item.at("partitions").get_to(job.partitions);
  }
  return jobs;
}

}  // namespace

SavedPlan save_plan(const FleetFacts& facts, const Plan& plan) {
  SavedPlan saved{.intent = plan.intent, .last_run = plan.site.last_run ? plan.site.last_run->id : ""};
  saved.intent.release = plan.after.release();
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    if (plan.hosts[i].reached())
      saved.premises[plan.hosts[i].name] = premise_of(facts.hosts[i], plan.hosts[i], plan.intent);
  }
  for (const JobRisk& risk : plan.at_risk) saved.jobs_at_risk.insert(risk.job.id);
  if (const auto& edit = plan.accounts.edit)
    saved.accounts_premise =
        sha256(dump_stored(store_accounts_edit({edit->scope, edit->before}))).substr(0, 16);
  return saved;
}

std::string encode_plan(const SavedPlan& plan) {
  std::map<std::string, std::vector<std::string>> alike;
  for (const auto& [host, premise] : plan.premises) alike[premise].push_back(host);
  Stored document = new_stored(plan_format);
  document["source"] = plan.intent.source;
  store_provenance(document, plan.intent.provenance);
  document["release"] = to_string(plan.intent.release);
  document["options"] = store_options(plan.intent.options);
  document["lint"] = store_lint(plan.intent.lint);
  document["test_jobs"] = store_site_jobs(plan.intent.site_jobs);
  document["last_run"] = plan.last_run;
  document["jobs_at_risk"] = plan.jobs_at_risk;
  document["hosts"] = Stored::object();
  for (const auto& [premise, hosts] : alike) document["hosts"][premise] = fold_host_set(hosts);
  document["files"] = store_files(plan.intent.files);
  if (!plan.intent.own_patterns.empty()) document["own_patterns"] = plan.intent.own_patterns;
  if (const auto& text = plan.intent.accounts.accounts) document["accounts"] = bytes_as_text(*text);
  if (const auto& text = plan.intent.accounts.reservations) document["reservations"] = bytes_as_text(*text);
  if (!plan.accounts_premise.empty()) document["accounts_premise"] = plan.accounts_premise;
  if (!plan.intent.slurmdbd.files.empty())
    document["slurmdbd_files"] = store_files(plan.intent.slurmdbd.files);
  return dump_stored(document, 2);
}

bool looks_like_plan(std::string_view text) {
  return text.starts_with('{') &&
         text.substr(0, 80).find(fmt::format("\"{}\"", plan_format)) != std::string_view::npos;
}

Result<SavedPlan> decode_plan(std::string_view text) {
  SavedPlan plan;
  const auto read = read_stored(text, plan_format, [&](const Stored& document) {
    const auto release = parse_release(document.at("release").get<std::string>());
    if (!release) throw std::runtime_error("its release is unknown");
    plan.intent = {.source = document.at("source").get<std::string>(),
                   .files = stored_files(document.at("files")),
                   .release = *release,
                   .lint = stored_lint(document.at("lint")),
                   .options = stored_options(document.at("options")),
                   .provenance = stored_provenance(document)};
    if (document.contains("own_patterns")) document["own_patterns"].get_to(plan.intent.own_patterns);
    if (document.contains("test_jobs")) plan.intent.site_jobs = stored_site_jobs(document["test_jobs"]);
    AccountsIntent& accounts = plan.intent.accounts;
    if (document.contains("accounts"))
      accounts.accounts = text_as_bytes(document["accounts"].get<std::string>());
    if (document.contains("reservations"))
      accounts.reservations = text_as_bytes(document["reservations"].get<std::string>());
    plan.accounts_premise = document.value("accounts_premise", "");
    plan.intent.slurmdbd.files = stored_files(document.value("slurmdbd_files", Stored::array()));
    document.at("last_run").get_to(plan.last_run);
    document.at("jobs_at_risk").get_to(plan.jobs_at_risk);
    for (const auto& item : document.at("hosts").items()) {
      for (const std::string& host : names_in(item.value().get<std::string>()))
        plan.premises[host] = item.key();
    }
  });
  if (!read) return fail(read.error());
  return plan;
}

std::string staleness(const SavedPlan& saved, const SavedPlan& now) {
  if (now.last_run < saved.last_run) return fmt::format("the journal no longer holds run {}", saved.last_run);
  if (now.last_run > saved.last_run) return fmt::format("run {} has happened since", now.last_run);
  if (saved.intent.release != now.intent.release) {
    return fmt::format("the fleet now runs Slurm {}", to_string(now.intent.release));
  }
  if (saved.accounts_premise != now.accounts_premise)
    return "the accounts or reservations have changed since";
  std::vector<std::string> changed;
  for (const auto& [one, other] : {std::pair{&saved, &now}, std::pair{&now, &saved}}) {
    for (const auto& [host, premise] : one->premises) {
      const auto found = other->premises.find(host);
      if (found == other->premises.end() || found->second != premise) changed.push_back(host);
    }
  }
  if (!changed.empty()) return "files, daemons or reachability have changed on " + fold_host_set(changed);
  // Leave to lose the jobs that the plan listed is no leave to lose others. A drain waits for them all.
  if (now.intent.options.drain || std::ranges::includes(saved.jobs_at_risk, now.jobs_at_risk)) return {};
  return "jobs that it did not list are now at risk";
}

}  // namespace confc::rollout
