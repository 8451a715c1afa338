#include "live/json_shape.h"

#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace confc::live {
namespace {

// Takes the parser's events, and keeps only the path to the value under way.
class SlotFiller {
 public:
  explicit SlotFiller(JsonSlot root) : next_(root) {}

  bool null() {
    slot();
    return true;
  }
  bool boolean(bool /*value*/) { return refuse(slot()); }
  bool binary(nlohmann::json::binary_t& /*value*/) { return refuse(slot()); }
  bool number_integer(std::int64_t value) { return take(value); }
  bool number_unsigned(std::uint64_t value) { return take(value); }
  bool number_float(double value, const std::string& /*text*/) { return take(value); }
  bool string(std::string& value) { return take(std::string_view(value)); }
  bool start_object(std::size_t /*size*/) { return open(JsonShape::Form::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonShape::Form::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) {
    const JsonSlot owner = open_.back();
    next_ = owner.shape ? owner.shape->child(owner.value, name) : JsonSlot{};
    key_.swap(name);
    return true;
  }
  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) {
    fault = {.offset = offset, .is_syntax = true};
    return false;
  }

  std::optional<JsonFault> fault;

 private:
  JsonSlot slot() {
    const JsonSlot owner = open_.empty() ? JsonSlot{} : open_.back();
    if (owner.shape && owner.shape->form() == JsonShape::Form::list)
      return owner.shape->child(owner.value, {});
    return std::exchange(next_, {});
  }

  bool refuse(JsonSlot target) {
    constexpr std::array forms{"text", "a number of its kind", "a list", "an object"};
    if (target.shape && !fault)
      fault = {.cause = fmt::format("`{}` must be {}", key_,
                                    forms[static_cast<std::size_t>(target.shape->form())])};
    return true;
  }

  bool take(const JsonScalar& scalar) {
    const JsonSlot target = slot();
    return !target.shape || target.shape->take(target.value, scalar) || refuse(target);
  }

  bool open(JsonShape::Form form) {
    const JsonSlot target = slot();
    const bool suits = target.shape && target.shape->form() == form;
    open_.push_back(suits ? target : JsonSlot{});
    return suits || refuse(target);
  }

  std::vector<JsonSlot> open_;
  JsonSlot next_;
  std::string key_;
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
  SlotFiller filler(root);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &filler);
  return std::move(filler.fault);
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
