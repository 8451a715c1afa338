#include "live/json_shape.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "compiler/source/encoding.h"

namespace confc::live {
namespace {

// nlohmann's lexer copies each character twice, and alone would take half the time that `confc why` may. So
// this one points into the text, and leaves only escapes to the library. Each function is false on a fault of
// syntax.
class SlotFiller {
 public:
  explicit SlotFiller(std::string_view text) : text_(text), at_(leading_mark(text).size()) {}

  std::optional<JsonFault> fill(JsonSlot root) {
    if (value(root, 0) && peek() == '\0' && at_ == text_.size()) return std::move(fault_);
    return JsonFault{.offset = at_ + 1, .is_syntax = true};
  }

 private:
  // The next character that is no space, or 0 at the end.
  char peek() {
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c != ' ' && c != '\n' && c != '\r' && c != '\t') return c;
    }
    return '\0';
  }

  bool skip(char expected) {
    if (peek() != expected) return false;
    ++at_;
    return true;
  }

  void refuse(JsonSlot target) {
    constexpr std::array forms{"text", "a number of its kind", "a list", "an object"};
    if (target.shape && !fault_)
      fault_ = {.cause = fmt::format("`{}` must be {}", key_,
                                     forms[static_cast<std::size_t>(target.shape->form())])};
  }

  void take(JsonSlot target, const JsonScalar& scalar) {
    if (target.shape && !target.shape->take(target.value, scalar)) refuse(target);
  }

  bool quoted(std::string_view& found, std::string& unescaped) {
    if (!skip('"')) return false;
    const std::size_t begin = at_;
    bool has_escapes = false;
    for (; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      if (text_[at_] != '\\') continue;
      has_escapes = true;
      if (at_ + 1 < text_.size()) ++at_;
    }
    if (at_ == text_.size()) return false;
    found = text_.substr(begin, at_ - begin);
    if (has_escapes) {
      const auto read = nlohmann::json::parse(text_.substr(begin - 1, found.size() + 2), nullptr, false);
      if (!read.is_string()) return false;
      found = unescaped = read.get<std::string>();
    }
    ++at_;
    return true;
  }

  template <typename Number>
  bool number(JsonSlot target, std::string_view word) {
    Number read{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), read);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(static_cast<double>(read)))
      return false;
    take(target, read);
    return true;
  }

  bool bare_word(JsonSlot target) {
    const std::size_t begin = at_;
    while (at_ < text_.size() && text_[at_] > ' ' && text_[at_] != ',' && text_[at_] != '}' &&
           text_[at_] != ']')
      ++at_;
    const std::string_view word = text_.substr(begin, at_ - begin);
    if (number<std::uint64_t>(target, word) || number<std::int64_t>(target, word) ||
        number<double>(target, word))
      return true;
    if (word != "true" && word != "false") return word == "null";
    refuse(target);
    return true;
  }

  bool items(JsonSlot target, JsonShape::Form form, int depth) {
    const bool is_object = form == JsonShape::Form::object;
    const char close = is_object ? '}' : ']';
    const bool suits = target.shape && target.shape->form() == form;
    if (!suits) refuse(target);
    ++at_;
    if (skip(close)) return true;
    do {
      if (is_object && !(quoted(key_, unescaped_key_) && skip(':'))) return false;
      if (!value(suits ? target.shape->child(target.value, key_) : JsonSlot{}, depth + 1)) return false;
    } while (skip(','));
    return skip(close);
  }

  bool value(JsonSlot target, int depth) {
    constexpr int deepest = 64;
    const char first = peek();
    if (first == '{' || first == '[')
      return depth < deepest &&
             items(target, first == '{' ? JsonShape::Form::object : JsonShape::Form::list, depth);
    if (first != '"') return bare_word(target);
    std::string_view text;
    if (!quoted(text, unescaped_text_)) return false;
    take(target, text);
    return true;
  }

  std::string_view text_;
  std::size_t at_;
  std::string_view key_;
  std::string unescaped_key_;
  std::string unescaped_text_;
  std::optional<JsonFault> fault_;
};

void write_json_text(std::string_view text, std::string& out) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    out.append("\"").append(text).append("\"");
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace

std::optional<JsonFault> read_json(std::string_view text, JsonSlot root) {
  return SlotFiller(text).fill(root);
}

void write_json_scalar(const JsonScalar& scalar, std::string& out) {
  if (const auto* text = std::get_if<std::string_view>(&scalar)) return write_json_text(*text, out);
  std::visit([&](auto number) { fmt::format_to(std::back_inserter(out), "{}", number); }, scalar);
}

JsonItems::JsonItems(JsonShape::Form form, int levels, std::string& out)
    : is_object_(form == JsonShape::Form::object), levels_(levels), out_(out) {
  out_ += is_object_ ? '{' : '[';
}

void JsonItems::add(std::string_view key, const void* value, const JsonShape& shape) {
  if (!std::exchange(is_first_, false)) out_ += ',';
  if (levels_ > 0) out_ += '\n';
  if (is_object_) {
    write_json_text(key, out_);
    out_ += ':';
  }
  shape.write(value, levels_ - 1, out_);
}

void JsonItems::close() {
  if (levels_ > 0) out_ += '\n';
  out_ += is_object_ ? '}' : ']';
}

JsonSlot StructShape::child(void* value, std::string_view key) const {
  for (const JsonMember& member : members_) {
    if (member.key == key) return {member.in(value), member.shape};
  }
  return {};
}

void StructShape::write(const void* value, int levels, std::string& out) const {
  JsonItems items(form(), levels, out);
  for (const JsonMember& member : members_) {
    const void* field = member.in(const_cast<void*>(value));
    if (!member.shape->is_empty(field)) items.add(member.key, field, *member.shape);
  }
  items.close();
}

}  // namespace confc::live
