#include "compiler/spec/google/expression.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec::google {
namespace {

using ValueKind = BlueprintValue::Kind;

// From the loosest to the tightest.
constexpr std::array<std::string_view, 6> operator_levels{"||", "&&", "== !=", "<= >= < >", "+ -", "* / %"};

bool is_name_start(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// In units of about one value's memory.
std::size_t weight_of(const BlueprintValue& value, std::size_t levels_left) {
  if (levels_left == 0) return std::size_t{1} << 32U;
  std::size_t weight = 1 + (value.text.size() + value.key.size()) / sizeof(BlueprintValue);
  for (const BlueprintValue& item : value.items) weight += weight_of(item, levels_left - 1);
  return weight;
}

BlueprintValue interpolated(std::vector<BlueprintValue> pieces) {
  std::erase_if(pieces,
                [](const auto& piece) { return piece.kind == ValueKind::scalar && piece.text.empty(); });
  if (pieces.size() == 1) return std::move(pieces.front());
  std::string text;
  for (BlueprintValue& piece : pieces) {
    if (piece.is_unknown()) return unknown_value(std::move(piece.why));
    if (piece.kind != ValueKind::scalar)
      return unknown_value({"a list, a map or null cannot be part of a text"});
    text += piece.text;
  }
  return text_value(std::move(text));
}

BlueprintValue item_of(BlueprintValue whole, const BlueprintValue& index) {
  if (whole.is_unknown()) return whole;
  if (index.is_unknown()) return index;
  if (const BlueprintValue* item = whole.find(index.text)) return *item;
  const auto number = parse_decimal(index.text);
  if (whole.kind == ValueKind::list && number && *number < whole.items.size())
    return std::move(whole.items[*number]);
  return unknown_value({fmt::format("this value has no item `{}`", printable(index.text))});
}

// Works an expression out as it reads it. After a fault it reads nothing more.
class ExpressionReader {
 public:
  ExpressionReader(std::string_view text, ExpressionScope& scope) : rest_(text), scope_(scope) {}

  std::string_view rest() const { return rest_; }
  bool failed() const { return fault_.has_value(); }

  BlueprintValue up_to(std::string_view closer) {
    BlueprintValue value = expression();
    expect(closer);
    return fault_ ? unknown_value(*fault_) : value;
  }

 private:
  bool take(std::string_view symbol) {
    while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
    if (fault_ || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  BlueprintValue refuse() {
    const std::string_view near = rest_.substr(0, std::min<std::size_t>(rest_.find('\n'), 20));
    if (!fault_) {
      fault_ = {.cause = near.empty()
                             ? "this expression is cut short"
                             : fmt::format("confc cannot read this expression at `{}`", printable(near)),
                .remedy = "Write the value out."};
    }
    return {};
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) refuse();
  }

  template <typename Test>
  std::string take_while(const Test& fits) {
    take("");
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, fits));
    rest_.remove_prefix(word.size());
    if (word.empty()) refuse();
    return word;
  }

  std::string name() {
    return take_while([](char c) { return is_name_start(c) || is_digit(c) || c == '-'; });
  }

  bool next_is(bool (*fits)(char)) { return take("") && !rest_.empty() && fits(rest_.front()); }

  template <typename Step>
  BlueprintValue deeper(const Step& step) {
    bool entered = false;
    BlueprintValue value = scope_.nested([&] {
      entered = true;
      return step();
    });
    if (!entered && !fault_) fault_ = value.why;
    return value;
  }

  BlueprintValue expression() {
    return deeper([&] {
      BlueprintValue test = operation(0);
      if (!take("?")) return test;
      BlueprintValue yes = expression();
      expect(":");
      BlueprintValue no = expression();
      if (const auto flag = test.flag()) return *flag ? yes : no;
      return test.is_unknown() ? test : unknown_value({"a condition must be true or false"});
    });
  }

  BlueprintValue operation(std::size_t level) {
    if (level == operator_levels.size()) return operand();
    const std::vector<std::string_view> symbols = split(operator_levels.at(level), " ");
    BlueprintValue left = operation(level + 1);
    for (;;) {
      const auto symbol = std::ranges::find_if(symbols, [&](std::string_view each) { return take(each); });
      if (symbol == symbols.end()) return left;
      left = apply_operator(*symbol, left, operation(level + 1));
    }
  }

  BlueprintValue operand() {
    const auto inner = [&] { return operand(); };
    if (take("-")) return apply_operator("-", number_value(0), deeper(inner));
    if (take("!")) return apply_operator("==", flag_value(false), deeper(inner));
    BlueprintValue value = term();
    for (;;) {
      if (take("[")) {
        value = item_of(std::move(value), up_to("]"));
      } else if (!rest_.starts_with("...") && take(".")) {
        value = item_of(std::move(value), text_value(name()));
      } else {
        return value;
      }
    }
  }

  BlueprintValue term() {
    if (take("(")) return up_to(")");
    if (take("[")) return {.kind = ValueKind::list, .items = items_up_to("]")};
    if (take("{")) return map();
    if (take("\"")) return quoted();
    if (next_is(is_digit)) return text_value(take_while([](char c) { return is_digit(c) || c == '.'; }));
    if (!next_is(is_name_start)) return refuse();
    std::string word = name();
    if (word == "null") return {};
    if (word == "true" || word == "false") return text_value(word);
    if (take("(")) return scope_.charged(call_function(word, items_up_to(")"), scope_));
    expect(".");
    if (word == "vars" || word == "var") return scope_.variable(name());
    if (word == "module") {
      word = name();
      expect(".");
    }
    BlueprintValue output = unknown_value(
        {.cause = fmt::format("{}.{} is known only once the blueprint is deployed", word, name()),
         .remedy = "Write the value out, or take it from a variable."});
    output.module = word;
    return output;
  }

  std::vector<BlueprintValue> items_up_to(std::string_view closer) {
    std::vector<BlueprintValue> items;
    while (!fault_ && !take(closer)) {
      items.push_back(expression());
      if (take(",")) continue;
      expect(closer);
      break;
    }
    return items;
  }

  BlueprintValue map() {
    BlueprintValue whole{.kind = ValueKind::map};
    while (!fault_ && !take("}")) {
      const BlueprintValue key = next_is(is_name_start) ? text_value(name()) : term();
      if (key.kind != ValueKind::scalar || (!take("=") && !take(":"))) return refuse();
      whole.items.push_back(expression());
      whole.items.back().key = key.text;
      take(",");
    }
    return whole;
  }

  BlueprintValue quoted() {
    std::vector<BlueprintValue> pieces{text_value("")};
    while (!fault_ && !rest_.empty()) {
      char c = rest_.front();
      rest_.remove_prefix(1);
      if (c == '"') return scope_.charged(interpolated(std::move(pieces)));
      if (c == '$' && rest_.starts_with('{')) {
        rest_.remove_prefix(1);
        pieces.push_back(up_to("}"));
        pieces.push_back(text_value(""));
        continue;
      }
      if ((c == '\\' && !rest_.empty()) || (c == '$' && rest_.starts_with("${"))) {
        c = rest_.front() == 'n' ? '\n' : rest_.front() == 't' ? '\t' : rest_.front();
        rest_.remove_prefix(1);
      }
      pieces.back().text += c;
    }
    return refuse();
  }

  std::string_view rest_;
  ExpressionScope& scope_;
  std::optional<Error> fault_;
};

}  // namespace

