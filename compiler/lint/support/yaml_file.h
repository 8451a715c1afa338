#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/source/yaml.h"

// Checks one of Slurm's YAML files against a table of its fields.
namespace confc::lint {

struct YamlField {
  enum class Kind { text, boolean, number, hosts, words, map, maps };

  std::string_view name;
  Kind kind = Kind::text;
  std::span<const YamlField> fields;  // of a map, or of each of a list of maps
  bool required = false;
  Release since = oldest_release;
};

class YamlFile {
 public:
  YamlFile(const Context& context, FileId file, Report& report)
      : context_(context), file_(file), report_(report) {}

  // Reports what does not fit. Empty after an error, since the rest may then mean something else.
  std::optional<Yaml> read(const YamlField& shape);

  void error(const Yaml& node, std::string message, std::string remedy);
  void warning(const Yaml& node, std::string message, std::string remedy);

 private:
  void check(const Yaml& node, const YamlField& field);
  void check_map(const Yaml& map, const YamlField& field);
  void check_scalar(const Yaml& node, const YamlField& field);

  const Context& context_;
  FileId file_;
  Report& report_;
  int findings_left_ = 200;  // each costs the length of its line, which may be the whole file
  bool failed_ = false;
};

// A field's scalar, or its list with commas between the items. Empty when it is missing.
std::string yaml_words(const Yaml& map, std::string_view name);
// The items of a field; none when it is missing.
std::span<const Yaml> yaml_items(const Yaml& map, std::string_view name);

}  // namespace confc::lint
