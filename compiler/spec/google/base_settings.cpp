#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/google/generate.h"

namespace confc::spec::google {
namespace {

constexpr const char* controller_port = "6818";
constexpr const char* log_folder = "/var/log/slurm";
constexpr const char* state_folder = "/var/spool/slurm";

// A controller's address is known beforehand only where the blueprint fixes it.
std::vector<std::string> controller_hosts(const Deployment& deployment) {
  std::vector<std::string> hosts;
  for (const std::string& address : deployment.controller_addresses)
    hosts.push_back(deployment.controller(hosts.size()) + (address.empty() ? "" : "(" + address + ")"));
  if (hosts.empty()) hosts.push_back(deployment.controller(0));
  return hosts;
}

std::string auth_name(const Deployment& deployment) { return deployment.slurm_auth ? "slurm" : "munge"; }

Pairs variant_settings(Deployment::Base base) {
  if (base == Deployment::Base::long_prolog) {
    return {{"AuthInfo", "cred_expire=600"},
            {"BatchStartTimeout", "600"},
            {"MessageTimeout", "600"},
            {"PrologEpilogTimeout", "600"},
            {"PrologFlags", "Contain"}};
  }
  if (base == Deployment::Base::usual) return {};
  return {{"AccountingStoreFlags", ""}, {"DebugFlags", ""},        {"JobAcctGatherFrequency", ""},
          {"JobAcctGatherType", ""},    {"MaxArraySize", "10001"}, {"MaxJobCount", "500000"},
          {"MaxNodeCount", "65536"},    {"MinJobAge", "60"},       {"SlurmctldDebug", "error"},
          {"SlurmdDebug", "error"}};
}

std::map<std::string, std::string, std::less<>> template_fields(const Deployment& deployment) {
  const bool has_backup = !deployment.controller_addresses.empty();
  const std::string host = deployment.controller(0);
  const std::string address = has_backup ? deployment.controller_addresses.front() : "";
  return {{"accounting_storage_backup_host",
           has_backup ? "AccountingStorageBackupHost=" + deployment.controller(1) : ""},
          {"accounting_storage_host", host},
          {"auth_key", auth_name(deployment)},
          {"control_addr", address.empty() ? host : address},
          {"control_host", host},
          {"control_host_port", controller_port},
          {"mpi_default", "none"},
          {"name", deployment.name.text},
          {"scripts", "/slurm/scripts"},
          {"slurmctld_hosts", "SlurmctldHost=" + join(controller_hosts(deployment), "\nSlurmctldHost=")},
          {"slurmlog", log_folder},
          {"state_save", state_folder}};
}

}  // namespace

Pairs base_settings(const Deployment& deployment) {
  Pairs settings{{"AccountingStorageHost", deployment.controller(0)},
                 {"AccountingStorageType", "accounting_storage/slurmdbd"},
                 {"AccountingStoreFlags", "job_comment"},
                 {"AuthAltTypes", "auth/jwt"},
                 {"AuthInfo", "cred_expire=120"},
                 {"AuthType", "auth/" + auth_name(deployment)},
                 {"ClusterName", deployment.name.text, deployment.name.place},
                 {"CredType", "cred/" + auth_name(deployment)},
                 {"DebugFlags", "Power"},
                 {"JobAcctGatherFrequency", "30"},
                 {"JobAcctGatherType", "jobacct_gather/cgroup"},
                 {"MaxNodeCount", "64000"},
                 {"MessageTimeout", "60"},
                 {"MpiDefault", "none"},
                 {"ProctrackType", "proctrack/cgroup"},
                 {"ReturnToService", "2"},
                 {"SchedulerType", "sched/backfill"},
                 {"SelectType", "select/cons_tres"},
                 {"SelectTypeParameters", "CR_Core_Memory"},
                 {"SlurmUser", "slurm"},
                 {"SlurmctldDebug", "info"},
                 {"SlurmctldLogFile", fmt::format("{}/slurmctld.log", log_folder)},
                 {"SlurmctldPidFile", "/var/run/slurm/slurmctld.pid"},
                 {"SlurmctldPort", controller_port},
                 {"SlurmdDebug", "info"},
                 {"SlurmdLogFile", fmt::format("{}/slurmd-%n.log", log_folder)},
                 {"SlurmdPidFile", "/var/run/slurm/slurmd.pid"},
                 {"SlurmdPort", "6818"},
                 {"SlurmdSpoolDir", "/var/spool/slurmd"},
                 {"StateSaveLocation", state_folder},
                 {"TaskPlugin", "task/affinity,task/cgroup"}};
  lay_over(settings, Scope::slurm, variant_settings(deployment.base));
  std::vector<std::string> hosts = controller_hosts(deployment);
  // The Toolkit's other templates have no line for a backup.
  if (deployment.base != Deployment::Base::usual) hosts.resize(1);
  for (const std::string& host : hosts) settings.push_back({"SlurmctldHost", host});
  if (hosts.size() > 1) settings.push_back({"AccountingStorageBackupHost", deployment.controller(1)});
  return settings;
}

Result<std::string> fill_template(std::string_view line, const Deployment& deployment) {
  std::string text;
  for (std::size_t at = line.find_first_of("{}"); at != std::string_view::npos;
       at = line.find_first_of("{}")) {
    text += line.substr(0, at);
    line.remove_prefix(at);
    if (line.starts_with("{{") || line.starts_with("}}")) {
      text += line.front();
      line.remove_prefix(2);
      continue;
    }
    const auto fields = template_fields(deployment);
    const std::size_t end = line.find('}');
    const std::string_view name = line.substr(1, end - 1);
    const auto field = end == 0 || end == std::string_view::npos ? fields.end() : fields.find(name);
    if (field == fields.end()) {
      std::vector<std::string_view> names;
      for (const auto& entry : fields) names.push_back(entry.first);
      return fail(
          {.cause = fmt::format("the Toolkit cannot fill in `{}`",
                                printable(line.substr(0, end == std::string_view::npos ? 1 : end + 1))),
           .remedy = suggestion(name, names, "Write a brace twice to keep it, even in a comment.")});
    }
    text += field->second;
    line.remove_prefix(end + 1);
  }
  return text.append(line);
}

}  // namespace confc::spec::google
