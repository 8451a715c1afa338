#include "remote/hosts/digest.h"

#include <array>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include "compiler/source/text.h"

namespace confc::remote {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string random_word() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

std::optional<std::vector<std::string>> parse_checksums(std::string_view text, std::size_t paths) {
  constexpr std::size_t digits = std::size_t{2} * SHA256_DIGEST_LENGTH;
  const auto lines = split_fields(text, '\n');
  if (lines.empty() || lines[0].size() != paths) return std::nullopt;
  std::vector<std::string> sums;
  std::size_t next = 1;
  for (const char kind : lines[0]) {
    if (kind != 'f') {
      sums.emplace_back(kind == 'm' ? "" : not_a_file);
      continue;
    }
    if (next == lines.size()) return std::nullopt;
    std::string_view line = lines[next++];
    // sha256sum marks a line in which it has escaped the name.
    if (line.starts_with('\\')) line.remove_prefix(1);
    if (line.find_first_not_of("0123456789abcdef") != digits) return std::nullopt;
    sums.emplace_back(line.substr(0, digits));
  }
  return sums;
}

}  // namespace confc::remote
