#pragma once

#include <cstddef>
#include <cstdint>

namespace confc::cli {

// From now on, a thread that gets no more memory ends the program with a message and Exit::bad_input.
// Nothing is unwound, since that needs memory too. A rollout's hosts then recover as from a lost connection.
void exit_when_memory_runs_out();

// Ahead, another thread has Linux clear the pages, which then count as used.
enum class Mapping : std::uint8_t { on_use, ahead };

// Asks Linux to back so much of what this thread allocates next with huge pages. Many jobs lie all over
// memory, and with small pages a tenth of the time goes to mapping and finding them.
void prefer_huge_pages(std::size_t bytes, Mapping mapping = Mapping::on_use);

}  // namespace confc::cli
