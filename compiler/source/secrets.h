#pragma once

#include <string>
#include <string_view>

// Diffs and findings end up in pull requests and logs, so what looks like a password is kept out of them.
namespace confc {

inline constexpr std::string_view hidden_value = "(hidden)";

// Whether a name such as StoragePass or api_token says that its value is a secret.
bool names_a_secret(std::string_view name);

// Hides the password of each URL, and what is assigned to a name that stands for a secret.
std::string without_secrets(std::string_view text);

}  // namespace confc
