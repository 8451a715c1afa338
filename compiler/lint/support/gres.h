#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lint/rule.h"
#include "compiler/model/gres.h"

// Who reads which lines of gres.conf.
namespace confc::lint {

// Without GresTypes no daemon looks at gres.conf. A gres.conf on its own is taken to be read.
bool gres_is_read(const Context& context);
bool is_listed_gres(const Context& context, std::string_view name);

// The daemons that a bad line stops: slurmd, and for cloud nodes also slurmctld, which reads gres.conf on
// their behalf.
Stops gres_stops(const Context& context, const NodeGres& kind);
// The same for each of ClusterGres::lines. A line that applies to no node stops none.
std::vector<Stops> gres_line_stops(const Context& context);

// The value of Gres= for nodes that have one.
Span declared_gres_span(const Context& context, const NodeGres& kind);

// An error when it stops a daemon, else a warning.
Finding gres_finding(Span span, Stops stops, std::string message, std::string remedy);

// The sets of lines that are read together. Without a slurm.conf, there is one for each NodeName value.
std::vector<NodeGres> gres_readers(const Context& context);

std::vector<const GresLine*> lines_named(const Context& context, const NodeGres& kind, std::string_view name);

// False when the lines of a resource have a mistake of their own, so that a count proves nothing.
bool gres_lines_are_known(const Context& context, const NodeGres& kind, std::string_view name);

}  // namespace confc::lint
