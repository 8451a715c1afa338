#include "cli/memory.h"

#include <atomic>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>
#include <string_view>
#include <system_error>
#include <thread>

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/command.h"

namespace confc::cli {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

std::terminate_handler usual_termination = nullptr;

[[noreturn]] void exit_once(std::string_view message) {
  static std::atomic_flag is_exiting;
  while (is_exiting.test_and_set()) pause();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(static_cast<int>(Exit::bad_input));
}

[[noreturn]] void exit_without_memory() {
  exit_once("confc: error: out of memory\n  Give it more (see `ulimit -v`), or less input at a time.\n");
}

// A thread's stack is memory too, and TBB has an allocator of its own. Neither asks the handler of `new`.
[[noreturn]] void terminate_or_exit() {
  constexpr std::string_view no_thread =
      "confc: error: out of memory or processes: a thread cannot be started\n  See `ulimit -v` and `ulimit "
      "-u`.\n";
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    exit_without_memory();
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) exit_once(no_thread);
    if (error.code() == std::errc::not_enough_memory) exit_without_memory();
  } catch (const std::exception& error) {
    if (std::string_view(error.what()).starts_with("pthread_create")) exit_once(no_thread);
  } catch (...) {
    usual_termination();
  }
  usual_termination();
  std::abort();
}

// It changes no byte. A page at a time, as other threads cannot grow their memory during a call.
void map_pages(char* first, std::size_t bytes) {
  constexpr int populate_write =
      23;  // MADV_POPULATE_WRITE, which older headers lack and older kernels refuse
  for (std::size_t at = 0; at < bytes; at += huge_page) madvise(first + at, huge_page, populate_write);
}

}  // namespace

void exit_when_memory_runs_out() {
  std::set_new_handler(exit_without_memory);
  usual_termination = std::set_terminate(terminate_or_exit);
}

// glibc has no call for it. So the heap is made to grow by that much, untouched, and to keep it.
void prefer_huge_pages(std::size_t bytes, Mapping mapping) {
  constexpr int usual_mappings = 65536;
  // Under such a limit, even what is never touched would be missed elsewhere.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  if (bytes < 4 * huge_page) return;
  bytes -= bytes % huge_page;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const std::unique_ptr<void, decltype(&std::free)> room(std::aligned_alloc(huge_page, bytes), std::free);
  if (room) madvise(room.get(), bytes, MADV_HUGEPAGE);
  if (room && mapping == Mapping::ahead)
    std::thread(map_pages, static_cast<char*>(room.get()), bytes).detach();
  mallopt(M_MMAP_MAX, usual_mappings);
}

}  // namespace confc::cli
