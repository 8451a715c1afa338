#include "rollout/observe/questions.h"

#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/observe/site.h"

namespace confc::rollout {
namespace {

constexpr int stalled_status = 124;  // as timeout(1) has it

}  // namespace

std::vector<Reply> put_questions(Hosts& hosts, const std::vector<Order>& orders) {
  std::vector<Reply> replies = hosts.exchange(orders, reading_limit);
  std::vector<std::size_t> slow;
  for (std::size_t i = 0; i < replies.size(); ++i) {
    if (replies[i].state != Reply::State::timed_out) continue;
    slow.push_back(i);
    replies[i] = {};
  }
  while (!slow.empty()) {
    std::vector<Order> singles;
    for (const std::size_t i : slow)
      singles.push_back({orders[i].host, {orders[i].ops[replies[i].answers.size()]}});
    std::vector<Reply> parts = hosts.exchange(singles, reading_limit);
    for (std::size_t k = 0; k < slow.size(); ++k) {
      Reply& reply = replies[slow[k]];
      if (parts[k].ok()) {
        reply.answers.push_back(std::move(parts[k].answers.front()));
      } else if (parts[k].state == Reply::State::timed_out && singles[k].ops.front().may_fail) {
        reply.answers.push_back({stalled_status, parts[k].problem});
      } else {
        reply = std::move(parts[k]);
      }
    }
    std::erase_if(slow, [&](std::size_t i) {
      return !replies[i].ok() || replies[i].answers.size() == orders[i].ops.size();
    });
  }
  return replies;
}

Result<std::optional<std::string>> located_folder(const Answer& answer) {
  if (answer.status == 1) return std::nullopt;
  if (answer.status == 0 && answer.text.starts_with('/') && answer.text.find('\n') == std::string::npos)
    return answer.text;
  return fail("cannot tell where slurm.conf is: " + useless("sh", answer));
}

std::string useless(std::string_view command, const Answer& answer) {
  const bool silent = trim(answer.text).empty();
  if (answer.status == stalled_status && silent) return fmt::format("`{}` does not answer in time", command);
  if (answer.status != 0) return fmt::format("`{}` fails: {}", command, gist(answer));
  if (silent) return fmt::format("`{}` prints nothing", command);
  return fmt::format("`{}` prints something else: {}", command, gist(answer));
}

}  // namespace confc::rollout
