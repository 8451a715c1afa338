#include "compiler/spec/google/blueprint.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/values.h"

namespace confc::spec::google {
namespace {

const std::vector<Yaml>& children_of(const Yaml& map, std::string_view name) {
  static const std::vector<Yaml> none;
  const Yaml* node = map.find(name);
  return node == nullptr ? none : node->items;
}

// What an expression made stands where the expression does. What came from a variable keeps its own place.
void give_place(BlueprintValue& value, Place place) {
  if (value.place.line == 0) value.place = place;
  if (value.is_unknown() && value.why.line == 0) {
    value.why.line = place.line;
    value.why.column = place.column;
  }
  for (BlueprintValue& item : value.items) give_place(item, place);
}

// A source may be a path or an address, such as github.com/OWNER/REPOSITORY//modules/NAME?ref=v1.
std::string kind_of_source(std::string_view source) {
  const std::vector<std::string_view> parts = split(source.substr(0, source.find_first_of("?&")), "/");
  return parts.empty() ? "" : std::string(parts.back());
}

void find_variables(const Yaml& node, std::set<std::string>& names) {
  static constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  for (const std::string_view prefix : {"vars.", "var."}) {
    std::string_view rest = node.text;
    for (std::size_t at = rest.find(prefix); at != std::string_view::npos; at = rest.find(prefix)) {
      rest.remove_prefix(at + prefix.size());
      names.emplace(rest.substr(0, rest.find_first_not_of(letters)));
    }
  }
  for (const Yaml& item : node.items) find_variables(item, names);
}

BlueprintValue shell_of(const Yaml& node, Place place) {
  using Kind = BlueprintValue::Kind;
  const Kind kind = node.kind == Yaml::Kind::scalar ? Kind::scalar
                    : node.kind == Yaml::Kind::list ? Kind::list
                    : node.kind == Yaml::Kind::map  ? Kind::map
                                                    : Kind::null;
  return {.kind = kind, .text = node.text, .key = node.key, .place = place};
}

}  // namespace

BlueprintValue unset_variable(const std::string& name, std::string_view state, Place place) {
  return unknown_value({.cause = fmt::format("the variable `{}` is {}", printable(name), state),
                        .line = place.line,
                        .column = place.column,
                        .remedy = fmt::format("Slurm's files depend on it. Give it with --set {}=VALUE, or "
                                              "give a deployment file with --set @FILE.",
                                              printable(name))});
}

BlueprintValue literal_value(const Yaml& node, std::optional<Place> place) {
  BlueprintValue value = shell_of(node, place.value_or(place_of(node)));
  for (const Yaml& item : node.items) value.items.push_back(literal_value(item, place));
  return value;
}

std::set<std::string> blueprint_variables(const Yaml& document) {
  // Modules take these without being told to, so a deployment file may be all that names them.
  std::set<std::string> names{"deployment_name", "enable_slurm_auth",  "project_id",
                              "region",          "slurm_cluster_name", "zone"};
  for (const Yaml& variable : children_of(document, "vars")) names.insert(variable.key);
  find_variables(document, names);
  return names;
}

Blueprint::Blueprint(const FileSystem& files, std::string folder, const Yaml& document, std::size_t text_size,
                     const Yaml& given, Mistakes& mistakes)
    : ExpressionScope(text_size), files_(files), folder_(std::move(folder)), mistakes_(mistakes) {
  for (const Yaml& item : children_of(document, "vars")) declared_[item.key] = &item;
  for (const Yaml& item : given.items) declared_[item.key] = &item;
  for (const Yaml& group : children_of(document, "deployment_groups")) {
    for (const Yaml& module : children_of(group, "modules")) add_module(module);
  }
}

void Blueprint::add_module(const Yaml& node) {
  const Yaml* id = node.find("id");
  const Yaml* source = node.find("source");
  if (id == nullptr || source == nullptr)
    return mistakes_.add(place_of(node), "a module needs an id and a source");
  const auto [first, is_new] = module_places_.try_emplace(id->text, modules_.size());
  if (!is_new) {
    return mistakes_.add_clash(place_of(*id),
                               fmt::format("a second module has the id `{}`", printable(id->text)),
                               "Rename one of them.", place_of(*modules_[first->second].node), "The first");
  }
  modules_.push_back({id->text, kind_of_source(source->text), &node});
}

BlueprintValue Blueprint::evaluate(const Yaml& node) {
  BlueprintValue value = shell_of(node, place_of(node));
  for (const Yaml& item : node.items) value.items.push_back(nested([&] { return evaluate(item); }));
  if (node.kind != Yaml::Kind::scalar) return value;
  value = charged(evaluate_text(node.text, *this));
  value.key = node.key;
  if (value.is_unknown()) value.text = node.text;
  give_place(value, place_of(node));
  return value;
}

BlueprintValue Blueprint::variable(const std::string& name) {
  const auto declared = declared_.find(name);
  if (declared == declared_.end()) return unset_variable(name, "not set", {});
  const Yaml& node = *declared->second;
  if (node.kind == Yaml::Kind::null) return unset_variable(name, "blank", place_of(node));
  // This stands in while the variable is worked out, so only one that refers to itself meets it.
  const auto [known, is_new] = values_.try_emplace(
      name, unknown_value({fmt::format("the variable `{}` is defined by itself", printable(name))}));
  if (is_new) known->second = evaluate(node);
  return charged(known->second);
}

BlueprintValue Blueprint::file(const std::string& path) {
  auto text = read_text(files_, path_of(path));
  if (text) return text_value(std::move(*text));
  return unknown_value({.cause = fmt::format("{} cannot be read: {}", printable(path), text.error().cause),
                        .remedy = "confc looks for it beside the blueprint."});
}

BlueprintValue Blueprint::setting(const BlueprintModule& module, std::string_view name) {
  const Yaml* settings = module.node->find("settings");
  const Yaml* own = settings == nullptr ? nullptr : settings->find(name);
  BlueprintValue value = own != nullptr             ? evaluate(*own)
                         : declared_.contains(name) ? variable(std::string(name))
                                                    : BlueprintValue{};
  value.key = name;
  give_place(value, place_of(*module.node));
  return value;
}

const BlueprintModule* Blueprint::module_named(const std::string& id, Place place) {
  if (const auto found = module_places_.find(id); found != module_places_.end())
    return &modules_[found->second];
  // A suggestion compares the id with every other.
  constexpr std::size_t most_suggestions = 20;
  std::vector<std::string_view> ids;
  if (mistakes_.size() < most_suggestions) {
    for (const BlueprintModule& module : modules_) ids.push_back(module.id);
  }
  mistakes_.add(place, fmt::format("no module has the id `{}`", printable(id)), suggestion(id, ids));
  return nullptr;
}

std::vector<const BlueprintModule*> Blueprint::inputs(const BlueprintModule& module, std::string_view name) {
  std::vector<const BlueprintModule*> found;
  const Yaml* settings = module.node->find("settings");
  if (settings != nullptr && settings->find(name) != nullptr) {
    for (const BlueprintValue& item : flattened(setting(module, name))) {
      if (!item.module.empty()) {
        found.push_back(module_named(item.module, item.place));
      } else if (item.kind != BlueprintValue::Kind::null) {
        mistakes_.add(item.place, fmt::format("confc reads {} only as outputs of other modules", name),
                      "Name those modules under `use`.");
      }
    }
  } else if (const Yaml* use = module.node->find("use"); use != nullptr && use->kind != Yaml::Kind::null) {
    for (const Yaml* id : items_of(*use)) found.push_back(module_named(id->text, place_of(*id)));
  }
  std::erase(found, nullptr);
  return found;
}

}  // namespace confc::spec::google
