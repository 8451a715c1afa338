#include "scheduler/simulate/alteration.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/assignment.h"
#include "compiler/accounting/model.h"
#include "compiler/lint/lint.h"
#include "compiler/source/text.h"
#include "scheduler/simulate/alteration_target.h"
#include "scheduler/simulate/resize.h"

namespace confc::scheduling {
namespace {

Error about(const Alteration& alteration, Error error) {
  error.cause = fmt::format("--set {}={}: {}", alteration.key, alteration.value, error.cause);
  return error;
}

template <typename Named>
tl::unexpected<Error> lacks(std::string_view noun, std::string_view name, const std::vector<Named>& all) {
  std::vector<std::string_view> names;
  for (const Named& each : all) names.push_back(each.name);
  return fail({.cause = fmt::format("there is no {} `{}`", noun, name), .remedy = suggestion(name, names)});
}

// A word without a value, such as bf_continue, is added by `yes` and removed by `no`.
std::string with_item(std::string_view list, const AlterationTarget& target, std::string_view value) {
  const char sign = target.key->name == "Licenses" ? ':' : '=';
  std::vector<std::string> items;
  for (const std::string_view item : split(list)) {
    if (!iequals(item.substr(0, item.find(sign)), target.item)) items.emplace_back(item);
  }
  if (!value.empty() && !iequals(value, "no"))
    items.push_back(iequals(value, "yes") ? target.item : fmt::format("{}{}{}", target.item, sign, value));
  return join(items);
}

// The setting gets a file of its own, so that lint can point at it.
Result<void> put_setting(Config& config, Settings& settings, const Key& key, const std::string& value,
                         const std::string& origin) {
  const std::string_view name = key.alias_of.empty() ? key.name : key.alias_of;
  std::erase_if(settings.all, [&](const Setting& setting) { return iequals(setting.name, name); });
  if (value.empty()) return {};
  const auto file = static_cast<FileId>(config.files.size());
  const std::string text = fmt::format("{}={}\n", key.name, syntax::spell_value(value));
  config.files.push_back(
      {.source = SourceFile(origin, text), .name = origin, .document = syntax::parse(text, file)});
  const std::vector<syntax::Pair>& pairs = config.files.back().document.lines.front().pairs;
  if (pairs.size() != 1 || pairs[0].value != value) return fail("slurm.conf cannot hold that value");
  settings.all.push_back({&key, name, value, '=', pairs[0].key_span, pairs[0].value_span});
  return {};
}

Result<Config> with_setting(const Cluster& cluster, const AlterationTarget& target,
                            const Alteration& alteration) {
  const Key& key = *target.key;
  if (!key.parsed.contains(cluster.release()))
    return fail(fmt::format("Slurm {} has no {}", to_string(cluster.release()), key.name));
  Config config = *cluster.config;
  Settings* settings = &config.slurm.settings;
  std::string_view old = cluster.config->value(key.name);
  if (target.place == AlterationTarget::Place::partition) {
    const Partition* partition = cluster.find_partition(target.name);
    if (!partition) return lacks("partition", target.name, cluster.partitions);
    settings = &config.slurm.records[partition->record - cluster.config->slurm.records.data()].settings;
    old = partition->settings.text(key.name);
  }
  const std::string value = target.item.empty() ? alteration.value : with_item(old, target, alteration.value);
  const std::string origin = fmt::format("--set {}={}", alteration.key, alteration.value);
  return put_setting(config, *settings, key, value, origin).map([&] { return std::move(config); });
}

Result<void> alter_accounts(AlteredCluster& altered, const AlterationTarget& target,
                            const std::string& value) {
  Cluster& cluster = altered.cluster;
  if (!cluster.accounting) {
    return fail(
        {.cause = "the configuration has no accounts", .remedy = "`confc pull` writes an accounts.cfg."});
  }
  auto accounts = std::make_shared<accounting::Accounting>(*cluster.accounting);
  const std::string name = to_lower(target.name);
  accounting::AttributeValues* values = nullptr;
  if (target.place == AlterationTarget::Place::qos) {
    const auto qos = std::ranges::find(accounts->qos, name, &accounting::Qos::name);
    if (qos == accounts->qos.end()) return lacks("QOS", name, accounts->qos);
    values = &qos->values;
  } else {
    const auto own = std::ranges::find(accounts->associations, accounting::AssociationKey{name},
                                       &accounting::Association::key);
    if (own == accounts->associations.end()) return lacks("account", name, accounts->accounts);
    values = &own->values;
  }
  accounting::SpeltAttribute field = target.attribute;
  if (!target.item.empty()) field.tres = target.item;
  if (auto assigned = assign(*values, field, '=', value.empty() ? "-1" : value); !assigned) return assigned;
  if (field.facts->is_limit && !cluster.flags.enforce.limits)
    altered.warnings.push_back(
        fmt::format("{} binds no job without AccountingStorageEnforce=limits", field.facts->name));
  cluster.accounting = std::move(accounts);
  return {};
}

Result<void> apply_alteration(AlteredCluster& altered, const Alteration& alteration) {
  const auto target = target_named(alteration.key);
  if (!target) return fail(target.error());
  if (target->attribute.facts) return alter_accounts(altered, *target, alteration.value);
  const Cluster& old = altered.cluster;
  auto config = target->place == AlterationTarget::Place::nodes
                    ? with_node_count(old, target->name, alteration.value)
                    : with_setting(old, *target, alteration);
  if (!config) return fail(config.error());
  Cluster cluster = in_controller_order(resolve(std::move(*config)));
  cluster.accounting = old.accounting;
  cluster.reservations = old.reservations;
  for (std::size_t at = 0; at < cluster.partitions.size(); ++at) {
    const Partition& partition = cluster.partitions[at];
    const bool is_named =
        target->place == AlterationTarget::Place::partition && partition.name == target->name;
    if (is_named || partition.nodes.size() != old.partitions[at].nodes.size())
      altered.partitions.push_back(partition.name);
  }
  altered.cluster = std::move(cluster);
  return {};
}

// What lint finds in the new settings.
Result<void> check_settings(AlteredCluster& altered) {
  for (const Diagnostic& found : lint::check(altered.cluster)) {
    if (!found.location.file.starts_with("--set ") || found.severity == Severity::note) continue;
    std::string text = fmt::format("{}: {}", found.location.file, found.message);
    if (found.severity == Severity::error) return fail({.cause = std::move(text), .remedy = found.remedy});
    altered.warnings.push_back(std::move(text));
  }
  return {};
}

// `cpu=24,48` and `cpu=24,cpu=48` are meant as a sweep, but would be read as one list.
Result<void> check_list(const Alteration& given) {
  const auto items = split(given.value);
  const std::string_view first = items.empty() ? "" : items[0].substr(0, items[0].find('='));
  if (items.size() < 2 || first == items[0] ||
      !(parse_decimal(items[1]) || items[1].starts_with(std::string(first) + "=")))
    return {};
  return fail(about(given, {.cause = "this is one list, and not several values",
                            .remedy = fmt::format("To try several, write `{}.{}=A,B`.", given.key, first)}));
}

}  // namespace

Result<std::vector<Alterations>> combinations_of(const std::vector<std::string>& texts) {
  std::vector<std::pair<AlterationTarget, Alterations>> axes;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) return fail(fmt::format("--set takes KEY=VALUE, not `{}`", text));
    const Alteration given{text.substr(0, equals), text.substr(equals + 1)};
    const auto target = target_named(given.key);
    if (!target) return fail(about(given, target.error()));
    auto axis = std::ranges::find_if(axes, [&](const auto& each) { return each.first.is_same(*target); });
    Alterations& values =
        axis == axes.end() ? axes.emplace_back(*target, Alterations()).second : axis->second;
    if (target->takes_list()) {
      if (auto checked = check_list(given); !checked) return fail(checked.error());
      values.push_back(given);
      continue;
    }
    for (const std::string_view value : split_fields(given.value, ','))
      values.push_back({given.key, std::string(trim(value))});
  }
  std::vector<Alterations> all(axes.empty() ? 0 : 1);
  for (const auto& [target, values] : axes) {
    if (all.size() * values.size() > max_sweep_runs)
      return fail(fmt::format("--set gives more than {} combinations of values", max_sweep_runs));
    for (const Alterations& begun : std::exchange(all, {})) {
      for (const Alteration& value : values) all.emplace_back(begun).push_back(value);
    }
  }
  return all;
}

Result<AlteredCluster> alter(const Cluster& cluster, const Alterations& alterations) {
  AlteredCluster altered{cluster};
  for (const Alteration& alteration : alterations) {
    if (auto applied = apply_alteration(altered, alteration); !applied)
      return fail(about(alteration, applied.error()));
  }
  return check_settings(altered).map([&] { return std::move(altered); });
}

}  // namespace confc::scheduling
