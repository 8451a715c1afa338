#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/source/edit.h"

namespace confc::spec {

// What a key should be; without a value, unset.
struct Want {
  std::string name;  // the key's usual name
  std::optional<std::string> value;

  bool operator==(const Want&) const = default;
};

// "A=1 B=2", leaving out what is unset.
std::string spell_line(const std::vector<Want>& pairs);

// Collects edits to a configuration's files. Comments stay, and new lines end as the file's do.
class Editor {
 public:
  explicit Editor(const Config& config) : config_(config) {}

  void replace(const Setting& setting, std::string_view value);
  void remove(const Setting& setting);
  void remove(const UnknownKey& unknown);
  void remove(const Record& record);
  // Changes, adds or removes a key on a record's own line.
  void set(const Record& record, const Want& want);

  // Each takes a span within a logical line.
  void insert_before(Span span, std::string_view line);
  void insert_after(Span span, std::string_view line);
  void append(FileId file, std::string_view line);

  bool empty() const { return edits_.empty(); }
  // The new bytes of each edited file, by path. Of edits that overlap, only the first is made.
  std::map<std::string, std::string> results() const;

 private:
  void insert_line(FileId file, std::size_t offset, std::string_view line);

  const Config& config_;
  std::map<FileId, std::vector<Edit>> edits_;
};

}  // namespace confc::spec
