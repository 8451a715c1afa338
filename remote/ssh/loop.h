#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>
#include <vector>

#include "remote/ssh/descriptor.h"
#include "remote/ssh/transport.h"

namespace confc::remote {

using SteadyTime = std::chrono::steady_clock::time_point;

// A thread that takes no signals, so that Ctrl-C reaches the one that runs the rollout.
std::thread start_quiet_thread(std::function<void()> body);

// A thread that waits for descriptors and timers on behalf of many connections. It only says which
// connection to look at, and may say so needlessly.
class EventLoop {
 public:
  explicit EventLoop(std::function<void(ConnectionId)> on_ready);
  ~EventLoop() { stop(); }

  // Runs the tasks that were posted so far, and no others.
  void stop();

  // For any thread.
  void post(std::function<void()> task);
  void wake(ConnectionId connection);

  // For the loop's own thread. Closing a descriptor ends its watch.
  void watch(const Descriptor& descriptor, ConnectionId connection, bool also_for_writing);
  void wake_at(SteadyTime time, ConnectionId connection);

 private:
  using Timer = std::pair<SteadyTime, ConnectionId>;

  void run();
  void run_tasks();
  int milliseconds_to_next_timer() const;

  std::function<void(ConnectionId)> on_ready_;
  Descriptor epoll_;
  Bell bell_;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
  bool running_ = true;
  std::mutex mutex_;
  std::vector<std::function<void()>> tasks_;
  std::thread thread_;
};

}  // namespace confc::remote
