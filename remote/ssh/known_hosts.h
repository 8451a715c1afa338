#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace confc::remote {

// The host keys of known_hosts files, in the format of sshd(8). libssh2's own reader is not used: it takes a
// revoked key for a match, knows no wildcards and stops at the first malformed line.
// Once the files are added, any thread may ask.
class KnownHosts {
 public:
  enum class Verdict {
    trusted,
    revoked,
    changed,     // another key of the same type is listed
    other_type,  // only keys of other types are listed
    unknown,
  };

  // Malformed lines are skipped, as ssh skips them.
  void add(std::string_view text);

  Verdict check(std::string_view name, std::string_view key) const;
  bool revokes(std::string_view name, std::string_view key) const;
  // With an empty `type`, whether a key of any type is listed.
  bool lists(std::string_view name, std::string_view type = {}) const;
  // Whether a @cert-authority line covers the host.
  bool has_authority(std::string_view name) const;

 private:
  struct Entry {
    std::vector<std::string> patterns;
    std::string salt;  // with `hash`, in place of patterns
    std::string hash;
    std::string key;

    bool covers(std::string_view name) const;
  };

  void add_line(std::string_view line);
  template <typename Wanted>
  bool lists_key(std::string_view name, Wanted wanted) const;

  std::unordered_map<std::string, std::vector<std::string>> keys_by_name_;
  std::vector<Entry> searched_;  // hashed names and wildcards
  std::vector<Entry> revoked_;
  std::vector<Entry> authorities_;
  mutable std::atomic<std::size_t> last_found_ = 0;
};

// How known_hosts names a host: "n1", or "[n1]:2222".
std::string known_hosts_name(std::string_view host, int port);

// Why a host key is not accepted, and what to do.
std::string describe(KnownHosts::Verdict verdict);

}  // namespace confc::remote
