#include "compiler/spec/emit/numbered_names.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"

namespace confc::spec {

NumberedNames::NumberedNames(std::vector<std::string> names)
    : names_(distinct_hosts(std::move(names))),
      series_ends_(
          series_ends(names_.size(), [this](std::size_t id) -> std::string_view { return names_[id]; })) {
  ids_.reserve(names_.size());
  for (NodeId id = 0; id < names_.size(); ++id) ids_.emplace(names_[id], id);
}

std::optional<NodeId> NumberedNames::find(const std::string& name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<NodeRange> NumberedNames::ranges_of(std::span<const std::string> names) const {
  std::vector<NodeRange> ranges;
  for (const std::string& name : names) {
    const NodeId id = ids_.at(name);
    if (ranges.empty() || ranges.back().end != id) ranges.push_back({id, id});
    ++ranges.back().end;
  }
  return ranges;
}

std::vector<std::string> NumberedNames::names_of(std::span<const NodeRange> ranges) const {
  std::vector<std::string> names;
  for (const auto& [first, end] : ranges)
    names.insert(names.end(), names_.begin() + first, names_.begin() + end);
  return names;
}

std::string NumberedNames::fold(std::span<const NodeRange> ranges) const {
  HostFolder folder;
  for (const auto& [first, end] : ranges) {
    for (NodeId id = first; id < end; id = series_ends_[id])
      folder.add(names_[id], std::min(series_ends_[id], end) - id);
  }
  return std::move(folder).list();
}

void FirstMentions::add(NodeRange range) {
  NodeRange joined = range;
  auto seen = first_by_end_.lower_bound(range.first);
  for (; seen != first_by_end_.end() && seen->second <= range.end; seen = first_by_end_.erase(seen)) {
    const auto [end, first] = *seen;
    if (range.first < first) ranges_.push_back({range.first, first});
    range.first = end;
    joined = {std::min(joined.first, first), std::max(joined.end, end)};
  }
  if (range.first < range.end) ranges_.push_back(range);
  first_by_end_.emplace_hint(seen, joined.end, joined.first);
}

}  // namespace confc::spec
