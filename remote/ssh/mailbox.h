#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include "remote/ssh/descriptor.h"
#include "remote/ssh/transport.h"

namespace confc::remote {

// Carries events from the loops to the thread that uses the transport.
class EventMailbox {
 public:
  explicit EventMailbox(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Blocks while the mailbox is full, so that hosts that flood it cannot exhaust memory.
  void put(TransportEvent event);
  // Returns early, with nothing, when a signal arrives.
  std::vector<TransportEvent> take(std::chrono::milliseconds limit);
  // From now on put() drops its event.
  void close();

 private:
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  bool closed_ = false;
  Bell bell_;
  std::mutex mutex_;
  std::condition_variable emptied_;
  std::vector<TransportEvent> events_;
};

}  // namespace confc::remote
