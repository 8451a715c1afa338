#include "compiler/lint/rule.h"
#include "compiler/model/host_names.h"

namespace confc::lint {
namespace {

void check_too_many_hosts(const Context& context, Report& report) {
  if (const Record* record = record_past_host_limit(context.config.slurm)) {
    report.error(record->head.value_span, stops_both,
                 "with this line the configuration defines more than 1,000,000 nodes",
                 "Check the ranges for a slip.");
  }
}

}  // namespace

extern const Rule too_many_hosts_rule{
    .name = "too-many-hosts",
    .stage = Stage::text,
    .summary = "The configuration defines more than 1,000,000 nodes.",
    .explanation =
        "No Slurm takes so many. confc counts the names without expanding them, and checks no node.",
    .bad = "NodeName=a[1-600]n[1-1000]\nNodeName=b[1-600]n[1-1000]\n",
    .good = "NodeName=a[1-6]n[1-10] CPUs=8\n",
    .check = check_too_many_hosts,
};

}  // namespace confc::lint
