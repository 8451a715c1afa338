#include "compiler/spec/import/yaml_text.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec {
namespace {

constexpr std::size_t line_width = 110;
constexpr std::size_t most_items_a_line_each = 8;

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

bool can_stand_bare(std::string_view text, bool in_flow) {
  constexpr std::string_view indicators = "-?:,[]{}#&*!|>'\"%@`~<= ";
  return !text.empty() && indicators.find(text.front()) == std::string_view::npos && !iequals(text, "null") &&
         !text.ends_with(':') && !text.ends_with(' ') && text.find(": ") == std::string_view::npos &&
         text.find_first_of(in_flow ? "#,[]{}?" : "#") == std::string_view::npos &&
         std::ranges::none_of(text, is_control);
}

std::string scalar_text(std::string_view text, bool in_flow) {
  if (can_stand_bare(text, in_flow)) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  }
  return quoted + '"';
}

std::string flow_text(const Yaml& node) {
  if (node.kind == Yaml::Kind::scalar) return scalar_text(node.text, true);
  const bool is_map = node.kind == Yaml::Kind::map;
  std::vector<std::string> items;
  for (const Yaml& item : node.items)
    items.push_back((is_map ? scalar_text(item.key, true) + ": " : "") + flow_text(item));
  return (is_map ? "{" : "[") + join(items, ", ") + (is_map ? "}" : "]");
}

// A `|` block holds any text of whole lines without control characters.
bool fits_a_block(std::string_view text) {
  return text.ends_with('\n') && !text.ends_with("\n\n") && !is_space(text.front()) &&
         std::ranges::none_of(text, [](char c) { return c != '\n' && is_control(c); });
}

// A list of scalars over as few lines as it needs.
std::string wrapped_list(const std::string& lead, const Yaml& list, const std::string& indent) {
  std::string text;
  std::string line = lead + " [";
  for (const Yaml& item : list.items) {
    const std::string word = flow_text(item) + (&item == &list.items.back() ? "]" : ",");
    if (&item == &list.items.front()) {
      line += word;
    } else if (line.size() + 1 + word.size() <= line_width) {
      line += " " + word;
    } else {
      text += std::exchange(line, indent + word) + "\n";
    }
  }
  return text + line + "\n";
}

// `lead` is the line so far, such as "  name:" or "  -".
void append_node(std::string& out, const std::string& lead, const Yaml& node, std::size_t depth) {
  const std::string indent(2 * (depth + 1), ' ');
  if (node.kind == Yaml::Kind::scalar) {
    const bool block = fits_a_block(node.text);
    out += lead + " " + (block ? "|" : scalar_text(node.text, false)) + "\n";
    if (!block) return;
    for (const std::string_view line :
         split_fields(std::string_view(node.text).substr(0, node.text.size() - 1), '\n')) {
      out += (line.empty() ? "" : indent) + std::string(line) + "\n";
    }
    return;
  }
  const bool is_map = node.kind == Yaml::Kind::map;
  const bool of_scalars =
      std::ranges::count(node.items, Yaml::Kind::scalar, &Yaml::kind) == std::ssize(node.items);
  const bool is_table =
      node.key == "switches" || node.key == "blocks" ||
      (depth == 1 && !of_scalars && (node.key == "qos" || node.key == "accounts" || node.key == "users"));
  const bool may_flow = is_map ? depth > 0 && !is_table : of_scalars;
  const std::string flow = may_flow || node.items.empty() ? lead + " " + flow_text(node) : "";
  if (!flow.empty() && flow.size() <= line_width) {
    out += flow + "\n";
    return;
  }
  if (!is_map && of_scalars && node.items.size() > most_items_a_line_each) {
    out += wrapped_list(lead, node, indent);
    return;
  }
  bool after_dash = is_map && lead.ends_with('-');
  if (!after_dash) out += lead + "\n";
  for (const Yaml& item : node.items) {
    const std::string start = after_dash ? lead + " " : indent;
    append_node(out, start + (is_map ? scalar_text(item.key, false) + ":" : "-"), item, depth + 1);
    after_dash = false;
  }
}

}  // namespace

std::string yaml_text(const Yaml& document) {
  std::string out;
  bool after_section = false;
  for (const Yaml& item : document.items) {
    std::string text;
    append_node(text, item.key + ":", item, 0);
    const bool is_section = std::ranges::count(text, '\n') > 1;
    if (!out.empty() && (is_section || after_section)) out += '\n';
    out += text;
    after_section = is_section;
  }
  return out;
}

}  // namespace confc::spec
