#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/result.h"

// The database passwords in Slurm's files: StoragePass, JobCompPass and their like. A repository holds a
// placeholder in their place, and a rollout puts in what the host's own copy has.
namespace confc {

inline constexpr std::string_view password_on_host = "(on-host)";

// Stands for a whole script that holds a secret.
inline constexpr std::string_view file_on_host =
    "# (on-host) This file holds a secret. A rollout takes the controller's copy in its place.\n";

// With the placeholder for each password, in comments too. Nothing else changes.
std::string leave_passwords_on_host(std::string_view text);

bool has_password_placeholder(std::string_view text);

// With each placeholder replaced by what `hosts_copy` has for that key. Fails for a key that it does not set.
Result<std::string> with_passwords_from(std::string_view text, std::string_view hosts_copy);

// The last value that a line outside comments gives the key, as it is written.
std::optional<std::string_view> password_in(std::string_view text, std::string_view key);

}  // namespace confc
