#pragma once

#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/diff/diff.h"

// What `compare` leaves out, because no host gets it with slurm.conf.
namespace confc::diff {

// A limit that users inherit is one change, at the place where it is set, with the number of users whose
// limit it changes. `cluster` says whether a change may end jobs; without one it is taken to.
std::vector<Change> compare_accounting(const accounting::Accounting& before,
                                       const accounting::Accounting& after, const Cluster* cluster = nullptr);

std::vector<Change> compare_reservations(const accounting::Reservations& before,
                                         const accounting::Reservations& after);

// No value holds a secret. StoragePass=(on-host) is equal to any password.
std::vector<Change> compare_slurmdbd(const Config& before, const Config& after);

}  // namespace confc::diff
