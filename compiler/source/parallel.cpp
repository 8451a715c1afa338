#include "compiler/source/parallel.h"

#include <future>
#include <vector>

#include <tbb/parallel_for.h>

namespace confc {
namespace {

#if defined(__SANITIZE_THREAD__)
constexpr bool thread_sanitizer = true;
#elif defined(__has_feature)
constexpr bool thread_sanitizer = __has_feature(thread_sanitizer) != 0;
#else
constexpr bool thread_sanitizer = false;
#endif

// ThreadSanitizer cannot see the synchronisation inside a packaged TBB, and reports every hand-over as a
// race. A thread for each call also shows it the races between calls that one core would have run in turn.
void on_own_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> calls;
  for (std::size_t index = 0; index < count; ++index)
    calls.push_back(std::async(std::launch::async, std::cref(work), index));
  for (std::future<void>& call : calls) call.get();
}

}  // namespace

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) {
    work(0);  // not worth starting threads
  } else if (thread_sanitizer) {
    on_own_threads(count, work);
  } else {
    tbb::parallel_for(std::size_t{0}, count, work);
  }
}

}  // namespace confc
