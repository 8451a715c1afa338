#pragma once

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <yaml-cpp/yaml.h>

// What the generators share: reading YAML strictly, and writing C++.
namespace table_text {

using Fields = std::map<std::string, YAML::Node>;

inline std::string literal(const std::string& text) {
  std::ostringstream out;
  out << std::quoted(text);
  return out.str();
}

// A misspelt release becomes a name that the compiler refuses.
inline std::string release(std::string name, const char* open_end) {
  if (name.empty()) return open_end;
  std::ranges::replace(name, '.', '_');
  return "Release::v" + name;
}

// "all", "none", or ranges such as "..22.05", "23.02..24.11" and "25.05.." between spaces.
inline std::string releases(const std::string& text) {
  if (text == "all") return "ReleaseSet::all()";
  std::string bits = "0U";
  std::istringstream ranges(text == "none" ? "" : text);
  for (std::string range; ranges >> range;) {
    const auto dots = range.find("..");
    const std::string last = dots == std::string::npos ? range : range.substr(dots + 2);
    bits += " | ReleaseSet::between(" + release(range.substr(0, dots), "oldest_release") + ", " +
            release(last, "newest_release") + ").bits";
  }
  return "ReleaseSet{" + bits + "}";
}

// The fields of one map. Each is taken once, and one that is left over is a mistake.
class Entry {
 public:
  Entry(std::string name, const YAML::Node& map) : name_(std::move(name)) { inherit(map); }

  // Fills in the fields that this entry lacks.
  void inherit(const YAML::Node& map) {
    for (const auto& field : map) fields_.emplace(field.first.Scalar(), field.second);
  }
  YAML::Node take(const std::string& field) {
    auto found = fields_.extract(field);
    return found ? found.mapped() : YAML::Node();
  }
  std::string text(const std::string& field, const std::string& otherwise = {}) {
    const YAML::Node value = take(field);
    return value.IsNull() ? otherwise : value.as<std::string>();
  }
  void finish() const {
    if (!fields_.empty()) throw std::runtime_error(name_ + ": unknown field " + fields_.begin()->first);
  }

 private:
  std::string name_;
  Fields fields_;
};

// The arrays to which the rows of a table refer.
class ConstantArrays {
 public:
  // The expression for a span of these rows.
  std::string add(const std::string& type, const std::vector<std::string>& rows) {
    if (rows.empty()) return "{}";
    std::string name = "list_" + std::to_string(count_++);
    code_ += "inline constexpr " + type + " " + name + "[] = {\n";
    for (const std::string& row : rows) code_ += row + ",\n";
    code_ += "};\n";
    return name;
  }

  const std::string& code() const { return code_; }

 private:
  std::string code_;
  int count_ = 0;
};

}  // namespace table_text
