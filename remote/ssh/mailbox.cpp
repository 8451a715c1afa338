#include "remote/ssh/mailbox.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include <poll.h>

namespace confc::remote {

void EventMailbox::put(TransportEvent event) {
  std::unique_lock lock(mutex_);
  emptied_.wait(lock, [this] { return closed_ || bytes_ < most_bytes_; });
  if (closed_) return;
  if (events_.empty()) bell_.ring();
  bytes_ += sizeof event + event.text.size();
  events_.push_back(std::move(event));
}

std::vector<TransportEvent> EventMailbox::take(std::chrono::milliseconds limit) {
  pollfd bell{.fd = bell_.number(), .events = POLLIN};
  poll(&bell, 1,
       static_cast<int>(std::clamp<std::int64_t>(limit.count(), 0, std::numeric_limits<int>::max())));
  const std::lock_guard lock(mutex_);
  bell_.clear();
  bytes_ = 0;
  emptied_.notify_all();
  return std::exchange(events_, {});
}

void EventMailbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  emptied_.notify_all();
}

}  // namespace confc::remote
