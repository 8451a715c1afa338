#pragma once

namespace confc::cli {

// From now on, a thread that gets no more memory ends the program with a message and Exit::bad_input.
// Nothing is unwound, since that needs memory too. A rollout's hosts then recover as from a lost connection.
void exit_when_memory_runs_out();

}  // namespace confc::cli
