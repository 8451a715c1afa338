#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rollout/terms.h"

namespace confc::rollout {

// Gives the hosts orders that change nothing. A question that stalls takes no other with it: where it may
// fail, its answer is a failure that says so, and the host still counts as reached.
std::vector<Reply> put_questions(Hosts& hosts, const std::vector<Order>& orders);

// Why an answer is of no use: "`df` fails: ..." or "`df` prints something else: ...".
std::string useless(std::string_view command, const Answer& answer);

}  // namespace confc::rollout
