#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

// Host lists at a cost that follows their ranges and not their names. A series is a name and those that come
// from it as its last number counts up without gaining a digit: n08 to n99, or gpu1-ib to gpu9-ib.
namespace confc {

// The name that comes `steps` after `first` in its series, which must be that long.
std::string name_in_series(std::string_view first, std::size_t steps);

// For each of `count` names, the place at which the series that goes on from it ends.
std::vector<std::uint32_t> series_ends(std::size_t count,
                                       const std::function<std::string_view(std::size_t)>& name_at);

// Is given the first name of a series and its length. It says how many of the names it has dealt with, at
// least one, and is then given the rest.
using SeriesVisitor = std::function<std::size_t(const std::string& first, std::size_t count)>;

// Goes through the names in order. It fails as expand_hosts does, and then visits none.
Result<void> visit_hosts(std::string_view list, const SeriesVisitor& visit);

// Folds names that come a series at a time, as fold_hosts would.
class HostFolder {
 public:
  void add(std::string_view first, std::size_t count = 1);
  std::string list() &&;

 private:
  void add_name(std::string_view name);
  void end_range();
  void end_bracket();

  std::string list_;
  bool is_empty_ = true;
  // The bracket that is being filled, and its last range.
  std::string prefix_;
  std::string ranges_;
  std::size_t names_ = 0;
  std::string low_;
  std::string high_;
  std::uint64_t range_size_ = 0;
};

// The same as fold_hosts and fold_host_set of the expanded list.
Result<std::string> refold_hosts(std::string_view list);
Result<std::string> refold_host_set(std::string_view list);

}  // namespace confc
