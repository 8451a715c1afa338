#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "scheduler/queue/outcome.h"

namespace confc::scheduling {

// Writes what Cluster::fold does, in a time that grows with a job's runs of nodes and not with its nodes.
class NodeLists {
 public:
  explicit NodeLists(const Cluster& cluster);

  void append(std::string& text, std::span<const HeldNodes> runs) const;

 private:
  struct Spelling {
    std::string_view stem;  // the name without its number; all of it where no range can hold it
    NodeId range_end = 0;   // the first later node whose number does not follow on
  };

  const Cluster& cluster_;
  std::vector<Spelling> spellings_;
  bool is_by_name_;  // the ids follow the order of the names
};

}  // namespace confc::scheduling
