#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/lint/rule.h"

// What the rules about accounts.cfg and reservations.cfg have in common.
namespace confc::lint {

// The two files are not among Config::files, so a finding in one of them has this for its Span::file.
inline constexpr FileId accounts_file_id = 0xfffffffe;
inline constexpr FileId reservations_file_id = 0xffffffff;

// Null for any other file.
const SourceFile* accounting_source(const Config& config, FileId file);

// A QOS, account, user, association or reservation, whichever it is.
struct Declaration {
  accounting::Entity entity = accounting::Entity::qos;
  const std::string& name;  // of an association, its account
  const accounting::AttributeValues& values;
  accounting::DeclaredLine line;
  const accounting::AssociationKey* key = nullptr;  // of an association

  std::string title() const;  // "QOS high", "user ann in physics"
};

Declaration declaration_of(const accounting::Qos& qos);
Declaration declaration_of(const accounting::User& user);
Declaration declaration_of(const accounting::Association& association);
Declaration declaration_of(const accounting::Reservation& reservation);
void for_each_declaration(const Context& context, const std::function<void(const Declaration&)>& visit);

// Its name, or its field where that stands on its line.
Span place_of(const Context& context, const Declaration& declaration);
Span place_of(const Context& context, const Declaration& declaration, accounting::Attribute attribute);

// What accounts.cfg declares. Null without the file, and where a line could not be read, since what is absent
// or inherited then proves nothing.
const accounting::Accounting* whole_accounting(const Context& context);
// Empty without the file. Reservations with a part that could not be read are left out.
std::vector<const accounting::Reservation*> whole_reservations(const Context& context);

// Whether there is a slurm.conf, of which every line could be read.
bool knows_slurm_conf(const Context& context);
// Whether slurmctld keeps count of this TRES, being built in or in AccountingStorageTRES.
bool is_tracked_tres(const Context& context, std::string_view name);

// The partitions whose own QOS this is, or else those that admit jobs with it.
std::vector<const Partition*> partitions_using(const Cluster& cluster, std::string_view qos);

// "MaxJobs=4", for a message.
std::string quote_field(accounting::Attribute attribute, const accounting::AttributeValue& value);

// "Did you mean ...?" among many names. Only the first few misspellings are looked up, to keep the cost
// linear.
class NameSuggester {
 public:
  template <typename T>
  NameSuggester(const std::vector<T>& entries, std::string otherwise) : otherwise_(std::move(otherwise)) {
    for (const T& entry : entries) names_.push_back(entry.name);
  }

  std::string remedy_for(std::string_view name);

 private:
  std::vector<std::string_view> names_;
  std::string otherwise_;
  std::unordered_map<std::string, std::string> known_;
};

}  // namespace confc::lint
