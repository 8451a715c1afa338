// Turns accounting.yaml, which describes its own format, into a constant table.
// Usage: make_accounting_table OUTPUT FILE

#include <cstdio>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "table_text.h"

namespace {

using namespace table_text;

class AttributeTable {
 public:
  void add(const std::string& id, const YAML::Node& node) {
    static const std::set<std::string> cleared_by_minus_one{"count",  "minutes", "seconds",
                                                            "shares", "factor",  "tres"};
    Entry entry(id, node);
    rows_ += "{.attribute = Attribute::" + id;
    const auto put = [&](const std::string& member, const std::string& code) {
      rows_ += ", ." + member + " = " + code;
    };
    const std::string name = entry.text("name");
    const std::string command = entry.text("command", name);
    const std::string kind = entry.text("kind");
    const std::string clear = entry.text("clear", cleared_by_minus_one.contains(kind) ? "-1" : "");
    put("name", literal(name));
    put("command", literal(command));
    put("column", literal(entry.text("column", command)));
    put("spec", literal(entry.text("spec", id)));
    put("kind", "AttributeKind::" + kind);
    std::string entities = "0U";
    for (const auto& entity : entry.take("of"))
      entities += " | 1U << unsigned(Entity::" + entity.Scalar() + ")";
    put("entities", entities);
    put("releases", releases(entry.text("releases", "all")));
    put("is_limit", entry.text("limit", "false"));
    for (const char* flag : {"inherited", "keeps_case", "bare_seconds"}) put(flag, entry.text(flag, "false"));
    put("clearable", clear == "never" ? "false" : "true");
    put("clear", literal(clear == "never" ? "" : clear));
    put("fallback", literal(entry.text("fallback")));
    std::vector<std::string> choices;
    for (const auto& value : entry.take("values")) choices.push_back(choice(value.Scalar()));
    put("choices", arrays_.add("AttributeChoice", choices));
    std::vector<std::string> spellings{spelling(name), spelling(command)};
    for (const auto& word : entry.take("also")) spellings.push_back(spelling(word.Scalar()));
    put("spellings", arrays_.add("AttributeSpelling", spellings));
    put("meaning", literal(entry.text("meaning")));
    entry.finish();
    rows_ += "},\n";
  }

  std::string header() const {
    return "#pragma once\n#include \"compiler/accounting/field.h\"\nnamespace confc::accounting::table {\n" +
           arrays_.code() + "inline constexpr AttributeFacts attributes[] = {\n" + rows_ + "};\n}\n";
  }

 private:
  // NAME [RELEASES] [=ALIAS...]
  std::string choice(const std::string& text) {
    std::istringstream words(text);
    std::string name;
    std::string known_in = "all";
    std::vector<std::string> aliases;
    words >> name;
    for (std::string word; words >> word;) {
      if (word.starts_with('=')) {
        aliases.push_back(literal(word.substr(1)));
      } else {
        known_in = word;
      }
    }
    return "{" + literal(name) + ", " + releases(known_in) + ", " + arrays_.add("std::string_view", aliases) +
           "}";
  }

  // WORD[/SHORTEST][=TRES]
  static std::string spelling(const std::string& text) {
    const auto equals = text.find('=');
    const std::string tres = equals == std::string::npos ? "" : text.substr(equals + 1);
    const std::string word = text.substr(0, equals);
    const auto slash = word.find('/');
    const std::string shortest =
        slash == std::string::npos ? std::to_string(word.size()) : word.substr(slash + 1);
    return "{" + literal(word.substr(0, slash)) + ", " + shortest + ", " + literal(tres) + "}";
  }

  ConstantArrays arrays_;
  std::string rows_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: make_accounting_table OUTPUT FILE\n", stderr);
    return 2;
  }
  AttributeTable table;
  try {
    for (const auto& field : YAML::LoadFile(argv[2])) table.add(field.first.Scalar(), field.second);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[2], error.what());
    return 1;
  }
  std::ofstream out(argv[1]);
  out << table.header() << std::flush;
  return out ? 0 : 1;
}
