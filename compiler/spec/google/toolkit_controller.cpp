#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/google/toolkit.h"

namespace confc::spec::google {
namespace {

constexpr auto cloud_parameters = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"private_data", "PrivateData"},
    {"prolog_flags", "PrologFlags"},
    {"resume_rate", "ResumeRate"},
    {"resume_timeout", "ResumeTimeout"},
    {"scheduler_parameters", "SchedulerParameters"},
    {"slurmd_timeout", "SlurmdTimeout"},
    {"suspend_rate", "SuspendRate"},
    {"suspend_timeout", "SuspendTimeout"},
    {"switch_type", "SwitchType"},
    {"topology_param", "TopologyParam"},
    {"topology_plugin", "TopologyPlugin"},
    {"tree_width", "TreeWidth"},
    {"unkillable_step_timeout", "UnkillableStepTimeout"},
});

// The last release of Slurm that each family of Google's images had.
constexpr auto image_releases = std::to_array<std::pair<std::string_view, Release>>({
    {"slurm-gcp-6-4-", Release::v23_11},
    {"slurm-gcp-6-5-", Release::v23_11},
    {"slurm-gcp-6-6-", Release::v23_11},
    {"slurm-gcp-6-7-", Release::v23_11},
    {"slurm-gcp-6-8-", Release::v24_05},
    {"slurm-gcp-6-9-", Release::v24_11},
    {"slurm-gcp-6-10-", Release::v25_05},
    {"slurm-gcp-6-11-", Release::v25_11},
    {"slurm-gcp-6-12-", Release::v25_11},
    {"slurm-gcp-6-13-", Release::v26_05},
});

struct ScriptKind {
  std::string_view name;  // prolog for prolog_scripts, which go into prolog.d
  std::string_view key;
  std::string_view runs;  // what the key names in that folder
};

constexpr std::array script_kinds{ScriptKind{"prolog", "Prolog", "*"}, ScriptKind{"epilog", "Epilog", "*"},
                                  ScriptKind{"task_prolog", "TaskProlog", "task-prolog"},
                                  ScriptKind{"task_epilog", "TaskEpilog", "task-epilog"}};

// Without slurm_cluster_name, the first 10 letters and digits of the deployment's name, from a letter on.
Word cluster_name(ModuleSettings& from) {
  const BlueprintValue own = from["slurm_cluster_name"];
  if (own.kind != BlueprintValue::Kind::null && (own.is_unknown() || !own.text.empty()))
    return from.read.name(own);
  BlueprintValue name = from["deployment_name"];
  if (name.kind == BlueprintValue::Kind::null)
    name = unset_variable("deployment_name", "not set", from.place());
  std::string text;
  for (const char c : to_lower(from.read.text(name))) {
    if ((c >= 'a' && c <= 'z') || (is_digit(c) && !text.empty())) text += c;
  }
  if (text.empty() && name.kind == BlueprintValue::Kind::scalar) {
    from.mistakes.add(name.place, "the cluster is named after deployment_name, which has no letter",
                      "Give it with --set deployment_name=VALUE.");
  }
  return {text.substr(0, 10), name.place};
}

std::optional<Release> image_release(const BlueprintValue& image) {
  const std::string name = image.at(image.find("family") != nullptr ? "family" : "name").text;
  const auto found =
      std::ranges::find_if(image_releases, [&](const auto& each) { return name.starts_with(each.first); });
  return found == image_releases.end() ? std::nullopt : std::optional(found->second);
}

void read_parameters(ModuleSettings& from, Deployment& deployment) {
  std::vector<std::string_view> names{"no_comma_params"};
  for (const auto& entry : cloud_parameters) names.push_back(entry.first);
  for (const BlueprintValue& item : from.read.map(from["cloud_parameters"]).items) {
    const auto known =
        std::ranges::find(cloud_parameters, item.key, [](const auto& each) { return each.first; });
    if (item.key == "no_comma_params") {
      deployment.with_lists = !from.read.flag(item, false);
    } else if (known == cloud_parameters.end()) {
      from.mistakes.add(item.place, fmt::format("`{}` is none of the cloud_parameters", printable(item.key)),
                        suggestion(item.key, names, "Any other setting belongs in slurm_conf_tpl."));
    } else if (item.kind != BlueprintValue::Kind::null) {
      deployment.settings.push_back(from.read.pair(std::string(known->second), item));
    }
  }
}

