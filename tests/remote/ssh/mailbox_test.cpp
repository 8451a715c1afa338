#include "remote/ssh/mailbox.h"

#include <thread>

#include <gtest/gtest.h>

namespace confc::remote {

TEST(EventMailbox, HoldsBackASenderAndLosesNothing) {
  EventMailbox mailbox(1000);
  std::thread sender([&] {
    for (int number = 0; number < 50; ++number)
      mailbox.put({.text = std::string(600, 'x'), .status = number});
  });
  for (int next = 0; next < 50;) {
    const auto events = mailbox.take(std::chrono::minutes(1));
    EXPECT_LE(events.size(), 2U);
    for (const TransportEvent& event : events) EXPECT_EQ(event.status, next++);
  }
  sender.join();
  EXPECT_TRUE(mailbox.take(std::chrono::milliseconds(-5)).empty());
}

TEST(EventMailbox, ClosingFreesASenderThatWaits) {
  EventMailbox mailbox(1);
  mailbox.put({});
  std::thread sender([&] { mailbox.put({}); });
  mailbox.close();
  sender.join();
  EXPECT_EQ(mailbox.take({}).size(), 1U);
}

}  // namespace confc::remote
