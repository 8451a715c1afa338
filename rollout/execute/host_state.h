#pragma once

namespace confc::rollout {

// Where one host stands in a run. It decides what is undone there, and what is said of it at the end.
enum class HostState {
  untouched,
  locked,     // its files are the old ones, with nothing beside them
  staged,     // new files and backups lie beside them
  changing,   // a daemon was told to stop, or the files to switch; its watchdog would go back
  committed,  // its watchdog would keep the new files
  restored,   // it has its old files again
  littered,   // never changed, but its staging files could not be removed; its watchdog will try again
  stuck,      // changed, and undoing that failed; its watchdog will try again
  left,       // out of reach, but never changed
  lost,       // out of reach since it was changed, and recovering by itself
};

enum class HostEvent { lock, stage, change, commit, restore, fail_to_undo, lose };

// The only way in which a state changes.
HostState state_after(HostState state, HostEvent event);

bool was_changed(HostState state);
bool is_reachable(HostState state);

}  // namespace confc::rollout
