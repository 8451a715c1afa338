#pragma once

#include <string>
#include <string_view>

namespace confc::lint {

// Whether a word is the key of a password, or a slip away from one.
bool names_a_password(std::string_view word);

// Hides what without_secrets does, and the rest of the line after a word that looks like a password's key.
// It goes by the text alone, so that a misspelt key or a broken line leaks nothing either.
std::string hide_passwords(std::string_view text);

}  // namespace confc::lint
