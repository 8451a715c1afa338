#include "rollout/observe/access.h"

#include <charconv>
#include <map>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

struct AccessListing {
  std::map<std::string, FileCopy> copies;      // of files and folders, by path
  std::map<std::string, std::string> targets;  // of symlinks
};

// Lines such as "640 root:slurm /etc/slurm/a". A symlink has "link PATH" and then "to TARGET" as well.
AccessListing read_access_listing(std::string_view text) {
  AccessListing listing;
  std::string link;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with("link ")) link = line.substr(5);
    if (line.starts_with("to ")) listing.targets[link] = line.substr(3);
    const std::size_t path = line.find(" /");
    FileCopy copy;
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), copy.mode, 8);
    const auto owner = static_cast<std::size_t>(end - line.data()) + 1;
    if (error != std::errc() || path == std::string_view::npos || path <= owner) continue;
    copy.owner = line.substr(owner, path - owner);
    listing.copies[std::string(line.substr(path + 1))] = copy;
  }
  return listing;
}

// Whoever can use Slurm at all can enter the folder of slurm.conf, so that and those above it do not count.
bool lies_in_private_folder(const AccessListing& listing, const std::string& path,
                            const std::string& config_dir) {
  for (std::string folder = folder_of(path); folder != folder_of(folder); folder = folder_of(folder)) {
    if ((config_dir + "/").starts_with(folder + "/")) break;
    const auto found = listing.copies.find(folder);
    if (found == listing.copies.end() || (found->second.mode & 01U) == 0) return true;
  }
  return false;
}

}  // namespace

Op access_op(const HostFacts& host, const std::set<std::string>& names) {
  Op op{.verb = Verb::access, .may_fail = true};
  for (const std::string& name : names) op.words.push_back(join_path(host.config_dir, name));
  return op;
}

bool note_access(HostFacts& host, const std::string& config_dir, std::string_view answer) {
  const AccessListing listing = read_access_listing(answer);
  const std::string folder = join_path("/", config_dir);
  bool complete = true;
  for (auto& [name, held] : host.files) {
    held.copy.reset();
    if (!held.is_file()) continue;
    const std::string path = join_path(config_dir, name);
    const auto found = listing.copies.find(path);
    if (found == listing.copies.end()) {
      complete = false;
      continue;
    }
    const auto target = listing.targets.find(path);
    held.copy = found->second;
    held.copy->in_private_folder =
        lies_in_private_folder(listing, path, folder) ||
        (target != listing.targets.end() && lies_in_private_folder(listing, target->second, folder));
  }
  return complete;
}

}  // namespace confc::rollout
