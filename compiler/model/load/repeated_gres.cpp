#include "compiler/model/load/repeated_gres.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "compiler/model/gres_records.h"
#include "compiler/model/load/sort_line.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

// The code after `NodeName=HOST`; empty unless the line begins so, with one plain name.
std::string_view text_after_host(std::string_view bytes, const syntax::Line& line) {
  constexpr std::string_view key = "NodeName=";
  const std::uint32_t end = line.comments.empty() ? line.span.end : line.comments.front().begin;
  std::string_view text = bytes.substr(line.span.begin, end - line.span.begin);
  if (!istarts_with(text, key) || text.find('\\') != std::string_view::npos) return {};
  text.remove_prefix(key.size());
  const std::size_t blank = text.find_first_of(" \t");
  if (blank == 0 || blank == std::string_view::npos || text.find_first_of("[\"=") < blank) return {};
  return text.substr(blank);
}

class GresRecordWalk {
 public:
  GresRecordWalk(const Config& config, const std::function<void(const Record&)>& visit)
      : config_(config), visit_(visit) {}

  void through(FileId id) {
    const ConfigFile& file = config_.files[id];
    const Section& gres = config_.gres;
    for (const syntax::Line& line : file.document.lines) {
      if (!line.include.empty()) {
        if (const auto included = gres.includes[includes_++].file) through(*included);
      } else if (records_ < gres.records.size() && gres.records[records_].span == line.span) {
        visit_(gres.records[records_++]);
      } else if (line.omits_pairs) {
        Section own{.scope = Scope::gres};
        sort_line(syntax::line_in_full(file.source.bytes(), line), config_.release, own);
        std::ranges::for_each(own.records, std::cref(visit_));
      }
    }
  }

 private:
  const Config& config_;
  const std::function<void(const Record&)>& visit_;
  std::size_t includes_ = 0;  // passed so far
  std::size_t records_ = 0;
};

}  // namespace

bool RepeatedGresLines::repeats(std::string_view bytes, const syntax::Line& line) const {
  return !known_.empty() && known_.contains(std::string(text_after_host(bytes, line)));
}

void RepeatedGresLines::note(std::string_view bytes, const syntax::Line& line, const Section& section) {
  if (section.records.empty() || section.records.back().span != line.span || section.records.back().damaged)
    return;
  if (const std::string_view text = text_after_host(bytes, line); !text.empty()) known_.emplace(text);
}

void for_each_gres_record(const Config& config, const std::function<void(const Record&)>& visit) {
  if (config.gres.root) GresRecordWalk(config, visit).through(*config.gres.root);
}

}  // namespace confc
