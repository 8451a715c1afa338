#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// Reads and writes JSON straight into and out of C++ values, by one description of each type. A document of
// 100,000 jobs would take several times its size in memory as a tree.
namespace confc::live {

class JsonShape;

struct JsonSlot {
  void* value = nullptr;
  const JsonShape* shape = nullptr;  // null for a value that is passed over
};

using JsonScalar = std::variant<std::string_view, std::uint64_t, std::int64_t, double>;

class JsonShape {
 public:
  enum class Form { text, number, list, object };

  explicit JsonShape(Form form) : form_(form) {}
  virtual ~JsonShape() = default;

  Form form() const { return form_; }
  // False for a scalar that does not suit.
  virtual bool take(void* /*value*/, const JsonScalar& /*scalar*/) const { return false; }
  // A new item of a list, or the member of an object.
  virtual JsonSlot child(void* /*value*/, std::string_view /*key*/) const { return {}; }
  // An object leaves out its empty members.
  virtual bool is_empty(const void* value) const = 0;
  // The outermost `levels` of lists and objects have a line for each item.
  virtual void write(const void* value, int levels, std::string& out) const = 0;

 private:
  Form form_;
};

struct JsonFault {
  std::string cause;
  std::size_t offset = 0;  // of a fault of syntax
  bool is_syntax = false;
};

// Unknown members and nulls are passed over. After a value of the wrong type it reads on, and returns the
// first.
std::optional<JsonFault> read_json(std::string_view text, JsonSlot root);

void write_json_scalar(const JsonScalar& scalar, std::string& out);

// Writes the brackets, commas and keys of one list or object.
class JsonItems {
 public:
  JsonItems(JsonShape::Form form, int levels, std::string& out);
  void add(std::string_view key, const void* value, const JsonShape& shape);
  void close();

 private:
  bool is_object_;
  int levels_;
  bool is_first_ = true;
  std::string& out_;
};

// Specialised for each struct, with `static std::vector<JsonMember> members()`.
template <typename T>
struct JsonLayout;

template <typename T>
const JsonShape& shape_of();

struct JsonMember {
  std::string_view key;
  void* (*in)(void*) = nullptr;
  const JsonShape* shape = nullptr;
};

template <typename Owner, auto Field>
JsonMember json_member(std::string_view key) {
  using Value = std::remove_reference_t<decltype(std::declval<Owner&>().*Field)>;
  return {key, [](void* owner) -> void* { return &(static_cast<Owner*>(owner)->*Field); },
          &shape_of<Value>()};
}

class StructShape final : public JsonShape {
 public:
  explicit StructShape(std::vector<JsonMember> members)
      : JsonShape(Form::object), members_(std::move(members)) {}

  JsonSlot child(void* value, std::string_view key) const override;
  bool is_empty(const void* /*value*/) const override { return false; }
  void write(const void* value, int levels, std::string& out) const override;

 private:
  std::vector<JsonMember> members_;
};

template <typename T>
class ScalarShape final : public JsonShape {
  static constexpr bool is_text = std::is_same_v<T, std::string>;
  using Given = std::conditional_t<is_text, std::string_view, T>;

 public:
  ScalarShape() : JsonShape(is_text ? Form::text : Form::number) {}

  bool take(void* value, const JsonScalar& scalar) const override {
    T& target = *static_cast<T*>(value);
    if (const Given* exact = std::get_if<Given>(&scalar)) {
      target = *exact;
      return true;
    }
    if constexpr (std::is_signed_v<T>) {
      // The parser gives every whole number from 0 as unsigned.
      if (const auto* whole = std::get_if<std::uint64_t>(&scalar); whole && *whole <= INT64_MAX) {
        target = static_cast<T>(*whole);
        return true;
      }
    }
    return false;
  }
  bool is_empty(const void* value) const override { return *static_cast<const T*>(value) == T{}; }
  void write(const void* value, int /*levels*/, std::string& out) const override {
    write_json_scalar(Given(*static_cast<const T*>(value)), out);
  }
};

template <typename T>
class OptionalShape final : public JsonShape {
 public:
  OptionalShape() : JsonShape(shape_of<T>().form()) {}

  bool take(void* value, const JsonScalar& scalar) const override {
    return shape_of<T>().take(filled(value), scalar);
  }
  JsonSlot child(void* value, std::string_view key) const override {
    return shape_of<T>().child(filled(value), key);
  }
  bool is_empty(const void* value) const override { return !*static_cast<const std::optional<T>*>(value); }
  void write(const void* value, int levels, std::string& out) const override {
    shape_of<T>().write(&**static_cast<const std::optional<T>*>(value), levels, out);
  }

 private:
  static T* filled(void* value) {
    auto& target = *static_cast<std::optional<T>*>(value);
    return target ? &*target : &target.emplace();
  }
};

template <typename T>
class ListShape final : public JsonShape {
 public:
  ListShape() : JsonShape(Form::list) {}

  JsonSlot child(void* value, std::string_view /*key*/) const override {
    return {&static_cast<std::vector<T>*>(value)->emplace_back(), &shape_of<T>()};
  }
  bool is_empty(const void* value) const override {
    return static_cast<const std::vector<T>*>(value)->empty();
  }
  void write(const void* value, int levels, std::string& out) const override {
    JsonItems items(form(), levels, out);
    for (const T& item : *static_cast<const std::vector<T>*>(value)) items.add({}, &item, shape_of<T>());
    items.close();
  }
};

template <typename Map>
class MapShape final : public JsonShape {
  using Value = typename Map::mapped_type;

 public:
  MapShape() : JsonShape(Form::object) {}

  JsonSlot child(void* value, std::string_view key) const override {
    return {&(*static_cast<Map*>(value))[std::string(key)], &shape_of<Value>()};
  }
  bool is_empty(const void* value) const override { return static_cast<const Map*>(value)->empty(); }
  void write(const void* value, int levels, std::string& out) const override {
    JsonItems items(form(), levels, out);
    for (const auto& [key, item] : *static_cast<const Map*>(value)) items.add(key, &item, shape_of<Value>());
    items.close();
  }
};

template <typename T>
auto make_shape() {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return ScalarShape<T>();
  } else if constexpr (requires { typename T::mapped_type; }) {
    return MapShape<T>();
  } else if constexpr (requires(T value) { value.has_value(); }) {
    return OptionalShape<typename T::value_type>();
  } else if constexpr (requires { typename T::value_type; }) {
    return ListShape<typename T::value_type>();
  } else {
    return StructShape(JsonLayout<T>::members());
  }
}

template <typename T>
const JsonShape& shape_of() {
  static const auto shape = make_shape<T>();
  return shape;
}

}  // namespace confc::live
