#pragma once

#include <string>
#include <vector>

#include "tests/scheduler/desk.h"

namespace confc::test {

// Four nodes of eight cores in `cpu`, and one with four GPUs in `gpu`. ann and bob are in physics, which is
// below science; cy is in arts. The strings are added to the lines of those names.
struct Campus {
  std::string settings{};
  std::string enforce = "limits,qos";
  std::string cpu{};
  std::string normal{};
  std::string high{};
  std::string of_partition{};
  std::string science{};
  std::string ann{};
  std::string reservations{};

  std::string files() const {
    return "SelectType=select/"
           "cons_tres\nSelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=1000\nGresTypes=gpu\n"
           "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageTRES=gres/gpu,gres/"
           "gpu:a100\n" +
           (enforce.empty() ? "" : "AccountingStorageEnforce=" + enforce + "\n") + settings +
           "\nNodeName=n[1-4] CPUs=8 RealMemory=16000\nNodeName=g1 CPUs=8 RealMemory=16000 Gres=gpu:a100:4\n"
           "PartitionName=cpu Nodes=n[1-4] Default=YES MaxTime=600 " +
           cpu + (of_partition.empty() ? "" : " QOS=part") +
           "\nPartitionName=gpu Nodes=g1\n--- gres.conf\nNodeName=g1 Name=gpu Type=a100 "
           "File=/dev/nvidia[0-3]\n"
           "--- accounts.cfg\n" +
           line("QOS - 'normal'", normal) + line("QOS - 'high'", high) + line("QOS - 'part'", of_partition) +
           "Cluster - 'demo':QOS='normal,high'\nParent - 'root'\n" + line("Account - 'science'", science) +
           "Account - 'arts':QOS='normal'\nParent - 'science'\nAccount - 'physics'\nParent - 'physics'\n" +
           line("User - 'ann':DefaultAccount='physics'", ann) +
           "User - 'bob':DefaultAccount='physics'\nParent - 'arts'\nUser - 'cy':DefaultAccount='arts'\n" +
           (reservations.empty() ? "" : "--- reservations.cfg\n" + reservations + "\n");
  }

  // Each job after the last was submitted: its nodes, its reason, or the start of its refusal.
  std::vector<std::string> place(const std::vector<std::string>& jobs,
                                 Release release = newest_release) const {
    Desk desk(files(), release);
    for (const std::string& job : jobs) desk.placer.submit(desk.request(job));
    std::vector<std::string> fates;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      for (const Placement& part : desk.placer.placements(job)) {
        const std::string text = desk.text(part);
        if (part.state == PlacementState::running)
          fates.push_back(desk.cluster.fold(part.allocation.node_ids()));
        if (part.state == PlacementState::pending) fates.push_back(text);
        if (part.state == PlacementState::rejected)
          fates.push_back("rejected: " + text.substr(0, text.find(':')));
      }
    }
    return fates;
  }

 private:
  static std::string line(const std::string& start, const std::string& fields) {
    return start + (fields.empty() ? "" : ":" + fields) + "\n";
  }
};

}  // namespace confc::test
