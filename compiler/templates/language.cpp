#include "compiler/templates/language.h"

#include <algorithm>
#include <initializer_list>

#include "compiler/templates/tags.h"

namespace confc::templates {
namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != std::string_view::npos; });
}

// Both write {{ }}, but only Go has .Values, $node and `end` between them.
bool has_go_action(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("{{", at)) != std::string_view::npos;) {
    at = std::min(text.find_first_not_of("{- \t", at), text.size());
    const std::string_view action = text.substr(at, 80).substr(0, text.substr(at, 80).find("}}"));
    const std::string_view word = leading_word(action);
    if (action.starts_with('.') || action.starts_with('$') || action.starts_with("/*") || word == "end" ||
        word == "include" || word == "template" || holds_any(action, {" .Values", " $"}))
      return true;
  }
  return false;
}

}  // namespace

std::string_view without_suffix(std::string_view name) {
  for (const std::string_view suffix : suffixes) {
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

std::optional<Language> language_of(std::string_view name, std::string_view text) {
  const std::string_view suffix = name.substr(without_suffix(name).size());
  if (suffix == ".j2") return Language::ansible;
  if (suffix == ".jinja" || suffix == ".jinja2") return Language::jinja;
  if (suffix == ".erb") return Language::erb;
  if (suffix == ".epp") return Language::epp;
  if (suffix == ".ww" || suffix == ".gotmpl") return Language::go;
  if (holds_any(text, {"<%= $", "<%=$", "<% if $", "<%- if $", "<% |", "<%- |"})) return Language::epp;
  if (holds_any(text, {"<%"})) return Language::erb;
  if (holds_any(text, {"{%"})) return Language::ansible;
  if (has_go_action(text)) return Language::go;
  if (holds_any(text, {"{{", "{#"})) return Language::ansible;
  return suffix.empty() ? std::nullopt : std::optional(Language::fields);
}

}  // namespace confc::templates
