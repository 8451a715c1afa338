#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "compiler/spec/google/expression.h"

namespace confc::spec::google {
namespace {

using FunctionArguments = std::span<const BlueprintValue>;
// Empty when the arguments do not suit the function.
using FunctionResult = std::optional<BlueprintValue>;

bool is_scalar(const BlueprintValue& value) { return value.kind == BlueprintValue::Kind::scalar; }
bool is_list(const BlueprintValue& value) { return value.kind == BlueprintValue::Kind::list; }

bool are_texts(FunctionArguments given, std::size_t count) {
  return given.size() == count && std::ranges::all_of(given, is_scalar);
}

FunctionResult call_concat(FunctionArguments given) {
  if (!std::ranges::all_of(given, is_list)) return {};
  BlueprintValue all{.kind = BlueprintValue::Kind::list};
  for (const BlueprintValue& list : given)
    all.items.insert(all.items.end(), list.items.begin(), list.items.end());
  return all;
}

FunctionResult call_flatten(FunctionArguments given) {
  if (given.size() != 1 || !is_list(given[0])) return {};
  return BlueprintValue{.kind = BlueprintValue::Kind::list, .items = flattened(given[0])};
}

FunctionResult call_merge(FunctionArguments given) {
  std::map<std::string, const BlueprintValue*> items;
  for (const BlueprintValue& map : given) {
    if (is_scalar(map) || is_list(map)) return {};
    for (const BlueprintValue& item : map.items) items[item.key] = &item;
  }
  BlueprintValue all{.kind = BlueprintValue::Kind::map};
  for (const auto& entry : items) all.items.push_back(*entry.second);
  return all;
}

FunctionResult call_lookup(FunctionArguments given) {
  if (given.size() != 3 || given[0].kind != BlueprintValue::Kind::map) return {};
  const BlueprintValue* found = given[0].find(given[1].text);
  return found == nullptr ? given[2] : *found;
}

FunctionResult call_length(FunctionArguments given) {
  if (given.size() != 1) return {};
  return number_value(
      static_cast<double>(is_scalar(given[0]) ? given[0].text.size() : given[0].items.size()));
}

FunctionResult call_join(FunctionArguments given) {
  if (given.size() != 2 || !is_scalar(given[0]) || !is_list(given[1])) return {};
  if (given[0].text.size() * given[1].items.size() > max_file_bytes) return {};
  std::vector<std::string> texts;
  for (const BlueprintValue& item : given[1].items) {
    if (!is_scalar(item)) return item.is_unknown() ? FunctionResult(item) : std::nullopt;
    texts.push_back(item.text);
  }
  return text_value(join(texts, given[0].text));
}

FunctionResult call_format(FunctionArguments given) {
  if (given.empty() || !are_texts(given, given.size())) return {};
  const std::string& pattern = given[0].text;
  std::string text;
  std::size_t next = 1;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_verb = pattern[at] == '%';
    if (is_verb) ++at;
    if (!is_verb || pattern[at] == '%') {
      text += pattern[at];
    } else if ((pattern[at] == 's' || pattern[at] == 'd' || pattern[at] == 'v') && next < given.size()) {
      text += given[next++].text;
    } else {
      return {};
    }
  }
  return text_value(std::move(text));
}

// A pattern between slashes is a regular expression, which is not supported.
FunctionResult call_replace(FunctionArguments given) {
  if (!are_texts(given, 3)) return {};
  const std::string& pattern = given[1].text;
  if (pattern.empty() || (pattern.size() > 1 && pattern.starts_with('/') && pattern.ends_with('/')))
    return {};
  std::string_view rest = given[0].text;
  std::string text;
  for (std::size_t at = rest.find(pattern); at != std::string_view::npos; at = rest.find(pattern)) {
    text.append(rest.substr(0, at)).append(given[2].text);
    rest.remove_prefix(at + pattern.size());
    if (text.size() > max_file_bytes) return {};
  }
  return text_value(text.append(rest));
}

FunctionResult call_substr(FunctionArguments given) {
  if (!are_texts(given, 3)) return {};
  const auto first = parse_decimal(given[1].text);
  const auto count = given[2].text == "-1" ? given[0].text.size() : parse_decimal(given[2].text);
  if (!first || !count) return {};
  return text_value(given[0].text.substr(std::min<std::size_t>(*first, given[0].text.size()), *count));
}

template <auto change>
FunctionResult call_on_text(FunctionArguments given) {
  return are_texts(given, 1) ? FunctionResult(text_value(std::string(change(given[0].text)))) : std::nullopt;
}

template <bool up>
FunctionResult call_round(FunctionArguments given) {
  const auto number = given.size() == 1 ? given[0].number() : std::nullopt;
  if (!number) return {};
  return number_value(up ? std::ceil(*number) : std::floor(*number));
}

template <bool largest>
FunctionResult call_extreme(FunctionArguments given) {
  if (given.empty() ||
      !std::ranges::all_of(given, [](const auto& each) { return each.number().has_value(); }))
    return {};
  const auto ends = std::ranges::minmax_element(given, {}, &BlueprintValue::number);
  return largest ? *ends.max : *ends.min;
}

FunctionResult call_identity(FunctionArguments given) {
  return given.size() == 1 ? FunctionResult(given[0]) : std::nullopt;
}

struct BlueprintFunction {
  std::string_view name;
  FunctionResult (*call)(FunctionArguments);
};

// ghpc_stage copies a file from beside the blueprint, so its argument is where confc finds that file.
constexpr auto blueprint_functions = std::to_array<BlueprintFunction>({
    {"ceil", call_round<true>},
    {"concat", call_concat},
    {"flatten", call_flatten},
    {"floor", call_round<false>},
    {"format", call_format},
    {"ghpc_stage", call_identity},
    {"join", call_join},
    {"length", call_length},
    {"lookup", call_lookup},
    {"lower", call_on_text<to_lower>},
    {"max", call_extreme<true>},
    {"merge", call_merge},
    {"min", call_extreme<false>},
    {"replace", call_replace},
    {"substr", call_substr},
    {"tobool", call_identity},
    {"tolist", call_identity},
    {"tomap", call_identity},
    {"tonumber", call_identity},
    {"tostring", call_identity},
    {"trimspace", call_on_text<trim>},
    {"upper", call_on_text<to_upper>},
});

std::optional<bool> are_equal(const BlueprintValue& left, const BlueprintValue& right) {
  if (left.kind != right.kind || left.items.size() != right.items.size()) return false;
  if (!left.items.empty()) return {};
  if (left.number() && right.number()) return left.number() == right.number();
  return left.flag() && right.flag() ? left.flag() == right.flag() : left.text == right.text;
}

FunctionResult calculate(std::string_view symbol, double left, double right) {
  if (symbol == "<") return flag_value(left < right);
  if (symbol == ">") return flag_value(left > right);
  if (symbol == "<=") return flag_value(left <= right);
  if (symbol == ">=") return flag_value(left >= right);
  if (symbol == "+") return number_value(left + right);
  if (symbol == "-") return number_value(left - right);
  if (symbol == "*") return number_value(left * right);
  if (right == 0) return {};
  return number_value(symbol == "/" ? left / right : std::fmod(left, right));
}

}  // namespace

