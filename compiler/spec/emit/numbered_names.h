#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/model/node_ranges.h"

namespace confc::spec {

// Host names numbered in Slurm's order, so that a list of thousands is a few ranges.
class NumberedNames {
 public:
  NumberedNames() = default;
  explicit NumberedNames(std::vector<std::string> names);

  std::optional<NodeId> find(const std::string& name) const;
  // The length of the series that begins with this name, as in compiler/hostlist/series.h.
  std::size_t series_from(NodeId id) const { return series_ends_[id] - id; }

  // These three keep the order. Each name must be a numbered one.
  std::vector<NodeRange> ranges_of(std::span<const std::string> names) const;
  std::vector<std::string> names_of(std::span<const NodeRange> ranges) const;
  std::string fold(std::span<const NodeRange> ranges) const;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, NodeId> ids_;
  std::vector<NodeId> series_ends_;
};

// Ranges in the order in which they come, less the nodes that have come before.
class FirstMentions {
 public:
  void add(NodeRange range);
  const std::vector<NodeRange>& ranges() const { return ranges_; }

 private:
  std::vector<NodeRange> ranges_;
  std::map<NodeId, NodeId> first_by_end_;  // the same nodes, with neighbours joined
};

}  // namespace confc::spec
