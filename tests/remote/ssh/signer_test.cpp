#include "remote/ssh/signer.h"

#include <gmock/gmock.h>

#include "remote/ssh/encoding.h"

namespace confc::remote {
namespace {

std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  return bytes;
}

// The second test vector of RFC 8032, section 7.1.
const std::string rfc_seed = from_hex("4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb");
const std::string rfc_point = from_hex("3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c");
const std::string rfc_public_key = string_field("ssh-ed25519") + string_field(rfc_point);
const std::string rfc_private_part =
    number_field(7) + number_field(7) + rfc_public_key + string_field(rfc_seed + rfc_point);

TEST(Signer, SignsAsTheStandardDoes) {
  const Signer sign = ed25519_signer(rfc_private_part, rfc_public_key);
  ASSERT_TRUE(sign);
  EXPECT_EQ(sign("\x72"), from_hex("92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
                                   "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00"));
}

TEST(Signer, LeavesADamagedKeyOrAnotherOneToTheLibrary) {
  EXPECT_FALSE(ed25519_signer(rfc_private_part, string_field("ssh-ed25519") + string_field(rfc_seed)));
  for (std::size_t size = 0; size < rfc_private_part.size(); ++size)
    EXPECT_FALSE(ed25519_signer(rfc_private_part.substr(0, size), rfc_public_key)) << size;
}

}  // namespace
}  // namespace confc::remote
