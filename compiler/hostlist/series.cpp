#include "compiler/hostlist/series.h"

#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

bool is_next_in_series(std::string_view name, std::string_view next) {
  if (name.size() != next.size()) return false;
  std::size_t at = name.size();
  for (; at > 0 && !is_digit(name[at - 1]); --at) {
    if (name[at - 1] != next[at - 1]) return false;
  }
  while (at > 0 && name[at - 1] == '9' && next[at - 1] == '0') --at;
  if (at == 0) return false;
  --at;
  if (!is_digit(name[at]) || name[at] == '9' || next[at] != name[at] + 1) return false;
  return name.substr(0, at) == next.substr(0, at);
}

}  // namespace

std::string name_in_series(std::string_view first, std::size_t steps) {
  std::string name(first);
  if (steps == 0) return name;
  for (std::size_t at = name.find_last_of("0123456789"); steps > 0; --at) {
    steps += static_cast<std::size_t>(name[at] - '0');
    name[at] = static_cast<char>('0' + steps % 10);
    steps /= 10;
  }
  return name;
}

std::vector<std::uint32_t> series_ends(std::size_t count,
                                       const std::function<std::string_view(std::size_t)>& name_at) {
  std::vector<std::uint32_t> ends(count);
  for (std::size_t next = count; next > 0; --next) {
    const bool goes_on = next < count && is_next_in_series(name_at(next - 1), name_at(next));
    ends[next - 1] = goes_on ? ends[next] : static_cast<std::uint32_t>(next);
  }
  return ends;
}

Result<std::string> refold_hosts(std::string_view list) {
  HostFolder folder;
  const auto add = [&](const std::string& first, std::size_t count) {
    folder.add(first, count);
    return count;
  };
  return visit_hosts(list, add).map([&] { return std::move(folder).list(); });
}

Result<std::string> refold_host_set(std::string_view list) {
  HostFolder folder;
  std::string last;
  bool ascends = true;
  const auto visited = visit_hosts(list, [&](const std::string& first, std::size_t count) {
    ascends = ascends && host_less(last, first);
    folder.add(first, count);
    last = name_in_series(first, count - 1);
    return count;
  });
  if (!visited) return fail(visited.error());
  return ascends ? std::move(folder).list() : fold_host_set(*expand_hosts(list));
}

}  // namespace confc
