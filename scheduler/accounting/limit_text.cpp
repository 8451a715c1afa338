#include "scheduler/accounting/limit_text.h"

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

using accounting::AttributeKind;

std::string amount_text(const accounting::AttributeFacts& facts, const std::string& tres, Count amount) {
  const auto count = static_cast<std::uint64_t>(amount);
  if (facts.kind == AttributeKind::minutes) return format_minutes(count >= UINT32_MAX ? unlimited : count);
  if (facts.kind != AttributeKind::tres) return counted(count, "job");
  if (facts.name.find("Mins") != std::string_view::npos)
    return count >= UINT32_MAX ? fmt::format("endless {} minutes", tres) : counted(count, tres + " minute");
  if (tres == "cpu" || tres == "node") return counted(count, tres == "cpu" ? "CPU" : "node");
  return fmt::format("{} of {}", accounting::format_amount({tres, count}), tres == "mem" ? "memory" : tres);
}

std::string holder_text(const ClusterPolicy& policy, const JobCharge& charge, const LimitInForce& limit) {
  if (!limit.is_of_qos()) return to_string(policy.accounts.associations[limit.holder].source->key);
  const QosRules& qos = policy.accounts.qos[limit.holder];
  if (&qos == charge.qos) return "QOS " + qos.name();
  return fmt::format("QOS {} of partition {}", qos.name(),
                     policy.site.cluster.partitions[charge.partition].name);
}

std::string whose_jobs(const JobCharge& charge, LimitScope scope) {
  if (scope == LimitScope::qos_per_account) return "account " + charge.account;
  return scope == LimitScope::qos_per_user || scope == LimitScope::association ? charge.owner->user : "it";
}

}  // namespace

LimitText describe_limit(const ClusterPolicy& policy, const JobCharge& charge, const BrokenLimit& broken) {
  const LimitInForce& limit = *broken.limit;
  const accounting::AttributeFacts& facts = accounting::facts_of(limit.limit->attribute);
  const std::string& tres = policy.tres.name(limit.tres);
  const accounting::AttributeValues& values = limit.is_of_qos()
                                                  ? policy.accounts.qos[limit.holder].source->values
                                                  : policy.accounts.associations[limit.holder].source->values;
  const bool has_tres = facts.kind == AttributeKind::tres;
  const std::uint64_t written =
      (has_tres ? amount_of(values.tres(facts.attribute), tres) : values.number(facts.attribute)).value_or(0);
  const accounting::AttributeValue value =
      has_tres ? accounting::AttributeValue(accounting::TresAmounts{{tres, written}}) : written;

  LimitText text{.reason = std::string(limit.reason()),
                 .setting = fmt::format("{}={}", facts.command, format_value(facts.attribute, value)),
                 .holder = holder_text(policy, charge, limit),
                 .line = limit.is_of_qos() ? policy.accounts.qos[limit.holder].source->line.number
                                           : policy.accounts.associations[limit.holder].source->line.number,
                 .used = limit.usage ? amount_text(facts, tres, broken.reading.used) : "",
                 .asked = amount_text(facts, tres, broken.reading.asked)};
  text.sentence = fmt::format("{} has {}", text.holder, text.setting);
  if (text.line != 0) text.sentence += fmt::format(" ({}:{})", accounting::accounts_file_name, text.line);
  if (bounded(written) != limit.value) {
    text.sentence +=
        fmt::format(", which {} makes {}", limit.is_of_qos() ? "its flag Relative" : "LimitFactor",
                    amount_text(facts, tres, limit.value));
  }
  const std::string whose = whose_jobs(charge, limit.limit->scope);
  if (broken.reading.used > 0 && facts.kind == AttributeKind::count) {
    const bool is_submitted = limit.limit->order.on_submission != 0;
    text.sentence +=
        fmt::format(", and {} has {} {}", whose, text.used, is_submitted ? "submitted" : "running");
    if (broken.reading.asked > 1) text.sentence += fmt::format("; this adds {}", broken.reading.asked);
  } else if (broken.reading.used > 0) {
    text.sentence += fmt::format("; {} uses {}, and this job needs {}", whose, text.used, text.asked);
  } else if (facts.kind != AttributeKind::count || broken.reading.asked > 1) {
    const bool is_minimum = facts.attribute == accounting::Attribute::min_tres_per_job;
    text.sentence += fmt::format(", and this job {} {}", is_minimum ? "gets" : "needs", text.asked);
    if (text.asked.starts_with("endless")) text.sentence += ", as it has no time limit";
  }
  return text;
}

}  // namespace confc::scheduling