BlueprintValue call_function(std::string_view name, std::span<const BlueprintValue> arguments,
                             ExpressionScope& scope) {
  if (name == "coalesce") {
    for (const BlueprintValue& each : arguments) {
      if (is_scalar(each) ? !each.text.empty() : each.kind != BlueprintValue::Kind::null) return each;
    }
  }
  const auto unknown = std::ranges::find_if(arguments, &BlueprintValue::is_unknown);
  if (unknown != arguments.end()) {
    // An output such as `partitions` is a list, of which confc needs to know only the module.
    const bool joins_outputs = name == "concat" && std::ranges::all_of(arguments, [](const auto& each) {
                                 return is_list(each) || !each.module.empty();
                               });
    if (!joins_outputs) return *unknown;
    return {.kind = BlueprintValue::Kind::list, .items = {arguments.begin(), arguments.end()}};
  }
  if (name == "file" && are_texts(arguments, 1)) return scope.file(arguments[0].text);
  const auto function = std::ranges::find(blueprint_functions, name, &BlueprintFunction::name);
  if (function != blueprint_functions.end()) {
    if (FunctionResult result = function->call(arguments)) return std::move(*result);
  }
  return unknown_value({.cause = fmt::format("confc cannot work out this call of {}()", name),
                        .remedy = "Write the value out."});
}

BlueprintValue apply_operator(std::string_view symbol, const BlueprintValue& left,
                              const BlueprintValue& right) {
  if (left.is_unknown() || right.is_unknown()) return unknown_value((left.is_unknown() ? left : right).why);
  if (symbol == "==" || symbol == "!=") {
    if (const auto equal = are_equal(left, right)) return flag_value(*equal == (symbol == "=="));
  } else if (symbol == "&&" || symbol == "||") {
    if (left.flag() && right.flag())
      return flag_value(symbol == "&&" ? *left.flag() && *right.flag() : *left.flag() || *right.flag());
  } else if (left.number() && right.number()) {
    if (FunctionResult result = calculate(symbol, *left.number(), *right.number())) return std::move(*result);
  }
  return unknown_value({fmt::format("`{}` cannot take these two values", symbol)});
}

}  // namespace confc::spec::google
