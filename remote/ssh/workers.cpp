#include "remote/ssh/workers.h"

#include "remote/ssh/loop.h"

namespace confc::remote {

void BlockingWorkers::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void BlockingWorkers::add(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  if (!stopped_ && jobs_.size() > idle_ && threads_.size() < most_) {
    threads_.push_back(start_quiet_thread([this] { work(); }));
  }
  changed_.notify_one();
}

void BlockingWorkers::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    changed_.wait(lock, [this] { return stopped_ || !jobs_.empty(); });
    --idle_;
    if (stopped_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace confc::remote