// On its way through the bucket, a name loses all but letters, digits and hyphens, and its last dot.
std::string installed_script_name(const std::string& given) {
  std::string name = file_name_of(given);
  std::ranges::replace_if(
      name, [](char c) { return !is_digit(c) && c != '-' && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z'); },
      '_');
  const std::size_t dot = name.rfind('_');
  return dot == std::string::npos ? "." + name : name.replace(dot, 1, ".");
}

void read_script(ModuleSettings& from, const BlueprintValue& script, const std::string& folder,
                 Deployment& deployment) {
  const std::string name = from.read.text(script.at("filename"));
  if (name.empty()) return from.mistakes.add(script.place, "a script needs a filename");
  BlueprintValue body = script.at("content");
  if (body.kind == BlueprintValue::Kind::null) {
    body = from.blueprint.file(from.read.text(script.at("source")));
    if (body.is_unknown())
      return from.mistakes.add(script.at("source").place, body.why.cause, body.why.remedy);
  }
  // Slurm's files do not depend on a script's text, so one that needs a blank variable stays as it is
  // written.
  if (body.is_unknown())
    deployment.notes.push_back(
        fmt::format("{} is as the blueprint writes it, since {}", name, body.why.cause));
  deployment.add_script(folder, installed_script_name(name), body.text, script.place);
}

void read_scripts(ModuleSettings& from, const ScriptKind& kind, Deployment& deployment) {
  const std::string folder = fmt::format("{}.d", kind.name);
  const BlueprintValue scripts = from[fmt::format("{}_scripts", kind.name)];
  const std::vector<BlueprintValue> items = from.read.list(scripts);
  for (const BlueprintValue& script : items) read_script(from, from.read.map(script), folder, deployment);
  const bool has_toolkits =
      kind.runs == "*" &&
      (from.read.flag(from["enable_external_prolog_epilog"], false) ||
       from.read.flag(from[fmt::format("enable_chs_gpu_health_check_{}", kind.name)], false));
  if (items.empty() && !has_toolkits) return;
  deployment.settings.push_back(
      {std::string(kind.key), fmt::format("{}/{}/{}", scripts_folder, folder, kind.runs), scripts.place});
}

std::optional<SiteTemplate> read_template(ModuleSettings& from, const BlueprintValue& setting) {
  const std::string name = from.read.text(setting);
  if (name.empty()) return {};
  const BlueprintValue body = from.blueprint.file(name);
  if (!body.is_unknown()) return SiteTemplate{from.blueprint.path_of(name), {body.text, {1, 0}}};
  from.mistakes.add(setting.place, body.why.cause, body.why.remedy);
  return {};
}

void read_slurm_template(ModuleSettings& from, Deployment& deployment) {
  const BlueprintValue inline_text = from["slurm_conf_template"];
  if (const std::string text = from.read.text(inline_text); !text.empty()) {
    // Its lines stand below `slurm_conf_template: |`.
    deployment.slurm_template = SiteTemplate{.body = {text, {inline_text.place.line + 1, 0}}};
    return;
  }
  // The Toolkit's own templates are named by a path into the Toolkit, which need not be here.
  const BlueprintValue path = from["slurm_conf_tpl"];
  const auto is_toolkits = [&](std::string_view name) {
    return path.kind == BlueprintValue::Kind::scalar &&
           path.text.ends_with(fmt::format("-controller/etc/{}", name)) &&
           from.blueprint.file(path.text).is_unknown();
  };
  if (is_toolkits("htc-slurm.conf.tpl")) {
    deployment.base = Deployment::Base::high_throughput;
  } else if (is_toolkits("long-prolog-slurm.conf.tpl")) {
    deployment.base = Deployment::Base::long_prolog;
  } else {
    deployment.slurm_template = read_template(from, path);
  }
}

void read_backup(ModuleSettings& from, Deployment& deployment) {
  const BlueprintValue wanted = from["enable_backup_controller"];
  if (!from.read.flag(wanted, false)) return;
  const BlueprintValue addresses = from["static_ips"];
  // An address that another module reserves is not needed, since Slurm can look the name up.
  for (const BlueprintValue& item : flattened(addresses)) {
    deployment.controller_addresses.push_back(item.module.empty() ? from.read.pair({}, item).value : "");
  }
  deployment.controller_addresses.resize(2);
}

}  // namespace

Deployment read_controller(ModuleSettings from) {
  from.check_spelling({"cloud_parameters", "enable_backup_controller", "enable_slurm_auth", "epilog_scripts",
                       "prolog_scripts", "slurm_cluster_name"});
  Deployment deployment{.name = cluster_name(from),
                        .place = from.place(),
                        .release = image_release(from["instance_image"]),
                        .slurm_auth = from.read.flag(from["enable_slurm_auth"], false),
                        .cgroup_template = read_template(from, from["cgroup_conf_tpl"])};
  read_backup(from, deployment);
  read_parameters(from, deployment);
  read_slurm_template(from, deployment);
  for (const ScriptKind& kind : script_kinds) read_scripts(from, kind, deployment);
  return deployment;
}

}  // namespace confc::spec::google
