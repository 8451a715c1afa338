#pragma once

#include <string>
#include <vector>

#include "compiler/schema/release.h"

// Which releases can take over the saved state, the database and the running jobs of which.
namespace confc {

// The oldest release that `release` can take over from, among those that confc knows.
Release oldest_predecessor(Release release);

// The fewest releases to install in turn, ending with `to`. Empty unless `to` is the later one.
std::vector<Release> upgrade_path(Release from, Release to);

// Whether installing `to` over `from` keeps the jobs and the accounts.
bool can_take_over(Release from, Release to);

// What an administrator must do where `to` cannot take over, in sentences.
std::string describe_upgrade(Release from, Release to);

}  // namespace confc
