#pragma once

#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/admission/candidate.h"

// Where the files say too little about policy, or say what is not modelled.
namespace confc::scheduling {

struct ClusterPolicy;

// Settings that bear on where jobs run and are left out, such as "AllowQos on gpu" without an accounts.cfg.
std::vector<std::string> unknown_policy(const Cluster& cluster);
// The same for what matters only as time passes, such as "fair share (PriorityWeightFairshare)".
std::vector<std::string> unknown_policy_over_time(const Cluster& cluster);

// What was taken for granted of one job. Each is a sentence without a capital or a full stop.
std::vector<std::string> assumptions_about(const ClusterPolicy& policy, const AdmittedJob& job);

}  // namespace confc::scheduling
