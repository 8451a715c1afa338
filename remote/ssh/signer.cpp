#include "remote/ssh/signer.h"

#include <memory>

#include <openssl/evp.h>

#include "remote/ssh/encoding.h"

namespace confc::remote {
namespace {

constexpr std::size_t ed25519_key_bytes = 32;
constexpr std::string_view ed25519_type = "ssh-ed25519";

const unsigned char* octets(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* writable_octets(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

std::string public_key_of(const EVP_PKEY* key) {
  std::string point(ed25519_key_bytes, '\0');
  std::size_t size = point.size();
  if (EVP_PKEY_get_raw_public_key(key, writable_octets(point), &size) != 1) return {};
  return string_field(ed25519_type) + string_field(point);
}

std::optional<std::string> sign_with(EVP_PKEY* key, std::string_view request) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(2 * ed25519_key_bytes, '\0');
  std::size_t size = signature.size();
  if (!context || EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key) != 1 ||
      EVP_DigestSign(context.get(), writable_octets(signature), &size, octets(request), request.size()) !=
          1) {
    return std::nullopt;
  }
  return signature;
}

}  // namespace

Signer ed25519_signer(std::string_view private_part, std::string_view public_key) {
  FieldReader reader(private_part);
  reader.bytes(8);  // two numbers that show whether a passphrase was right
  const bool is_ed25519 = reader.string() == ed25519_type;
  reader.string();  // the public key again
  const std::string_view seed = reader.string().substr(0, ed25519_key_bytes);
  if (!is_ed25519 || !reader.ok()) return nullptr;
  const std::shared_ptr<EVP_PKEY> key(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, octets(seed), seed.size()), EVP_PKEY_free);
  if (!key || public_key_of(key.get()) != public_key) return nullptr;
  return [key](std::string_view request) { return sign_with(key.get(), request); };
}

}  // namespace confc::remote
