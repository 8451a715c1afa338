#include "cli/git/operands.h"

#include <functional>
#include <map>
#include <memory>
#include <utility>

namespace confc::cli {
namespace {

// It changes only before a command runs, so the command's threads may read it.
auto& opened_revisions() {
  static std::map<std::string, std::unique_ptr<Revision>, std::less<>> by_name;
  return by_name;
}

Result<void> open_revision(std::string& word, const FileSystem& around) {
  const std::string name(revision_in(word));
  if (name.empty()) return {};
  if (around.type(word) != FileType::missing) return {};
  if (!opened_revisions().contains(name)) {
    auto revision = Revision::open(name, around);
    if (!revision) return fail(in_file(revision.error(), word));
    opened_revisions()[name] = std::move(*revision);
  }
  word = opened_revisions()[name]->spell(word);
  return {};
}

}  // namespace

Result<void> open_revisions(Arguments& arguments, const FileSystem& around) {
  opened_revisions().clear();
  // What git hands to a diff driver are the names of files, some of which exist no longer.
  if (arguments.has("GIT")) return {};
  for (const char* name : {"CONFIG", "OLD", "NEW", "PATH", "SPEC", "SOURCE", "RUN", "--against", "--jobs"}) {
    const auto given = arguments.given.find(name);
    if (given == arguments.given.end()) continue;
    for (std::string& word : given->second) {
      if (auto opened = open_revision(word, around); !opened) return opened;
    }
  }
  return {};
}

const Revision* revision_of(const std::string& path) {
  const auto found = opened_revisions().find(revision_in(path));
  return found == opened_revisions().end() ? nullptr : found->second.get();
}

}  // namespace confc::cli
