// Turns the files in keys/ into constant tables, so that confc parses no schema when it starts.
// Usage: make_key_tables OUTPUT FILE...   The format is described in keys/README.md.

#include <cctype>
#include <cstdio>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "table_text.h"

namespace {

using namespace table_text;

std::string lower(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

// A choice is `NAME`, `NAME RELEASES`, or a map with a name.
std::string choice_row(const YAML::Node& node) {
  if (node.IsScalar()) {
    const std::string& text = node.Scalar();
    const auto space = text.find(' ');
    return "{" + literal(text.substr(0, space)) + ", " +
           releases(space == std::string::npos ? "all" : text.substr(space + 1)) + "}";
  }
  Entry entry("a value", node);
  std::string row = "{" + literal(entry.text("name"));
  row += ", " + releases(entry.text("releases", "all"));
  row += ", " + releases(entry.text("deprecated"));
  row += ", " + literal(entry.text("alias_of"));
  row += ", " + literal(entry.text("replacement"));
  row += ", " + entry.text("min", "{}");
  row += ", " + entry.text("max", "{}");
  entry.finish();
  return row + "}";
}

class Tables {
 public:
  void add_file(const std::string& path) {
    for (const auto& scope : YAML::LoadFile(path)) {
      for (const auto& key : scope.second) add_key(scope.first.Scalar(), key.first.Scalar(), scope.second);
    }
  }

  std::string header() const {
    std::string out = "#pragma once\n#include \"compiler/schema/key.h\"\nnamespace confc::key_tables {\n";
    out += arrays_.code();
    std::string cases;
    for (const auto& [scope, rows] : scopes_) {
      out += "inline constexpr Key " + scope + "[] = {\n";
      for (const auto& [name, row] : rows) out += row + ",\n";
      out += "};\n";
      cases += "case Scope::" + scope + ": return " + scope + ";\n";
    }
    return out + "constexpr std::span<const Key> of(Scope scope) {\nswitch (scope) {\n" + cases +
           "default: return {};\n}\n}\n}\n";
  }

 private:
  std::string add_choices(const YAML::Node& list) {
    std::vector<std::string> rows;
    for (const auto& item : list) rows.push_back(choice_row(item));
    return arrays_.add("Choice", rows);
  }

  std::string add_defaults(const YAML::Node& node) {
    std::vector<std::string> rows;
    if (node.IsScalar()) rows.push_back("{ReleaseSet::all(), " + literal(node.Scalar()) + "}");
    for (const auto& item : node) {
      rows.push_back("{" + releases(item.first.Scalar()) + ", " + literal(item.second.Scalar()) + "}");
    }
    return arrays_.add("KeyDefault", rows);
  }

  void add_key(const std::string& scope, const std::string& name, const YAML::Node& keys) {
    static const std::set<std::string> numbers{"u16", "u32", "u64"};
    Entry entry(name, keys[name]);
    const std::string usual_name = entry.text("alias_of");
    if (!usual_name.empty()) entry.inherit(keys[usual_name]);
    std::string row = "{.name = " + literal(name) + ", .scope = Scope::" + scope;
    const auto put = [&](const std::string& member, const std::string& code) {
      row += ", ." + member + " = " + code;
    };

    put("parsed", releases(entry.text("releases", "all")));
    put("alias_of", literal(usual_name));
    if (const std::string opens = entry.text("opens"); !opens.empty()) put("opens", "Scope::" + opens);
    put("meaning", literal(entry.text("meaning")));
    const std::string type = entry.text("type", "text");
    put("type", "ValueType::" + (numbers.contains(type) ? "number" : type));
    if (numbers.contains(type)) put("bits", type.substr(1));
    for (const char* bound : {"min", "max"}) {
      if (const std::string value = entry.text(bound); !value.empty()) put(bound, value + "ULL");
    }
    put("unit", literal(entry.text("unit")));
    put("plugin_kind", literal(entry.text("kind")));
    put("loader", "Loader::" + entry.text("loader", "slurmctld"));
    put("kind_optional", releases(entry.text("kind_optional")));
    put("choices", add_choices(entry.take("values")));
    put("defaults", add_defaults(entry.take("default")));
    for (const char* set : {"deprecated", "ignored", "refused", "repeats", "lenient"})
      put(set, releases(entry.text(set)));
    for (const char* field : {"replacement", "advice"}) put(field, literal(entry.text(field)));
    put("secret", entry.text("secret", "false"));
    put("plugins", literal(entry.text("plugins")));
    entry.finish();
    if (!scopes_[scope].emplace(lower(name), row + "}").second)
      throw std::runtime_error(name + " stands twice");
  }

  std::map<std::string, std::map<std::string, std::string>> scopes_;
  ConstantArrays arrays_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: make_key_tables OUTPUT FILE...\n", stderr);
    return 2;
  }
  Tables tables;
  for (int i = 2; i < argc; ++i) {
    try {
      tables.add_file(argv[i]);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", argv[i], error.what());
      return 1;
    }
  }
  std::ofstream out(argv[1]);
  out << tables.header() << std::flush;
  return out ? 0 : 1;
}
