#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_frontend_node(const Context& context, Report& report) {
  if (context.release >= Release::v25_05) return;
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::frontend) continue;
    report.error(record.head.span(), stops_both,
                 "FrontendName is refused unless Slurm was built with `--enable-front-end`",
                 "Remove the line: a login node needs only slurm.conf.");
  }
}

}  // namespace

extern const Rule frontend_node_rule{
    .name = "frontend-node",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "FrontendName needs a special build of Slurm.",
    .explanation =
        "Front-end nodes served machines whose compute nodes could not run slurmd. Only a Slurm built with "
        "`--enable-front-end` takes the line, and 25.05 dropped it. Ordinary login nodes need no line at "
        "all.",
    .bad =
        "FrontendName=login1\n"
        "NodeName=n[1-4] RealMemory=16000\n",
    .good = "NodeName=n[1-4] RealMemory=16000\n",
    .example_release = Release::v24_11,
    .check = check_frontend_node,
};

}  // namespace confc::lint
