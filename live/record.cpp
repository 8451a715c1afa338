#include "live/record.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace confc::live {

ScontrolRecord::ScontrolRecord(std::string_view line) {
  const std::string_view named = line.substr(line.find('=') + 1);
  name_ = named.substr(0, named.rfind(' ', named.find('=')));
  // A job has its Reason= in the middle, and in one word.
  const bool is_job = line.starts_with("JobId=");
  for (const std::string_view word : split(line, " ")) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view key = word.substr(0, equals);
    if (!is_job && (key == "Reason" || key == "Comment" || key == "Extra")) {
      free_text_ = line.substr(static_cast<std::size_t>(word.data() - line.data()));
      break;
    }
    fields_.emplace_back(key, word.substr(equals + 1));
  }
}

bool ScontrolRecord::has(std::string_view key) const {
  return std::ranges::any_of(fields_, [&](const auto& each) { return each.first == key; });
}

std::string_view ScontrolRecord::field(std::string_view key) const {
  const auto found = std::ranges::find_if(fields_, [&](const auto& each) { return each.first == key; });
  return found == fields_.end() || found->second == "(null)" ? std::string_view() : found->second;
}

std::optional<std::uint64_t> ScontrolRecord::number(std::string_view key) const {
  return parse_decimal(field(key));
}

}  // namespace confc::live
