#include "rollout/journal/run.h"

#include <gmock/gmock.h>

namespace confc::rollout {
namespace {

using testing::HasSubstr;

TEST(Journal, AnEntryIsOneLineThatReadsBack) {
  const rollout::Run run{.id = "20270115080000",
                         .who = "two\nlines",
                         .status = rollout::Run::Status::needs_person,
                         .options = {.fleet = {.sudo = true, .keep_backups = 3}, .nodes = "n[1-3]"},
                         .unsettled = {"n1", "n2"},
                         .daemons = {{"slurmd", {"n1"}}},
                         .partition_states = {{"main", "DOWN"}}};
  const std::string text = encode_run(run);
  EXPECT_EQ(text.find('\n'), text.size() - 1);
  EXPECT_THAT(text, HasSubstr(R"("version":2)"));
  EXPECT_EQ(decode_run(text)->unsettled, run.unsettled);
  EXPECT_EQ(encode_run(*decode_run(text)), text);
}

TEST(Journal, KeepsEveryByteOfAFile) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const auto files = decode_run_files(encode_run_files({.before = {{"caf\xe9", bytes, 0750}}}));
  EXPECT_THAT(files->before.at(0), testing::FieldsAre("caf\xe9", bytes, 0750, testing::_, testing::_));
}

TEST(Journal, RefusesANumberThatItWouldHaveToCast) {
  const std::string text = encode_run({.id = "20270115080000", .options = {.fleet = {.keep_backups = 3}}});
  for (const std::string key : {"version", "seconds", "timeout", "drain_timeout", "keep_backups"}) {
    for (const std::string number : {"-1", "1.5", "8888888888888888886400", "true"}) {
      std::string damaged = text;
      const std::size_t at = text.find('"' + key + "\":") + key.size() + 3;
      damaged.replace(at, text.find_first_of(",}", at) - at, number);
      const auto run = decode_run(damaged);
      ASSERT_FALSE(run) << key << " " << number;
      EXPECT_THAT(run.error().cause, HasSubstr("is not a whole number"));
    }
  }
}

TEST(Journal, RefusesWhatItCannotRead) {
  EXPECT_THAT(decode_run(R"({"format":"confc journal entry","version":9})").error().cause,
              HasSubstr("version 9"));
  for (const std::string& text :
       {std::string(), std::string("[]"), std::string(100'000, '['), encode_run({.id = "../x"}),
        encode_run_files({}), std::string(R"({"format":"confc journal entry","version":1})")}) {
    EXPECT_FALSE(decode_run(text)) << text.substr(0, 80);
  }
}

TEST(Journal, ARunsNameAlwaysFollowsTheLast) {
  EXPECT_EQ(next_run_id(1'800'000'000, "20200101000000"), "20270115080000");
  EXPECT_EQ(next_run_id(1'800'000'000, "20271231235959"), "20280101000000");
}

}  // namespace
}  // namespace confc::rollout
