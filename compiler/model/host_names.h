#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/hostlist/series.h"
#include "compiler/model/config.h"

namespace confc {

// The names that a release reads in a host list; none when the list is malformed.
std::vector<std::string> host_names(std::string_view list, Release release);

// The same names, a series at a time.
void visit_host_names(std::string_view list, Release release, const SeriesVisitor& visit);

// The list as a release understands it. Until 22.05 Slurm takes the unclosed `n[1-3` as one host, `n]`.
std::string host_list_as_read(std::string_view list, Release release);

// The NodeName line with which a section passes max_hosts; null when it stays within the limit.
const Record* record_past_host_limit(const Section& section);

}  // namespace confc
