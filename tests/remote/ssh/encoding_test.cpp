#include "remote/ssh/encoding.h"

#include <gtest/gtest.h>

namespace confc::remote {

TEST(SshEncoding, Base64KeepsTheLength) {
  EXPECT_EQ(to_base64("fooba"), "Zm9vYmE=");
  for (const std::string& bytes :
       {std::string(), std::string(1, '\0'), std::string("ab"), std::string("\xff\0\0", 3)}) {
    EXPECT_EQ(from_base64(to_base64(bytes)), bytes);
  }
  for (const char* text : {"Zm9", "Zm=v", "====", "Zm9!", "    "})
    EXPECT_EQ(from_base64(text), std::nullopt) << text;
}

TEST(SshEncoding, AFieldCannotReachPastTheEnd) {
  const std::string bytes = string_field("ab") + number_field(0xffffffff) + "cdefg";
  FieldReader reader(bytes);
  EXPECT_EQ(reader.string(), "ab");
  EXPECT_TRUE(reader.ok());
  EXPECT_EQ(reader.string(), "");
  EXPECT_EQ(reader.number(), 0U);
  EXPECT_FALSE(reader.ok());
}

}  // namespace confc::remote
