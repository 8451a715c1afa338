#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace confc::live {

// One line of `scontrol --oneliner show`, or of `slurmd -C`, cut into its keys and values.
class ScontrolRecord {
 public:
  ScontrolRecord() = default;
  explicit ScontrolRecord(std::string_view line);

  // The value of the first key. It may hold spaces, as a reservation's name does.
  const std::string& name() const { return name_; }
  bool has(std::string_view key) const;
  // The word after `key=`; empty when there is none, or for "(null)".
  std::string_view field(std::string_view key) const;
  std::optional<std::uint64_t> number(std::string_view key) const;
  const std::vector<std::pair<std::string, std::string>>& fields() const { return fields_; }  // in order
  // The line from Reason=, Comment= or Extra= on. Slurm prints free text last and unquoted, so what looks
  // like a key there is none.
  const std::string& free_text() const { return free_text_; }

 private:
  std::string name_;
  std::vector<std::pair<std::string, std::string>> fields_;
  std::string free_text_;
};

}  // namespace confc::live
