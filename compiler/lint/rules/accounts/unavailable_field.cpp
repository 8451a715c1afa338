#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_unavailable_field(const Context& context, Report& report) {
  for_each_declaration(context, [&](const Declaration& declaration) {
    const auto require = [&](accounting::Attribute attribute, std::string_view name, ReleaseSet releases) {
      if (releases.contains(context.release)) return;
      report
          .error(place_of(context, declaration, attribute), {},
                 fmt::format("`{}` {}", name, describe_absence(releases, context.release)),
                 "Take it out, or name the cluster's release.")
          .accepted_by(releases);
    };
    for (const auto& [attribute, value] : declaration.values) {
      const accounting::AttributeFacts& facts = facts_of(attribute);
      require(attribute, facts.name, facts.releases);
      if (facts.kind != accounting::AttributeKind::flags) continue;
      for (const std::string& flag : std::get<accounting::NameList>(value))
        require(attribute, flag, find_choice(attribute, flag)->releases);
    }
  });
}

}  // namespace

extern const Rule unavailable_field_rule{
    .name = "unavailable-field",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "This release of Slurm lacks a field or a flag of an account, a QOS or a reservation.",
    .explanation =
        "The two files have one format for every release, but sacctmgr and scontrol take only what their own "
        "release has.",
    .bad =
        "--- accounts.cfg\n"
        "QOS - 'half':Flags='Relative'\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n"
        "--- accounts.cfg\n"
        "QOS - 'half':Flags='DenyOnLimit'\n",
    .example_release = Release::v22_05,
    .check = check_unavailable_field,
};

}  // namespace confc::lint
