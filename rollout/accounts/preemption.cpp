#include "rollout/accounts/preemption.h"

#include <set>
#include <string>
#include <utility>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// Those that are preempted come before those that preempt them. So the search for a loop meets only lists
// that are as they will stay.
class PreemptSetter {
 public:
  PreemptSetter(const Accounting& now, const Accounting& wanted, bool restates, AccountsCommands& commands)
      : now_(now), wanted_(wanted), restates_(restates), commands_(commands) {}

  void set_if_changed(const accounting::Qos& qos) {
    if (has_changed(qos)) visit(qos);
  }

 private:
  bool has_changed(const accounting::Qos& qos) const {
    const accounting::Qos* old = now_.find_qos(qos.name);
    const NameList& victims = qos.values.names(Attribute::preempt);
    return old == nullptr ? !victims.empty() : old->values.names(Attribute::preempt) != victims;
  }

  void visit(const accounting::Qos& qos) {
    if (!visited_.insert(qos.name).second) return;
    const NameList& victims = qos.values.names(Attribute::preempt);
    for (const std::string& name : victims) {
      if (const accounting::Qos* victim = wanted_.find_qos(name)) visit(*victim);
    }
    if (has_changed(qos)) {
      give(qos, join(victims), {.qos = {qos.name}});
    } else if (restates_ && !victims.empty()) {
      give(qos, join(victims), {});
    }
    // Only taking a name out of a list that is empty already leaves the copy empty too.
    if (restates_ && victims.empty()) give(qos, "-" + qos.name, {});
  }

  void give(const accounting::Qos& qos, const std::string& list, AccountsScope touches) {
    commands_.push_back(sacctmgr({"modify", "qos", "where", "name=" + qos.name, "set", "Preempt=" + list}, {},
                                 std::move(touches)));
  }

  const Accounting& now_;
  const Accounting& wanted_;
  bool restates_;
  AccountsCommands& commands_;
  std::set<std::string> visited_;
};

}  // namespace

void add_preempt_commands(const Accounting& now, const Accounting& wanted, bool restates,
                          AccountsCommands& commands) {
  PreemptSetter setter(now, wanted, restates, commands);
  for (const accounting::Qos& qos : wanted.qos) setter.set_if_changed(qos);
}

}  // namespace confc::rollout
