#include "cli/git/revision.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>

#include "cli/process.h"
#include "compiler/model/managed_file.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

constexpr unsigned submodule_mode = 0160000;
constexpr int most_links = 40;  // as on Linux

Result<std::string> ask_git(std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "--no-optional-locks", "-c", "core.fsmonitor=false"});
  return output_of(std::move(words));
}

Result<std::string> object_named(const std::string& name) {
  return ask_git({"rev-parse", "--verify", "--quiet", name}).map([](const std::string& line) {
    return std::string(trim(line));
  });
}

bool starts_from_here(std::string_view path) {
  const std::string_view first = path.substr(0, path.find('/'));
  return first == "." || first == "..";
}

std::string with_slash(const std::string& folder) { return folder.ends_with('/') ? folder : folder + "/"; }

}  // namespace

std::string_view revision_in(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('/') || word.starts_with('.')) return {};
  int braces = 0;  // as in main@{10:30}
  for (std::size_t at = 0; at < word.size(); ++at) {
    braces += static_cast<int>(word[at] == '{') - static_cast<int>(word[at] == '}');
    if (word[at] == ':' && braces == 0) return word.substr(0, at);
  }
  return {};
}

Result<std::unique_ptr<Revision>> Revision::open(std::string_view name, const FileSystem& around) {
  const auto way_up = ask_git({"rev-parse", "--show-cdup"});
  if (!way_up) return fail("no such file or folder, nor a revision, since " + way_up.error().cause);
  const auto object = object_named(std::string(name));
  if (!object) {
    return fail({.cause = fmt::format("no such file or folder, and git knows no revision `{}`", name),
                 .remedy = "A shallow clone has other branches only after `git fetch`, as origin/NAME."});
  }
  const auto listing = ask_git({"ls-tree", "-r", "-t", "-z", "--full-tree", *object});
  if (!listing) return fail(listing.error());

  auto revision = std::make_unique<Revision>(around);
  revision->name_ = name;
  revision->object_ = *object;
  revision->way_to_top_ = join_path(".", trim(*way_up));
  revision->top_ = around.real_path(revision->way_to_top_);
  // .git marks the top, above which no .confc.yaml is looked for.
  for (const char* folder : {".", ".git"}) revision->entries_[join_path(revision->top_, folder)] = {S_IFDIR};
  for (const std::string_view line : split(*listing, {"\0", 1})) {
    const std::size_t tab = line.find('\t');
    const auto fields = split(line.substr(0, tab), " ");  // mode, kind, object
    revision->entries_[join_path(revision->top_, line.substr(tab + 1))] = {
        static_cast<unsigned>(std::strtoul(std::string(fields.front()).c_str(), nullptr, 8)),
        std::string(fields.back())};
  }
  return revision;
}

std::string Revision::spell(const std::string& path) const {
  const std::string_view inner = std::string_view(path).substr(name_.size() + 1);
  const auto parts = split(inner, "/");
  if (starts_from_here(inner) || parts.size() > 1 || (!parts.empty() && type(path) == FileType::folder))
    return path;
  return join_path(name_ + ":" + way_to_top_, parts.empty() ? "." : parts.front());
}

std::string Revision::commit() const { return object_named(object_ + "^{commit}").value_or(""); }

Revision::Place Revision::find(const std::string& path) const {
  const std::string inner = path.substr(name_.size() + 1);
  std::deque<std::string> ahead;
  const auto put_ahead = [&](std::string_view names) {
    const auto parts = split(names, "/");
    ahead.insert(ahead.begin(), parts.begin(), parts.end());
  };
  put_ahead(inner);
  std::string at = starts_from_here(inner) ? around_.real_path(".") : top_;
  for (int links = 0; !ahead.empty() && links <= most_links;) {
    std::string next = join_path(at, ahead.front());
    ahead.pop_front();
    const auto entry = entries_.find(next);
    if (entry == entries_.end() || !S_ISLNK(entry->second.mode)) {
      at = std::move(next);
      continue;
    }
    ++links;
    const std::string target = bytes_of(next, entry->second).value_or("");
    if (target.empty() || links > most_links) return {.absolute = next, .is_inside = true};
    if (target.starts_with('/')) at = "/";
    put_ahead(target);
  }
  const auto entry = entries_.find(at);
  return {at, with_slash(at).starts_with(with_slash(top_)),
          entry == entries_.end() ? nullptr : &entry->second};
}

Result<std::string> Revision::bytes_of(const std::string& absolute, const Entry& entry) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, fresh] = read_.try_emplace(absolute);
  if (!fresh) return known->second;
  // With the filters of a checkout, so that line ends and encrypted files compare with the working tree's.
  known->second = S_ISLNK(entry.mode)
                      ? ask_git({"cat-file", "blob", entry.object})
                      : ask_git({"-C", top_, "cat-file", "--filters",
                                 "--path=" + absolute.substr(with_slash(top_).size()), entry.object});
  return known->second;
}

FileType Revision::type(const std::string& path) const {
  const Place place = find(path);
  if (!place.is_inside) return around_.type(place.absolute);
  if (place.entry == nullptr) return FileType::missing;
  return S_ISREG(place.entry->mode)   ? FileType::regular
         : S_ISDIR(place.entry->mode) ? FileType::folder
                                      : FileType::other;
}

Result<std::string> Revision::read(const std::string& path) const {
  const Place place = find(path);
  if (!place.is_inside) return around_.read(place.absolute);
  for (std::string above = place.absolute; above != top_; above = folder_of(above)) {
    if (const auto entry = entries_.find(above);
        entry != entries_.end() && entry->second.mode == submodule_mode)
      return fail({.cause = "it belongs to a submodule, whose files a revision does not hold", .file = path});
  }
  if (place.entry == nullptr) return fail({.cause = "no such file in that revision", .file = path});
  if (!S_ISREG(place.entry->mode)) return fail({.cause = "a folder, not a file", .file = path});
  return bytes_of(place.absolute, *place.entry).map_error([&](Error error) {
    return in_file(std::move(error), path);
  });
}

std::vector<std::string> Revision::list(const std::string& folder) const {
  const Place place = find(folder);
  if (!place.is_inside) return around_.list(place.absolute);
  const std::string prefix = with_slash(place.absolute);
  std::vector<std::string> names;
  for (auto at = entries_.upper_bound(prefix); at != entries_.end() && at->first.starts_with(prefix); ++at) {
    if (at->first.find('/', prefix.size()) == std::string::npos) names.push_back(file_name_of(at->first));
  }
  return names;
}

// git keeps only the execute bit. The rest is that of the working tree, so a private file stays private.
std::optional<unsigned> Revision::mode(const std::string& path) const {
  const Place place = find(path);
  const std::optional<unsigned> present = around_.mode(place.absolute);
  if (!place.is_inside) return present;
  if (place.entry == nullptr) return std::nullopt;
  if (!S_ISREG(place.entry->mode)) return present.value_or(0755);
  return with_execute_bit(present.value_or(0644), is_executable(place.entry->mode));
}

std::string Revision::real_path(const std::string& path) const {
  const Place place = find(path);
  if (!place.is_inside) return around_.real_path(place.absolute);
  return join_path(name_ + ":" + way_to_top_, "./" + place.absolute.substr(top_.size()));
}

}  // namespace confc::cli
