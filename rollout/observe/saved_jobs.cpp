#include "rollout/observe/saved_jobs.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

// A string in that file has its length before it and a NUL after it.
namespace confc::rollout {
namespace {

// squeue shows only the partition in which a job runs, but the saved state has the list as it was typed.
void find_unshared_partitions(Hosts& hosts, FleetFacts& facts) {
  const std::string state_file = join_path(facts.slurm->settings.value("StateSaveLocation"), "job_state");
  for (const Partition& partition : facts.versions.before->partitions) {
    if (facts.versions.after.find_partition(partition.name) != nullptr) continue;
    std::string name = partition.name;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '.');
    const Op search = attempt({"grep", "-aczE", fmt::format("(^..?|,){0},|,{0}$", name), "--", state_file});
    const Reply reply = hosts.ask(facts.site.head, {search}, reading_limit);
    // Status 1 is grep's word that it read the whole file and found nothing.
    if (reply.ok() && reply.answers[0].status == 1 && trim(reply.answers[0].text) == "0")
      facts.unshared_partitions.insert(partition.name);
  }
}

// No job takes less than 100 bytes, and the waiting tasks of an array are the bits of a hexadecimal mask.
void bound_saved_jobs(Hosts& hosts, FleetFacts& facts) {
  const std::string state_file =
      join_path(facts.versions.before->config->value("StateSaveLocation"), "job_state");
  const Reply reply = hosts.ask(
      facts.site.head,
      {attempt({"wc", "-c", "--", state_file}), attempt({"grep", "-aozE", "0x[0-9A-F]+$", "--", state_file})},
      reading_limit);
  if (!reply.ok()) return;
  const Answer& size = reply.answers[0];
  const Answer& masks = reply.answers[1];
  const auto bytes = parse_decimal(size.text.substr(0, size.text.find(' ')));
  if (size.status != 0 && trim(size.text).ends_with("No such file or directory")) {
    facts.most_saved_jobs = 0;
  } else if (bytes && size.status == 0 && masks.status == (masks.text.empty() ? 1 : 0)) {
    facts.most_saved_jobs = *bytes / 100 + masks.text.size() * 4;
  }
}

}  // namespace

void search_saved_jobs(Hosts& hosts, FleetFacts& facts) {
  const Versions& versions = facts.versions;
  if (!versions.before) return;
  if (facts.slurm) {
    find_unshared_partitions(hosts, facts);
  } else if (versions.after.config->number("MaxJobCount") < versions.before->config->number("MaxJobCount")) {
    bound_saved_jobs(hosts, facts);
  }
}

}  // namespace confc::rollout
