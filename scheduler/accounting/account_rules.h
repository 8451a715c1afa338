#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/accounting/model.h"
#include "scheduler/accounting/accounting_limit.h"

// A cluster's associations and QOS, numbered and with their inheritance worked out.
namespace confc::scheduling {

using AssociationId = std::uint32_t;  // parents come before their children
using QosId = std::uint32_t;
inline constexpr AssociationId root_association = 0;
inline constexpr std::uint32_t highest_preemption_rank = 255;

struct QosRules {
  const accounting::Qos* source = nullptr;
  QosId id = 0;
  std::vector<LimitInForce> limits;  // without their usage
  std::uint32_t flags = 0;           // a bit for each QosFlag
  Count priority = 0;
  double usage_factor = 1;
  std::optional<double> limit_factor;
  std::optional<Count> min_priority;  // MinPrioThresh
  std::vector<QosId> preempts;
  // It is below that of each QOS that may preempt it.
  std::uint32_t preemption_rank = 0;
  bool serves_partition = false;

  const std::string& name() const { return source->name; }
  bool has(accounting::QosFlag flag) const { return ((flags >> static_cast<unsigned>(flag)) & 1U) != 0; }
};

struct AssociationRules {
  const accounting::Association* source = nullptr;
  AssociationId id = 0;
  AssociationId parent = root_association;  // root's is itself
  std::uint32_t account = 0;                // the id of its account's own association
  std::uint32_t user = 0;                   // counts the distinct users from 0
  std::vector<LimitInForce> limits;         // its own Grp limits and all its Max limits, without their usage
  const std::vector<QosId>* allowed_qos = nullptr;  // ascending
  std::optional<QosId> default_qos;
  std::uint64_t shares = 1;  // or accounting::parent_shares
  Count priority = 0;
  std::optional<Count> min_priority;

  bool is_user() const { return source->is_user(); }
};

class AccountRules {
 public:
  // It has nothing unless the cluster uses slurmdbd and its accounts are known.
  AccountRules(const SiteRules& site, const TresCatalog& tres,
               std::span<const AccountingLimit* const> limits);
  AccountRules(const AccountRules&) = delete;

  bool is_known() const { return !associations.empty(); }
  const accounting::Accounting& source() const { return *source_; }
  // Each is null when there is none. Accounts and QOS are named in lower case.
  const QosRules* find_qos(std::string_view name) const;
  const AssociationRules* find_association(std::string_view account, std::string_view user = {},
                                           std::string_view partition = {}) const;
  // Whether `association` is that of the account, or lies below it.
  bool is_within(const AssociationRules& association, std::string_view account) const;

  std::vector<QosRules> qos;
  std::vector<AssociationRules> associations;
  std::vector<const QosRules*> partition_qos;  // by partition; null where there is none

 private:
  const accounting::Accounting* source_ = nullptr;
  std::vector<accounting::Qos> implied_qos_;
  std::vector<AssociationId> ids_;  // in the order of Accounting::associations
  std::unordered_map<AssociationId, std::vector<QosId>> qos_lists_;  // of those that have their own

  void read_qos(const SiteRules& site, const TresCatalog& tres,
                std::span<const AccountingLimit* const> limits);
  void read_associations(const TresCatalog& tres, std::span<const AccountingLimit* const> limits);
};

}  // namespace confc::scheduling
