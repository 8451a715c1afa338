#include "rollout/execute/host_state.h"

namespace confc::rollout {

bool was_changed(HostState state) {
  using enum HostState;
  return state == changing || state == committed || state == restored || state == stuck || state == lost;
}

bool is_reachable(HostState state) { return state != HostState::left && state != HostState::lost; }

HostState state_after(HostState state, HostEvent event) {
  using enum HostState;
  if (!is_reachable(state)) return state;
  if (event == HostEvent::lose) return was_changed(state) ? lost : left;
  if (state == stuck || state == littered) return state;
  switch (event) {
    case HostEvent::lock:
      return state == untouched ? locked : state;
    case HostEvent::stage:
      return staged;
    case HostEvent::change:
      return changing;
    case HostEvent::commit:
      return committed;
    case HostEvent::restore:
      return was_changed(state) ? restored : locked;
    default:
      return was_changed(state) ? stuck : littered;
  }
}

}  // namespace confc::rollout
