#include "cli/memory.h"

#include <new>
#include <system_error>
#include <thread>

#include <gtest/gtest.h>

namespace confc::cli {
namespace {

void on_another_thread(void (*work)()) {
  exit_when_memory_runs_out();
  std::thread(work).join();
}

// A sanitizer's `new` asks no handler, so the test calls it as the library's does.
TEST(OutOfMemory, EndsWithAMessageAndStatusTwoOnAnyThread) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto with_two = testing::ExitedWithCode(2);
  EXPECT_EXIT(on_another_thread([] { std::get_new_handler()(); }), with_two, "confc: error: out of memory");
  EXPECT_EXIT(on_another_thread([] { throw std::bad_alloc(); }), with_two, "out of memory");
  EXPECT_EXIT(on_another_thread([] {
                throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
              }),
              with_two, "a thread cannot be started");
}

}  // namespace
}  // namespace confc::cli