BlueprintValue ExpressionScope::past_limit() const {
  if (budget_ == 0) return unknown_value({"the variables expand to too much data"});
  return unknown_value({fmt::format("expressions and variables are nested more than {} deep", max_depth)});
}

BlueprintValue ExpressionScope::charged(const BlueprintValue& value) {
  if (budget_ != 0) budget_ -= std::min(weight_of(value, max_depth), budget_);
  return budget_ == 0 ? past_limit() : value;
}

BlueprintValue evaluate_text(std::string_view text, ExpressionScope& scope) {
  if (text.starts_with("((") && text.ends_with("))"))
    return ExpressionReader(text.substr(2), scope).up_to("))");
  if (text.starts_with("\\((") && text.ends_with("))")) return text_value(std::string(text.substr(1)));
  std::vector<BlueprintValue> pieces;
  for (std::size_t at = text.find("$("); at != std::string_view::npos; at = text.find("$(")) {
    // Backslashes count only before `$(`, where each two stand for one and an odd one makes it plain text.
    const std::size_t slashes = at - (text.substr(0, at).find_last_not_of('\\') + 1);
    pieces.push_back(text_value(std::string(text.substr(0, at - slashes + slashes / 2))));
    text.remove_prefix(at + 2);
    if (slashes % 2 == 1) {
      pieces.back().text += "$(";
      continue;
    }
    ExpressionReader reader(text, scope);
    pieces.push_back(reader.up_to(")"));
    if (reader.failed()) return pieces.back();
    text = reader.rest();
  }
  pieces.push_back(text_value(std::string(text)));
  return interpolated(std::move(pieces));
}

}  // namespace confc::spec::google
