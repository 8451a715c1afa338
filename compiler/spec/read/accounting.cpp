#include "compiler/spec/accounting.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "compiler/accounting/defaults.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/units.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

using accounting::AttributeKind;
using accounting::Entity;

// The value as accounts.cfg would have it.
Result<std::string> attribute_text(const accounting::AttributeFacts& facts, const Yaml& node) {
  const bool is_list = facts.kind == AttributeKind::names || facts.kind == AttributeKind::flags ||
                       facts.kind == AttributeKind::tres || facts.attribute == accounting::Attribute::nodes ||
                       facts.attribute == accounting::Attribute::licenses;
  const bool is_map = facts.kind == AttributeKind::tres && node.kind == Yaml::Kind::map;
  std::vector<std::string> items;
  for (const Yaml& item :
       is_map || (is_list && node.kind == Yaml::Kind::list) ? std::span(node.items) : std::span(&node, 1)) {
    if (item.kind == Yaml::Kind::null)
      return fail_at(item, fmt::format("{} has no value", printable(item.key.empty() ? node.key : item.key)),
                     "Give it one or remove it.");
    if (item.kind != Yaml::Kind::scalar) {
      return fail_at(
          item,
          fmt::format("{} must be {}", node.key, is_list ? "a list of single values" : "a single value"),
          "Put quotes around text that begins with a bracket or holds a colon and a space.");
    }
    if (std::ranges::any_of(item.text, [](unsigned char c) { return c < ' '; }))
      return fail_at(item, fmt::format("{} holds a line break or a control character", node.key),
                     "Slurm keeps one line of text.");
    items.push_back(is_map ? item.key + "=" + item.text : item.text);
    if (facts.kind == AttributeKind::tres) std::erase(items.back(), ' ');
  }
  std::string text = join(items);
  if (facts.kind != AttributeKind::minutes && facts.kind != AttributeKind::seconds) return text;
  const auto seconds = facts.kind == AttributeKind::seconds && parse_decimal(text) ? parse_decimal(text)
                                                                                   : parse_duration(text);
  if (!seconds) return text;
  return facts.kind == AttributeKind::minutes ? std::to_string((*seconds + 59) / 60) : format_clock(*seconds);
}

class AccountingReader {
 public:
  AccountingReader(AccountingSpec& spec, Mistakes& mistakes) : spec_(spec), mistakes_(mistakes) {
    spec.places.emplace_back();
  }

  void read_accounts(const Yaml& root, const Yaml& map) {
    accounting::Accounting& all = spec_.accounts.emplace();
    const Shape& shape = *spec_shape.field("accounting")->shape;
    const Yaml* settings = root.find("settings");
    for (const Yaml* name : {root.find("name"), settings != nullptr ? settings->find("ClusterName") : nullptr,
                             map.find("cluster")}) {
      if (name != nullptr) all.cluster = to_lower(trim(name->text));
    }
    for (const Yaml* item : distinct_entries(map.find("qos"), true)) {
      accounting::Qos& qos =
          all.qos.emplace_back(accounting::Qos{.name = to_lower(item->key), .line = begin_entry(*item)});
      read_values(*item, *shape.field("qos")->shape, Entity::qos, qos.values);
    }
    all.lists_qos = !all.qos.empty();
    bool has_root = false;
    for (const Yaml* item : distinct_entries(map.find("accounts"), true)) {
      read_account(*item, *shape.field("accounts")->shape);
      has_root = has_root || iequals(item->key, accounting::root_account);
    }
    if (!has_root && !all.associations.empty())
      all.associations.push_back({.key = {std::string(accounting::root_account)}, .line = begin_entry(map)});
    if (all.cluster.empty() && !all.associations.empty() && mistakes_.size() == 0)
      mistakes_.add(place_of(map), "the accounts belong to no cluster", "Give the spec a `name`.");
    for (const Yaml* item : distinct_entries(map.find("users"), false))
      read_user(*item, *shape.field("users")->shape);
    all.sort();
    for (std::size_t index = 1; index < all.associations.size(); ++index) {
      const accounting::Association& first = all.associations[index - 1];
      if (first.key != all.associations[index].key) continue;
      mistakes_.add_clash(spec_.places[all.associations[index].line.number].name,
                          printable(to_string(first.key)) + " is listed twice",
                          "Keep one, or give each its partition.", spec_.places[first.line.number].name,
                          "The other");
    }
    state_default_accounts(all);
  }

  void read_reservations(const Yaml& map) {
    accounting::Reservations& reservations = spec_.reservations.emplace();
    for (const Yaml* item : distinct_entries(&map, false)) {
      auto& reservation = reservations.all.emplace_back(
          accounting::Reservation{.name = item->key, .line = begin_entry(*item)});
      read_values(*item, *spec_shape.field("reservations")->shape, Entity::reservation, reservation.values);
      const Yaml* nodes = item->find("nodes");
      if (nodes == nullptr || iequals(nodes->text, "ALL")) continue;
      for (const Yaml* word : items_of(*nodes))
        spec_.reserved_nodes[item->key].push_back({word->text, place_of(*word)});
    }
    reservations.sort();
  }

