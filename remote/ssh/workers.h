#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace confc::remote {

// Threads for calls that can only block, such as name lookups. They wait rather than compute, so their
// number has nothing to do with cores. One starts only when all the others are busy.
class BlockingWorkers {
 public:
  explicit BlockingWorkers(std::size_t most) : most_(most) {}
  ~BlockingWorkers() { stop(); }

  // Drops the jobs that have not begun, and waits for the rest.
  void stop();

  // Calls `done` on a worker's thread once the future is ready.
  template <typename Job>
  auto run(Job job, std::function<void()> done) {
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
    auto result = task->get_future();
    add([task, done = std::move(done)] {
      (*task)();
      done();
    });
    return result;
  }

 private:
  void add(std::function<void()> job);
  void work();

  std::size_t most_;
  std::size_t idle_ = 0;
  bool stopped_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::thread> threads_;
};

template <typename T>
bool is_ready(const std::future<T>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace confc::remote
