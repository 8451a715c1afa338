#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "rollout/terms.h"

namespace confc::rollout {

// Gives the hosts orders that change nothing. A question that stalls takes no other with it: where it may
// fail, its answer is a failure that says so, and the host still counts as reached.
std::vector<Reply> put_questions(Hosts& hosts, const std::vector<Order>& orders);

// Reads the answer to `locate`: the folder of slurm.conf, or nothing where there is none.
Result<std::optional<std::string>> located_folder(const Answer& answer);

// Why an answer is of no use: "`df` fails: ..." or "`df` prints something else: ...".
std::string useless(std::string_view command, const Answer& answer);

}  // namespace confc::rollout
