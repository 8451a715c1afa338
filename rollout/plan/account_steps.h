#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Adds the changes of accounts and reservations to a plan that has its method. Where no file changes, the
// method becomes accounts_only.
void plan_accounts(const FleetFacts& facts, Plan& plan);

// Adds their steps to the waves. What the new files may need comes before any daemon stops. What needs the
// new files, and every removal from the database, comes when the change of files stands.
void add_account_steps(const FleetFacts& facts, Plan& plan);

// Whether the associations must wait until the new slurmctld has registered the cluster.
bool waits_for_cluster(const FleetFacts& facts, const Plan& plan);

}  // namespace confc::rollout
