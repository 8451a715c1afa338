#include "remote/ssh/loop.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <limits>

#include <pthread.h>
#include <sys/epoll.h>

namespace confc::remote {
namespace {

constexpr std::uint64_t bell_token = std::numeric_limits<std::uint64_t>::max();

}  // namespace

std::thread start_quiet_thread(std::function<void()> body) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  std::thread thread(std::move(body));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

EventLoop::EventLoop(std::function<void(ConnectionId)> on_ready)
    : on_ready_(std::move(on_ready)), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  epoll_event event{.events = EPOLLIN, .data = {.u64 = bell_token}};
  epoll_ctl(epoll_.number(), EPOLL_CTL_ADD, bell_.number(), &event);
  thread_ = start_quiet_thread([this] { run(); });
}

void EventLoop::stop() {
  if (!thread_.joinable()) return;
  post([this] { running_ = false; });
  thread_.join();
}

void EventLoop::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (tasks_.empty()) bell_.ring();
  tasks_.push_back(std::move(task));
}

void EventLoop::wake(ConnectionId connection) {
  post([this, connection] { on_ready_(connection); });
}

void EventLoop::watch(const Descriptor& descriptor, ConnectionId connection, bool also_for_writing) {
  epoll_event event{.events = EPOLLIN | (also_for_writing ? EPOLLOUT : 0U), .data = {.u64 = connection}};
  if (epoll_ctl(epoll_.number(), EPOLL_CTL_MOD, descriptor.number(), &event) != 0) {
    epoll_ctl(epoll_.number(), EPOLL_CTL_ADD, descriptor.number(), &event);
  }
}

void EventLoop::wake_at(SteadyTime time, ConnectionId connection) { timers_.emplace(time, connection); }

int EventLoop::milliseconds_to_next_timer() const {
  if (timers_.empty()) return -1;
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(timers_.top().first - std::chrono::steady_clock::now());
  return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, 60'000));
}

void EventLoop::run_tasks() {
  std::vector<std::function<void()>> tasks;
  {
    const std::lock_guard lock(mutex_);
    bell_.clear();
    tasks.swap(tasks_);
  }
  for (const auto& task : tasks) {
    if (running_) task();
  }
}

void EventLoop::run() {
  std::array<epoll_event, 256> events{};
  while (running_) {
    const int count = epoll_wait(epoll_.number(), events.data(), events.size(), milliseconds_to_next_timer());
    for (int index = 0; index < count; ++index) {
      const std::uint64_t token = events[index].data.u64;
      token == bell_token ? run_tasks() : on_ready_(token);
    }
    const SteadyTime now = std::chrono::steady_clock::now();
    while (!timers_.empty() && timers_.top().first <= now) {
      const ConnectionId connection = timers_.top().second;
      timers_.pop();
      on_ready_(connection);
    }
  }
}

}  // namespace confc::remote
