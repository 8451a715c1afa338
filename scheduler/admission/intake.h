#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/accounting/charge_book.h"
#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/admission.h"

namespace confc::scheduling {

// In words, see AdmittedJob::lacks_size.
std::string lack_of_size(std::string_view first_partition);

// Judges each job as slurmctld does on submission: whose it is, where it may go, and what the limits say.
class JobIntake {
 public:
  JobIntake(Admission& admission, ClusterPolicy& policy, const LimitChecks& checks, const Limit& limits)
      : admission_(admission), policy_(policy), checks_(checks), charges_(policy, limits) {}

  Result<AdmittedJob> admit(const JobRequest& request, const Arrival& arrival);
  PartitionCandidate running_candidate(const JobRequest& request, std::uint32_t partition);
  // Whether the reservations in the way of the job's own leave it some nodes, but not those that it needs.
  bool is_crowded_out(const PartitionCandidate& job) const;

 private:
  // One way for the job to run: in one partition, under one QOS, and in one reservation or none.
  struct JobOption {
    const Application* application = nullptr;
    const JobCharge* charge = nullptr;
    const ReservationRules* reservation = nullptr;
    bool is_attracted = false;
  };
  // What slurmctld makes of one option when it tests the nodes on submission.
  enum class Outlook : std::uint8_t {
    skipped,  // under EnforcePartLimits=ANY
    excused,  // from the test, by a limit that it breaks
    untried,  // for the job's size or account, which overrules the options before it
    hopeful,
    hopeless,
  };
  using Reservations = std::vector<const ReservationRules*>;

  Result<Reservations> reservations_named(const JobRequest& request) const;
  Result<void> find_charges(const JobRequest& request, const std::vector<std::uint32_t>& partitions);
  Result<void> add_options(const JobRequest& request, KnownResources& known,
                           const Reservations& reservations);
  Result<void> add_option(const JobRequest& request, KnownResources& known, std::size_t at, JobOption option);
  Result<void> list_options(const JobRequest& request, const Reservations& reservations);
  PartitionCandidate candidate_of(const JobOption& option) const;
  Result<AdmittedJob> meet_partitions(const JobRequest& request, JobTime time);
  Result<JobTime> meet_limits(JobTime time, Count tasks) const;
  Result<AdmittedJob> meet_policy(const JobRequest& request, const Arrival& arrival);
  Result<void> check_tasks(bool lacks_size) const;
  Result<void> check_reservations() const;
  Result<void> check_nodes(const JobRequest& request, bool is_accepted, AdmittedJob& job) const;
  Outlook outlook_of(const JobOption& option, const PartitionCandidate& job, bool is_accepted) const;
  std::string blame_terms(const JobOption& hopeless) const;
  bool is_covered(const PartitionCandidate& job) const;
  bool is_stopped_before_nodes(const PartitionCandidate& job) const;
  void queue_where_no_nodes_suit(AdmittedJob& job) const;
  Count likely_nodes(const AdmittedJob& job) const;
  void drop_small_magnets(AdmittedJob& job) const;

  Admission& admission_;
  const ClusterPolicy& policy_;
  const LimitChecks& checks_;
  ChargeBook charges_;
  // These two are of the job at hand, and kept only for their memory.
  std::vector<const JobCharge*> found_charges_;  // by partition, and within that by QOS
  std::vector<JobOption> options_;
};

}  // namespace confc::scheduling