 private:
  // Without those that check_shape took away.
  std::vector<const Yaml*> distinct_entries(const Yaml* map, bool ignores_case) {
    std::vector<const Yaml*> entries;
    std::unordered_map<std::string, const Yaml*> seen;
    for (const Yaml& item : map != nullptr ? std::span(map->items) : std::span<const Yaml>{}) {
      if (item.key.empty()) continue;
      const auto [first, is_new] =
          seen.try_emplace(std::string(trim(ignores_case ? to_lower(item.key) : item.key)), &item);
      if (is_new) {
        entries.push_back(&item);
      } else {
        mistakes_.add_clash(place_of(item),
                            fmt::format("to Slurm, `{}` is the same name as `{}`", printable(item.key),
                                        printable(first->second->key)),
                            "Keep one of the two.", place_of(*first->second), "The other");
      }
    }
    return entries;
  }

  accounting::DeclaredLine begin_entry(const Yaml& node) {
    spec_.places.push_back({place_of(node)});
    return {static_cast<std::uint32_t>(spec_.places.size() - 1)};
  }

  // Their places go to the entry that was begun last.
  void read_values(const Yaml& map, const Shape& shape, Entity entity, accounting::AttributeValues& values) {
    for (const Yaml& item : map.items) {
      const Field* field = shape.field(item.key);
      if (field == nullptr || field->attribute == nullptr || !field->attribute->belongs_to(entity)) continue;
      const accounting::Attribute attribute = field->attribute->attribute;
      auto& places = spec_.places.back().fields;
      if (const auto first =
              std::ranges::find(places, attribute, [](const auto& each) { return each.first; });
          first != places.end())
        mistakes_.add_clash(place_of(item), fmt::format("{} is set twice", field->attribute->spec),
                            "Keep one of the two.", first->second, "The other");
      places.emplace_back(attribute, place_of(item));
      if (auto value = *attribute_value(*field->attribute, item)) values.set(attribute, std::move(*value));
    }
  }

  void read_account(const Yaml& map, const Shape& shape) {
    accounting::Accounting& all = *spec_.accounts;
    const std::string name = to_lower(map.key);
    const Yaml* parent = map.find("parent");
    accounting::Account account{.name = name, .line = begin_entry(map)};
    accounting::Association own{.key = {name}, .line = account.line};
    read_values(map, shape, Entity::account, account.values);
    read_values(map, shape, Entity::association, own.values);
    if (!own.is_root()) {
      own.parent = parent != nullptr && !trim(parent->text).empty() ? to_lower(parent->text)
                                                                    : accounting::root_account;
      all.accounts.push_back(std::move(account));
    } else if (parent != nullptr || !account.values.empty()) {
      mistakes_.add(place_of(map), "root has no parent, description, organization or flags",
                    "Keep only its limits, shares, QOS and users.");
    }
    all.associations.push_back(std::move(own));
    const Yaml* members = map.find("users");
    if (members == nullptr || members->kind == Yaml::Kind::null) return;
    for (const Yaml* member : items_of(*members)) read_member(*member, name, *shape.field("users")->shape);
  }

  void read_member(const Yaml& node, const std::string& account, const Shape& shape) {
    const Yaml* name = node.kind == Yaml::Kind::map ? node.find("name") : &node;
    const Yaml* partition = node.find("partition");
    if (name == nullptr) return;
    accounting::Association association{
        .key = {account, name->text, partition != nullptr ? to_lower(partition->text) : ""},
        .line = begin_entry(node)};
    read_values(node, shape, Entity::association, association.values);
    if (users_.try_emplace(name->text, spec_.accounts->users.size()).second)
      spec_.accounts->users.push_back({name->text, {}, association.line, account});
    spec_.accounts->associations.push_back(std::move(association));
  }

  void read_user(const Yaml& map, const Shape& shape) {
    const auto known = users_.find(map.key);
    if (known == users_.end()) {
      // An account that could not be read may have listed the user.
      if (mistakes_.size() == 0)
        mistakes_.add(place_of(map), fmt::format("user {} is in no account", printable(map.key)),
                      "List the user under `users` of an account.");
      return;
    }
    accounting::User& user = spec_.accounts->users[known->second];
    user.line = begin_entry(map);
    read_values(map, shape, Entity::user, user.values);
  }

  AccountingSpec& spec_;
  Mistakes& mistakes_;
  std::unordered_map<std::string, std::size_t> users_;
};

}  // namespace

Result<std::optional<accounting::AttributeValue>> attribute_value(const accounting::AttributeFacts& facts,
                                                                  const Yaml& node) {
  const auto text = attribute_text(facts, node);
  if (!text) return fail(text.error());
  auto value = parse_value(facts.attribute, *text);
  if (value) return value;
  const bool is_time = facts.kind == AttributeKind::minutes || facts.kind == AttributeKind::seconds;
  return fail_at(node, fmt::format("{}: {}", node.key, value.error().cause),
                 is_time ? "Write it like 2d, 1h30m or 1:00:00." : value.error().remedy);
}

AccountingSpec read_accounting(const Yaml& root, Mistakes& mistakes) {
  AccountingSpec spec;
  AccountingReader reader(spec, mistakes);
  if (const Yaml* map = root.find("accounting")) reader.read_accounts(root, *map);
  if (const Yaml* map = root.find("reservations")) reader.read_reservations(*map);
  return spec;
}

}  // namespace confc::spec
