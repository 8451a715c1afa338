#include "compiler/workspace/git_ignore.h"

#include <span>
#include <string_view>
#include <vector>

#include "compiler/source/glob.h"
#include "compiler/source/text.h"
#include "compiler/workspace/project.h"

namespace confc::workspace {
namespace {

using PathParts = std::span<const std::string_view>;

bool parts_match(PathParts pattern, PathParts path) {
  if (pattern.empty() || path.empty()) return pattern.empty() && path.empty();
  if (pattern.front() == "**")
    return pattern.size() == 1 || parts_match(pattern.subspan(1), path) ||
           parts_match(pattern, path.subspan(1));
  return glob_matches(std::string(pattern.front()), std::string(path.front())) &&
         parts_match(pattern.subspan(1), path.subspan(1));
}

// The last line that matches decides. `path` is relative to the folder of the list.
void apply_ignore_list(std::string_view list, PathParts path, bool is_folder, bool& ignored) {
  for (std::string_view line : split(list, "\r\n")) {
    line = trim(line);
    const bool negated = line.starts_with('!');
    if (negated) line.remove_prefix(1);
    if (line.empty() || line.starts_with('#') || (line.ends_with('/') && !is_folder)) continue;
    const std::vector<std::string_view> pattern = split(line, "/");
    const bool anchored = line.starts_with('/') || pattern.size() > 1;
    if (parts_match(pattern, anchored ? path : path.last(1))) ignored = !negated;
  }
}

}  // namespace

bool git_would_add(const FileSystem& files, const std::string& path) {
  const std::string folder = files.real_path(folder_of(path));
  const std::string top = files.real_path(folders_above(files, folder).back());
  if (files.type(join_path(top, ".git")) == FileType::missing) return false;
  const std::string below = join_path(folder, file_name_of(path)).substr(top.size());
  const std::vector<std::string_view> parts = split(below, "/");
  const std::string excluded = files.read(join_path(top, ".git/info/exclude")).value_or("");
  std::vector<std::string> lists;
  std::string at = top;
  for (std::size_t depth = 1; depth <= parts.size(); ++depth) {
    lists.push_back(files.read(join_path(at, ".gitignore")).value_or(""));
    const PathParts so_far = PathParts(parts).first(depth);
    bool ignored = false;
    apply_ignore_list(excluded, so_far, depth < parts.size(), ignored);
    for (std::size_t i = 0; i < depth; ++i)
      apply_ignore_list(lists[i], so_far.subspan(i), depth < parts.size(), ignored);
    if (ignored) return false;
    at = join_path(at, parts[depth - 1]);
  }
  return true;
}

}  // namespace confc::workspace
