#pragma once

#include <cstddef>
#include <functional>

namespace confc {

// Calls `work` with each index below `count`, on all cores, and waits. An exception reaches the caller.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace confc
