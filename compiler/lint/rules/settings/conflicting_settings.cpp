#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_job_ids(const TopLevel& top, Report& report) {
  const auto first = top.number("FirstJobId");
  const auto last = top.number("MaxJobId");
  if (!first || !last) return;
  const std::uint64_t highest = std::min(*last, find_key(Scope::slurm, "MaxJobId")->max);
  if (*first <= highest) return;
  report.error(top.where(top.find("FirstJobId") != nullptr ? "FirstJobId" : "MaxJobId"), stops_both,
               fmt::format("`FirstJobId` ({}) is above `MaxJobId` ({})", *first, highest),
               "Leave a range of job ids between the two.");
}

void check_addresses(const TopLevel& top, Stops stops, Report& report) {
  constexpr std::string_view key = "CommunicationParameters";
  if (!top.mentions(key, "DisableIPv4") || top.mentions(key, "EnableIPv6")) return;
  report.error(top.where(key, "DisableIPv4"), stops, "`DisableIPv4` leaves the daemons without a network",
               "Add `EnableIPv6`, or delete it.");
}

void check_broadcast_addresses(const Context& context, const TopLevel& top, Report& report) {
  if (!top.mentions("CommunicationParameters", "NoInAddrAny")) return;
  for (const NodeGroup& group : context.cluster.groups) {
    const Setting* address = group.settings.find("BcastAddr");
    if (address == nullptr) continue;
    report.error(address->span(), stops_slurmd,
                 "`BcastAddr` cannot be used with `CommunicationParameters=NoInAddrAny`",
                 "Keep one of the two.");
    return;
  }
}

void check_health_states(const TopLevel& top, Report& report) {
  constexpr std::string_view key = "HealthCheckNodeState";
  for (const std::string_view state : {"START_ONLY", "REBOOT_ONLY"}) {
    const auto is_other = [&](std::string_view word) {
      return !iequals(word, state) && find_choice(*top.find(key)->key, word) != nullptr;
    };
    if (!top.has(key, state) || std::ranges::none_of(split(top.value(key)), is_other)) continue;
    report
        .error(top.where(key, state), stops_both,
               fmt::format("`{}` cannot be combined with other states", state),
               "Write it alone, or delete it.")
        .accepted_by(ReleaseSet::before(Release::v26_05));
    return;
  }
}

void check_conflicting_settings(const Context& context, Report& report) {
  const TopLevel top(context);
  check_job_ids(top, report);
  check_addresses(top, stops_both, report);
  check_addresses(TopLevel(context.config, context.config.slurmdbd), stops_slurmdbd, report);
  check_broadcast_addresses(context, top, report);
  if (context.release >= Release::v26_05) check_health_states(top, report);
  if (context.release >= Release::v21_08 && top.mentions("LaunchParameters", "enable_nss_slurm") &&
      top.mentions("LaunchParameters", "disable_send_gids")) {
    report
        .error(top.where("LaunchParameters", "disable_send_gids"), stops_both,
               "`disable_send_gids` cannot be combined with `enable_nss_slurm`", "Keep one of the two.")
        .accepted_by(ReleaseSet::before(Release::v21_08));
  }
  if (top.mentions("SlurmdParameters", "l3cache_as_socket") &&
      top.mentions("SlurmdParameters", "numa_node_as_socket")) {
    report.warning(top.where("SlurmdParameters", "numa_node_as_socket"),
                   "`numa_node_as_socket` cannot be combined with `l3cache_as_socket`",
                   "Keep one of the two.");
  }
}

}  // namespace

extern const Rule conflicting_settings_rule{
    .name = "conflicting-settings",
    .summary = "Two settings exclude each other.",
    .explanation = "Each is valid alone, but Slurm refuses them together.",
    .bad =
        "FirstJobId=2000\n"
        "MaxJobId=1000\n",
    .good =
        "FirstJobId=1000\n"
        "MaxJobId=2000000\n",
    .check = check_conflicting_settings,
};

}  // namespace confc::lint
