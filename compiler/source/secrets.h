#pragma once

#include <string>
#include <string_view>

// Diffs and findings end up in pull requests and logs, so what looks like a password is kept out of them.
// Whether a file is shown at all is decided by may_show, in compiler/model/managed_file.h.
namespace confc {

inline constexpr std::string_view hidden_value = "(hidden)";

// Whether a name such as StoragePass or api_token stands for a secret, or is a slip away from a key that
// does.
bool names_a_secret(std::string_view name);

// For values and scripts. Hides what is assigned to the name of a secret, the password of a URL or of a
// command such as `mysql -p...`, and tokens that are known by their form.
std::string without_secrets(std::string_view text);

// For lines of Slurm's files, which may be broken: the name of a secret needs no `=` to hide what follows.
std::string hide_passwords(std::string_view text);

// Whether the text spells a secret out. TOKEN=$(cat /root/token) only says where one is.
bool holds_a_secret(std::string_view text);

}  // namespace confc
