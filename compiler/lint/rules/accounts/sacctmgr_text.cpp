#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;
using accounting::Entity;

struct TextFault {
  std::string_view cause;
  std::string_view remedy;
};

std::optional<TextFault> fault_in_text(std::string_view text, Entity entity) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }))
    return TextFault{"holds a control character", "Take out the tab, the line break or whatever it is."};
  if (entity != Entity::reservation && text.find_first_of("'\"") != std::string_view::npos)
    return TextFault{"holds a quote, for which sacctmgr would store a backtick",
                     "Write a backtick or a typographic quote, or leave it out."};
  return std::nullopt;
}

std::optional<TextFault> fault_in_name(std::string_view name, Entity entity) {
  constexpr std::size_t longest_name = 255;
  if (name.find(',') != std::string_view::npos)
    return TextFault{"holds a comma, so Slurm would take it for several names", "Rename it."};
  if (name.size() > longest_name)
    return TextFault{"is longer than the 255 bytes that the database keeps", "Shorten it."};
  return fault_in_text(name, entity);
}

void check_qos_list(const Context& context, const Declaration& declaration, Report& report) {
  const accounting::NameList& names = declaration.values.names(Attribute::qos);
  const auto is_edit = [](const std::string& name) { return name.starts_with('+') || name.starts_with('-'); };
  if (std::ranges::none_of(names, is_edit) || std::ranges::all_of(names, is_edit)) return;
  report.error(place_of(context, declaration, Attribute::qos), {},
               "sacctmgr refuses a QOS list that has both plain names and `+` or `-`",
               "Write the whole list, or give each name a `+` or `-`.");
}

void check_user_case(const Context& context, const Declaration& user, Report& report) {
  if (std::ranges::none_of(user.name, [](char c) { return c >= 'A' && c <= 'Z'; })) return;
  if (icontains(context.config.slurmdbd.settings.text("Parameters"), "PreserveCaseUser")) return;
  report.warning(place_of(context, user), fmt::format("sacctmgr turns {} to lower case", user.title()),
                 "Write it in lower case, or set `Parameters=PreserveCaseUser` in slurmdbd.conf.");
}

void check_texts(const Context& context, const Declaration& declaration, Report& report) {
  const Entity entity = declaration.entity;
  const std::string& name = declaration.key != nullptr ? declaration.key->partition : declaration.name;
  if (const auto fault = fault_in_name(name, entity)) {
    report.error(place_of(context, declaration), {},
                 fmt::format("the name `{}` {}", printable(name.substr(0, 80)), fault->cause),
                 std::string(fault->remedy));
  }
  for (const auto& [attribute, value] : declaration.values) {
    std::optional<TextFault> fault;
    if (const auto* text = std::get_if<std::string>(&value)) fault = fault_in_text(*text, entity);
    if (const auto* names = std::get_if<accounting::NameList>(&value))
      fault = fault_in_text(join(*names), entity);
    if (!fault) continue;
    report.error(place_of(context, declaration, attribute), {},
                 fmt::format("`{}` {}", facts_of(attribute).name, fault->cause), std::string(fault->remedy));
  }
  if (entity == Entity::user) check_user_case(context, declaration, report);
  check_qos_list(context, declaration, report);
}

void check_sacctmgr_text(const Context& context, Report& report) {
  for_each_declaration(context,
                       [&](const Declaration& declaration) { check_texts(context, declaration, report); });
}

}  // namespace

extern const Rule sacctmgr_text_rule{
    .name = "sacctmgr-text",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A name or a text is one that sacctmgr or scontrol would refuse or change.",
    .explanation =
        "sacctmgr stores a backtick for each quote, splits names at commas, cuts them at 255 bytes, and "
        "turns user names to lower case unless slurmdbd.conf has `Parameters=PreserveCaseUser`. An "
        "association has either a QOS list of its own or `+` and `-` edits to its parent's. Colons, equals "
        "signs, spaces and UTF-8 are kept.",
    .bad =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics':Description=\"Bob's lab\"\n",
    .good =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics':Description='lab 3: x=y'\n",
    .check = check_sacctmgr_text,
};

}  // namespace confc::lint
