#pragma once

#include <cstddef>

namespace confc::cli {

// From now on, a thread that gets no more memory ends the program with a message and Exit::bad_input.
// Nothing is unwound, since that needs memory too. A rollout's hosts then recover as from a lost connection.
void exit_when_memory_runs_out();

// Asks Linux to back so much of what this thread allocates next with huge pages. Many jobs lie all over
// memory, and with small pages a tenth of the time goes to mapping and finding them.
void prefer_huge_pages(std::size_t bytes);

}  // namespace confc::cli
