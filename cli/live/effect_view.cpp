#include "cli/live/effect_view.h"

#include <algorithm>
#include <array>
#include <ostream>

#include <fmt/format.h>

#include "cli/help.h"
#include "cli/simulation/tables.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using scheduling::StartChange;
using scheduling::UserEffect;

Json seconds_or_null(std::optional<SimTime> seconds) { return seconds ? Json(*seconds) : Json(); }

Json user_effect_json(const UserEffect& user) {
  return {{"pending", user.pending},
          {"sooner", user.sooner},
          {"later", user.later},
          {"never", user.never_again},
          {"median_change", seconds_or_null(user.median_change)}};
}

void print_users(std::ostream& out, const std::vector<UserEffect>& users) {
  constexpr std::size_t most_shown = 10;
  TextTable rows{{"USER", "PENDING", "SOONER", "LATER", "NEVER", "MEDIAN_CHANGE"}};
  for (const UserEffect& user : users) {
    if (rows.size() > most_shown) break;
    rows.push_back({user.user, std::to_string(user.pending), std::to_string(user.sooner),
                    std::to_string(user.later), std::to_string(user.never_again),
                    user.median_change ? signed_duration(*user.median_change) : "-"});
  }
  print_indented(out, rows, users.size() + 1 - rows.size());
}

void print_never(std::ostream& out, const scheduling::QueueEffect& effect) {
  constexpr std::size_t most_shown = 5;
  TextTable rows{{"NEVER", "USER", "REASON"}};
  for (const StartChange& change : effect.changes) {
    if (change.kind == StartChange::Kind::never_again && rows.size() <= most_shown)
      rows.push_back({change.job, change.user, change.reason});
  }
  if (rows.size() > 1) print_indented(out, rows, effect.total.never_again + 1 - rows.size());
}

}  // namespace

void print_queue_forecast(std::ostream& out, const rollout::QueueForecast& forecast) {
  if (!*forecast) {
    out << wrapped(
        printable("What this does to the pending jobs is not known: " + to_string(forecast->error())), 2);
    return;
  }
  const scheduling::QueueEffect& effect = **forecast;
  const UserEffect& total = effect.total;
  std::string text = fmt::format("Of {}, ", counted(total.pending, "pending job"));
  text += effect.changes.empty() ? "none is seen to start at another time"
                                 : fmt::format("{} would start sooner, {} later and {} never", total.sooner,
                                               total.later, total.never_again);
  text += ", if every job runs to its time limit.";
  if (effect.horizon) {
    text += fmt::format(" The forecast covers {}, so it tells nothing of {}.",
                        brief_duration(*effect.horizon), counted(effect.beyond_horizon, "job"));
  }
  if (!effect.unmodelled.empty()) text += fmt::format(" It leaves out {}.", join(effect.unmodelled, "; "));
  for (const std::string& gap : effect.gaps) text += fmt::format(" It may be off, since {}.", gap);
  out << wrapped(printable(text), 2);
  if (!effect.users.empty()) print_users(out, effect.users);
  print_never(out, effect);
}

Json queue_forecast_json(const rollout::QueueForecast& forecast) {
  if (!forecast) return {};
  if (!*forecast) return {{"error", to_string(forecast->error())}};
  const scheduling::QueueEffect& effect = **forecast;
  constexpr std::array kinds{"sooner", "later", "never"};
  Json json = user_effect_json(effect.total);
  json.update({{"horizon", seconds_or_null(effect.horizon)},
               {"beyond_horizon", effect.beyond_horizon},
               {"unmodelled", effect.unmodelled},
               {"gaps", effect.gaps},
               {"users", Json::array()},
               {"jobs", Json::array()}});
  for (const UserEffect& user : effect.users) {
    json["users"].push_back({{"user", user.user}});
    json["users"].back().update(user_effect_json(user));
  }
  for (const StartChange& change : effect.changes) {
    json["jobs"].push_back({{"job", change.job},
                            {"user", change.user},
                            {"starts", kinds[static_cast<std::size_t>(change.kind)]},
                            {"old_wait", seconds_or_null(change.before)},
                            {"new_wait", seconds_or_null(change.after)},
                            {"reason", change.reason.empty() ? Json() : Json(change.reason)}});
  }
  return json;
}

}  // namespace confc::cli
