#include "remote/ssh/known_hosts.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "remote/ssh/encoding.h"
#include "remote/ssh/pattern.h"

namespace confc::remote {

bool KnownHosts::Entry::covers(std::string_view name) const {
  if (hash.empty()) return matches_patterns(patterns, name);
  std::array<char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  HMAC(EVP_sha1(), salt.data(), static_cast<int>(salt.size()),
       reinterpret_cast<const unsigned char*>(name.data()), name.size(),
       reinterpret_cast<unsigned char*>(digest.data()), &size);
  return hash == std::string_view(digest.data(), size);
}

void KnownHosts::add(std::string_view text) {
  const std::string decoded = decode_text(text, {}).value_or(std::string(text));
  for (const std::string_view line : split(decoded, "\n")) add_line(line);
}

void KnownHosts::add_line(std::string_view line) {
  std::vector<std::string_view> words = split(line, " \t\r");
  if (words.empty() || words[0].starts_with('#')) return;
  std::string_view marker;
  if (words[0].starts_with('@')) {
    marker = words[0];
    words.erase(words.begin());
  }
  if (words.size() < 3) return;
  Entry entry{.key = from_base64(words[2]).value_or("")};
  if (key_type(entry.key) != words[1]) return;

  if (words[0].starts_with('|')) {
    const auto parts = split(words[0], "|");
    if (parts.size() != 3 || parts[0] != "1") return;
    entry.salt = from_base64(parts[1]).value_or("");
    entry.hash = from_base64(parts[2]).value_or("");
    if (entry.salt.empty() || entry.hash.empty()) return;
  } else {
    for (const std::string_view pattern : split(words[0])) entry.patterns.push_back(to_lower(pattern));
  }

  if (marker == "@revoked") {
    revoked_.push_back(std::move(entry));
  } else if (marker == "@cert-authority") {
    authorities_.push_back(std::move(entry));
  } else if (!marker.empty()) {
    return;
  } else if (words[0].find_first_of("|*?!") != std::string_view::npos) {
    searched_.push_back(std::move(entry));
  } else {
    for (const std::string& name : entry.patterns) keys_by_name_[name].push_back(entry.key);
  }
}

template <typename Wanted>
bool KnownHosts::lists_key(std::string_view name, Wanted wanted) const {
  const auto named = keys_by_name_.find(std::string(name));
  if (named != keys_by_name_.end() && std::ranges::any_of(named->second, wanted)) return true;
  // Hashed names cannot be indexed. Hosts are mostly listed in the order in which they are visited, so a
  // search outwards from the last hit keeps a large fleet from costing hosts times lines.
  const std::size_t size = searched_.size();
  const std::size_t centre = last_found_;
  for (std::size_t step = 0; step < size; ++step) {
    const std::size_t index = (step % 2 == 0 ? centre + step / 2 : centre + size - (step + 1) / 2) % size;
    if (wanted(searched_[index].key) && searched_[index].covers(name)) {
      last_found_ = index;
      return true;
    }
  }
  return false;
}

KnownHosts::Verdict KnownHosts::check(std::string_view name, std::string_view key) const {
  if (revokes(name, key)) return Verdict::revoked;
  if (lists_key(name, [&](std::string_view listed) { return listed == key; })) return Verdict::trusted;
  if (lists(name, key_type(key))) return Verdict::changed;
  return lists(name) ? Verdict::other_type : Verdict::unknown;
}

bool KnownHosts::revokes(std::string_view name, std::string_view key) const {
  return std::ranges::any_of(revoked_,
                             [&](const Entry& entry) { return entry.key == key && entry.covers(name); });
}

bool KnownHosts::lists(std::string_view name, std::string_view type) const {
  return lists_key(name, [&](std::string_view listed) { return type.empty() || key_type(listed) == type; });
}

bool KnownHosts::has_authority(std::string_view name) const {
  return std::ranges::any_of(authorities_, [&](const Entry& entry) { return entry.covers(name); });
}

std::string known_hosts_name(std::string_view host, int port) {
  return port == 22 ? to_lower(host) : fmt::format("[{}]:{}", to_lower(host), port);
}

std::string describe(KnownHosts::Verdict verdict) {
  switch (verdict) {
    case KnownHosts::Verdict::trusted:
      return "the host key is in known_hosts";
    case KnownHosts::Verdict::revoked:
      return "the host key is marked as revoked in known_hosts. Give the host a new key";
    case KnownHosts::Verdict::changed:
    case KnownHosts::Verdict::other_type:
      return "the host key has changed: known_hosts lists another. Find out why before you replace it with "
             "`ssh-keygen -R HOST` and `ssh HOST`";
    case KnownHosts::Verdict::unknown:
      break;
  }
  return "the host key is not in known_hosts. Check it and add it, with `ssh HOST` or `ssh-keyscan`";
}

}  // namespace confc::remote
