#pragma once

#include <map>
#include <set>
#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/templates/rendered_files.h"

namespace confc::templates {

// What a configuration that was read from renderings leaves open.
class Unknowns {
 public:
  // Also tells the rules: what may hold more is marked as incomplete or damaged, a setting that may be there
  // loses its value, and an unknown number gets one that differs from what an unreadable one counts as.
  Unknowns(Config& config, const RenderedFiles& files);

  // Whether nodes, partitions or switches have names that cannot be told.
  bool hides_names() const { return hides_names_; }
  bool has_setting(std::string_view name) const { return settings_.contains(name); }

  // A finding about several settings or files names them, so this tells whether it rests on an unknown one.
  bool is_named_by(const Config& config, const lint::Rule& rule, const lint::Finding& finding) const;

 private:
  struct OfRecords {
    std::set<std::string_view> keys;
    bool any_key = false;
  };

  void open_settings(Section& section, const Config& config, const RenderedFiles& files);
  void open_records(Section& section, const Config& config, const RenderedFiles& files);
  bool is_unknown_key(const Config& config, std::string_view word, const Record* own) const;

  std::set<std::string_view> settings_;  // at the top level
  std::map<Scope, OfRecords> in_records_;
  std::map<Scope, OfRecords> in_defaults_;
  std::map<Span, const Record*> records_;
  std::set<Span> values_;
  std::set<std::string, std::less<>> exact_files_;
  bool hides_names_ = false;
};

// Marks every section as incomplete, which silences the rules that look for a name.
void mark_incomplete(Config& config);

// The words of a message that may be keys or files.
std::vector<std::string_view> names_in(std::string_view message);

}  // namespace confc::templates
