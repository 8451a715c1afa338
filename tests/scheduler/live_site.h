#pragma once

#include <cstdint>
#include <string>

#include "live/configuration.h"
#include "live/snapshot.h"

namespace confc::test {

// A snapshot that a test fills in: two nodes of four CPUs, unless it gives other lines.
struct LiveSite {
  static constexpr std::uint64_t taken_at = 1'700'000'000;

  explicit LiveSite(const std::string& lines =
                        "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=ALL Default=YES\n") {
    snapshot.settings = {.version = "24.11.5", .time = taken_at};
    snapshot.files["slurm.conf"] =
        "ClusterName=c\nSelectType=select/"
        "cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=100\n" +
        lines;
    snapshot.jobs.reserve(100);
  }

  // Jobs are numbered from 1, and are a minute old.
  live::LiveJob& pending(const std::string& options, std::uint64_t minutes, const std::string& user = "ann") {
    const std::string id = std::to_string(snapshot.jobs.size() + 1);
    return snapshot.jobs.emplace_back(live::LiveJob{.id = id,
                                                    .shown_id = id,
                                                    .user = user,
                                                    .name = "job" + id,
                                                    .state_name = "PENDING",
                                                    .reason = "Priority",
                                                    .partitions = {"p"},
                                                    .submit_time = taken_at - 60,
                                                    .time_limit = minutes,
                                                    .options = options,
                                                    .eligible_time = taken_at - 60,
                                                    .accrue_time = taken_at - 60});
  }

  // It has `minutes` left.
  live::LiveJob& running(const live::LiveShare& share, std::uint64_t minutes,
                         const std::string& user = "ann") {
    live::LiveJob& job = pending("--mincpus=1", minutes + 1, user);
    job.state = live::JobState::running;
    job.state_name = "RUNNING";
    job.reason = "None";
    job.nodes = share.nodes;
    job.shares = {share};
    job.start_time = taken_at - 60;
    job.end_time = taken_at + 60 * minutes;
    return job;
  }

  void set_accounts(const std::string& lines) {
    snapshot.files["slurm.conf"] +=
        "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=limits,qos\n";
    snapshot.files["accounts.cfg"] =
        "Cluster - 'c'\nParent - 'root'\nAccount - 'lab'\nParent - 'lab'\n" + lines;
  }

  Cluster cluster() const { return live::running_cluster(snapshot).value(); }

  live::Snapshot snapshot;
};

}  // namespace confc::test
