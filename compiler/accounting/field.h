#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/schema/release.h"

// The fields of QOS, accounts, users, associations and reservations. schemas/accounting.yaml has their facts.
namespace confc::accounting {

// In the order of schemas/accounting.yaml, which is the order in which they are written.
enum class Attribute : std::uint8_t {
  description,
  organization,
  account_flags,
  qos_flags,
  default_account,
  default_wckey,
  admin_level,
  coordinator,
  wckeys,
  comment,
  default_qos,
  fairshare,
  grace_time,
  grp_tres_mins,
  grp_tres_run_mins,
  grp_tres,
  grp_jobs,
  grp_jobs_accrue,
  grp_submit_jobs,
  grp_wall,
  limit_factor,
  max_jobs_per_account,
  max_jobs_per_user,
  max_jobs_accrue_per_account,
  max_jobs_accrue_per_user,
  max_submit_jobs_per_account,
  max_submit_jobs_per_user,
  max_tres_mins_per_job,
  max_tres_run_mins,
  max_tres_per_account,
  max_tres_per_job,
  max_tres_per_node,
  max_tres_per_user,
  max_tres_run_mins_per_account,
  max_tres_run_mins_per_user,
  max_jobs,
  max_jobs_accrue,
  max_submit_jobs,
  max_wall,
  min_prio_threshold,
  min_tres_per_job,
  preempt,
  preempt_mode,
  preempt_exempt_time,
  priority,
  qos,
  usage_factor,
  usage_threshold,
  // Only reservations have the rest.
  start_time,
  end_time,
  duration,
  nodes,
  node_count,
  core_count,
  features,
  partition,
  licenses,
  burst_buffer,
  tres,
  tres_per_node,
  watts,
  users,
  groups,
  accounts,
  allowed_qos,
  allowed_partitions,
  max_start_delay,
  reservation_flags,
  reservation_comment,
};

// What has a field. The limits and shares of an account or a user are their association's.
enum class Entity : std::uint8_t { qos, account, user, association, reservation };

// How a value is written, and which alternative of AttributeValue holds it.
enum class AttributeKind : std::uint8_t {
  count,    // std::uint64_t
  minutes,  // std::uint64_t; only a reservation's may be `unlimited`
  seconds,  // std::uint64_t
  shares,   // std::uint64_t, or `parent_shares`
  factor,   // double
  tres,     // TresAmounts
  text,     // std::string, as written
  name,     // std::string: a QOS, an account or a WCKey, in lower case as slurmdbd keeps it
  choice,   // std::string: one of `choices`, as it is spelt there
  names,    // NameList
  flags,    // NameList of `choices`, as they are spelt there
};

struct AttributeChoice {
  std::string_view name;
  ReleaseSet releases = ReleaseSet::all();
  std::span<const std::string_view> aliases;
};

// A word that Slurm takes for a field, in any case, cut down to no fewer than `shortest` letters.
struct AttributeSpelling {
  std::string_view name;
  std::uint8_t shortest = 0;
  std::string_view tres;  // for the words from before TRES: GrpCPUs=4 is GrpTRES=cpu=4
};

struct AttributeFacts {
  Attribute attribute = Attribute::description;
  std::string_view name;     // in accounts.cfg or reservations.cfg: MaxJobsPU
  std::string_view command;  // in `sacctmgr add` and `modify`, or `scontrol create`, on each of `releases`
  std::string_view column;   // in `sacctmgr show ... format=`, or the key that `scontrol show` prints
  std::string_view spec;     // in a spec: max_jobs_per_user
  AttributeKind kind = AttributeKind::count;
  std::uint8_t entities = 0;  // a bit for each Entity
  ReleaseSet releases = ReleaseSet::all();
  bool is_limit = false;   // counts only with AccountingStorageEnforce=limits
  bool inherited = false;  // an association without it has its parent's
  bool keeps_case = false;
  bool bare_seconds = false;  // commands take it only as a number of seconds
  // What a command gives to unset it: "-1", or "" for an empty value; each TRES is unset with its own -1.
  // A field that is not `clearable` keeps what the database has when a file leaves it out.
  bool clearable = true;
  std::string_view clear;
  std::string_view fallback;  // the value that means the same as none, such as Fairshare's 1
  std::span<const AttributeChoice> choices;
  std::span<const AttributeSpelling> spellings;
  std::string_view meaning;

  constexpr bool belongs_to(Entity entity) const {
    return ((entities >> static_cast<unsigned>(entity)) & 1U) != 0;
  }
};

std::span<const AttributeFacts> all_attributes();
const AttributeFacts& facts_of(Attribute attribute);
std::span<const Attribute> attributes_of(Entity entity);

struct SpeltAttribute {
  const AttributeFacts* facts = nullptr;  // null when the word names none
  std::string_view tres;                  // as in AttributeSpelling
};

// The field of `entity` that sacctmgr or scontrol takes `word` for, abbreviations and old names included.
SpeltAttribute find_attribute(Entity entity, std::string_view word);

// "QOS", "account", ...
std::string_view to_string(Entity entity);

// Both follow the order of their field's choices.
enum class QosFlag : std::uint8_t {
  deny_on_limit,
  enforce_usage_threshold,
  no_decay,
  no_reserve,
  over_part_qos,
  partition_max_nodes,
  partition_min_nodes,
  partition_time_limit,
  relative,
  requires_reservation,
  usage_factor_safe,
};

enum class ReservationFlag : std::uint8_t {
  any_nodes,
  daily,
  first_cores,
  flex,
  force_start,
  hourly,
  ignore_jobs,
  magnetic,
  maint,
  no_hold_jobs_after_end,
  overlap,
  part_nodes,
  purge_comp,
  replace,
  replace_down,
  static_alloc,
  time_float,
  user_delete,
  weekday,
  weekend,
  weekly,
};

std::string_view to_string(QosFlag flag);
std::string_view to_string(ReservationFlag flag);

}  // namespace confc::accounting
