#include "compiler/source/encoding.h"

#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace confc {
namespace {

using namespace std::string_literals;

const std::string accented_text =
    "a\xC3\xA9\xF0\x9F\x9A\x80\n";  // with a character that takes two UTF-16 units
const std::string little_endian = "a\0\xE9\0\x3D\xD8\x80\xDE\n\0"s;
const std::string big_endian = "\0a\0\xE9\xD8\x3D\xDE\x80\0\n"s;

TEST(Encoding, GivesTheSameTextHoweverTheFileIsSavedOrCut) {
  for (const std::string& bytes : {accented_text, "\xEF\xBB\xBF" + accented_text, little_endian, big_endian,
                                   "\xFF\xFE" + little_endian, "\xFE\xFF" + big_endian}) {
    EXPECT_EQ(decode_text(bytes, "f"), accented_text);
    TextDecoder decoder("f");
    std::string text;
    for (const char byte : bytes) text += decoder.decode({&byte, 1}, false).value();
    EXPECT_EQ(text + decoder.decode({}, true).value(), accented_text);
  }
}

TEST(Encoding, LeavesOtherBytesAlone) {
  for (const std::string bytes : {"", "a", "caf\xE9\r\n", "a\xEF\xBB\xBF"})
    EXPECT_EQ(decode_text(bytes, "f"), bytes);
}

TEST(Encoding, RefusesWhatIsNoText) {
  const auto error_for = [](const std::string& bytes) { return to_string(decode_text(bytes, "f").error()); };
  EXPECT_EQ(error_for("\x7F"s + "ELF\2\1\0\0"s), "f: the file is not text: it holds NUL bytes");
  EXPECT_EQ(error_for(std::string(8, '\0')), "f: the file is not text: it holds NUL bytes");
  EXPECT_THAT(error_for("\xFF\xFE" + little_endian + "x"), testing::HasSubstr("damaged"));
  EXPECT_THAT(error_for("\xFF\xFE\x3D\xD8x\0"s), testing::HasSubstr("damaged"));
}

}  // namespace
}  // namespace confc
