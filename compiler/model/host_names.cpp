#include "compiler/model/host_names.h"

#include <tuple>
#include <utility>

#include "compiler/hostlist/hostlist.h"

namespace confc {

std::string host_list_as_read(std::string_view list, Release release) {
  std::string text(list);
  if (release > Release::v22_05) return text;
  const std::size_t open = text.rfind('[');
  if (open != std::string::npos && text.find(']', open) == std::string::npos) {
    text.replace(open, text.find(',', open) - open, "]");
  }
  return text;
}

std::vector<std::string> host_names(std::string_view list, Release release) {
  if (list.empty()) return {};
  auto names = expand_hosts(host_list_as_read(list, release));
  return names ? std::move(*names) : std::vector<std::string>{};
}

void visit_host_names(std::string_view list, Release release, const SeriesVisitor& visit) {
  if (!list.empty()) std::ignore = visit_hosts(host_list_as_read(list, release), visit);
}

const Record* record_past_host_limit(const Section& section) {
  std::size_t total = 0;
  for (const Record& record : section.records) {
    if (record.scope != Scope::node) continue;
    total += count_hosts(record.head.value).value_or(0);
    if (total > max_hosts) return &record;
  }
  return nullptr;
}

}  // namespace confc
