#pragma once

#include <algorithm>
#include <vector>

#include "scheduler/state/counts.h"

namespace confc::scheduling {

// A node to which tasks are dealt, a few in each round.
struct Hand {
  Count cpus = 0;        // on offer
  Count per_round = 1;   // tasks
  Count most_tasks = 0;  // that it may be dealt
  Count tasks = 0;
};

// Round after round, until the tasks or the room run out. It gives the tasks that are left.
inline Count deal_rounds(std::vector<Hand>& hands, Count tasks) {
  while (tasks > 0) {
    Count per_round = 0;
    for (const Hand& hand : hands) per_round += hand.tasks < hand.most_tasks ? hand.per_round : 0;
    if (per_round == 0) break;
    const Count rounds = std::max<Count>(tasks / per_round, 1);
    for (Hand& hand : hands) {
      const Count dealt =
          std::clamp<Count>(hand.most_tasks - hand.tasks, 0, std::min(tasks, rounds * hand.per_round));
      hand.tasks += dealt;
      tasks -= dealt;
    }
  }
  return tasks;
}

}  // namespace confc::scheduling
