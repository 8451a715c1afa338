#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/lint.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/import/comments.h"

namespace confc::spec {
namespace {

using CommentLines = std::vector<std::string>;

// Empty for one that says nothing.
std::string comment_text(std::string_view comment, bool is_generated_file) {
  comment = trim(comment);
  if (comment.find_first_not_of("#-=*_~+ \t") == std::string_view::npos) return {};
  if (is_generated_file && lint::rules_ignored_by(comment).empty()) return {};
  return printable(holds_a_secret(comment) ? without_secrets(comment) : std::string(comment));
}

class CommentReader {
 public:
  explicit CommentReader(const Config& config) : config_(config) {}

  SiteComments read() {
    for (const Section* section : config_.sections()) {
      if (is_imported(section->scope)) read_section(*section);
    }
    if (!has_any_) return {};
    label_nodes();
    return std::move(found_);
  }

 private:
  void read_section(const Section& section) {
    for (const Setting& setting : section.settings.all)
      subjects_[setting.key_span] = {.key = std::string(setting.name)};
    for (const Record& record : section.records)
      subjects_[record.head.key_span] = {.key = std::string(record.head.name), .record = &record};
    for (const Include& include : section.includes) {
      if (include.file) includes_[include.span] = *include.file;
    }
    scope_ = section.scope;
    const std::size_t before = found_.lines.size();
    read_file(*section.root);
    const bool is_closing = scope_ == Scope::slurm || found_.lines.size() == before;
    std::ranges::move(pending_,
                      std::back_inserter(is_closing ? found_.closing : found_.lines.back().remark.below));
    pending_.clear();
  }

  template <typename Map>
  static const typename Map::mapped_type* within(const Map& map, Span line) {
    const auto found = map.lower_bound({line.file, line.begin, 0});
    return found != map.end() && found->first.file == line.file && found->first.begin < line.end
               ? &found->second
               : nullptr;
  }

  void read_file(FileId id) {
    if (!seen_.insert(id).second) return;
    const ConfigFile& file = config_.files[id];
    const bool generated = is_generated(file.source.bytes());
    for (const syntax::Line& line : file.document.lines) {
      CommentLines comments;
      for (const Span span : line.comments) {
        if (std::string text = comment_text(config_.text(span), generated); !text.empty())
          comments.push_back(std::move(text));
      }
      has_any_ = has_any_ || !comments.empty();
      if (!line.pairs.empty() || line.omits_pairs) {
        add_line(line, std::move(comments));
      } else if (comments.empty() && line.include.empty()) {
        end_paragraph();
      } else {
        std::ranges::move(comments, std::back_inserter(pending_));
        if (const FileId* included = within(includes_, line.span)) read_file(*included);
      }
    }
    end_paragraph();
  }

  // Settings that are commented out right below a line belong to it, if they end there or are other values
  // for it.
  void give_to_last_line(bool paragraph_ends) {
    if (!std::exchange(touches_last_line_, false)) return;
    CommentedLine& last = found_.lines.back();
    const bool all_disabled =
        std::ranges::none_of(pending_, [](const auto& text) { return disabled_key(text).empty(); });
    const auto end = paragraph_ends && all_disabled
                         ? pending_.end()
                         : std::ranges::find_if_not(pending_, [&](const std::string& text) {
                             return last.record == nullptr && iequals(disabled_key(text), last.key);
                           });
    last.remark.below.assign(pending_.begin(), end);
    pending_.erase(pending_.begin(), end);
  }

  void end_paragraph() {
    give_to_last_line(true);
    if (scope_ == Scope::slurm && found_.lines.empty()) {
      std::ranges::move(std::exchange(pending_, {}), std::back_inserter(found_.opening));
    } else if (pending_.empty() || !pending_.back().empty()) {
      pending_.emplace_back();
    }
  }

  void add_line(const syntax::Line& line, CommentLines own) {
    give_to_last_line(false);
    const CommentedLine* known = within(subjects_, line.span);
    CommentedLine& added = found_.lines.emplace_back(
        known != nullptr ? *known : CommentedLine{.key = line.omits_pairs ? "" : line.pairs.front().key});
    added.file = scope_;
    added.remark.above = std::exchange(pending_, {});
    if (added.remark.above == CommentLines{""}) added.remark.above.clear();
    if (own.size() == 1) {
      added.remark.beside = std::move(own.front());
    } else {
      std::ranges::move(own, std::back_inserter(added.remark.above));
    }
    touches_last_line_ = true;
  }

  void label_nodes() {
    int heading = 0;
    for (const CommentedLine& line : found_.lines) {
      if (line.record == nullptr || line.record->scope != Scope::node) continue;
      const auto is_prose = [](const std::string& text) {
        return !text.empty() && disabled_key(text).empty();
      };
      if (std::ranges::any_of(line.remark.above, is_prose)) ++heading;
      found_.node_labels[line.record] = fmt::format("{} {}", heading, line.remark.beside);
    }
  }

  const Config& config_;
  Scope scope_ = Scope::slurm;
  std::map<Span, CommentedLine> subjects_;
  std::map<Span, FileId> includes_;
  std::set<FileId> seen_;
  CommentLines pending_;
  bool touches_last_line_ = false;
  bool has_any_ = false;
  SiteComments found_;
};

void find_declared(const Yaml& node, std::map<int, const Yaml*>& by_line) {
  if (node.column == 0) by_line[node.line] = &node;
  for (const Yaml& item : node.items) find_declared(item, by_line);
}

// From a # that begins a word outside quotes.
std::string_view comment_in(std::string_view line) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == 0 && c == '#' && (at == 0 || is_space(line[at - 1]))) return line.substr(at);
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    }
  }
  return {};
}

}  // namespace

void place_line_comments(std::string_view text, const Yaml& section, Remarks& remarks) {
  std::map<int, const Yaml*> entries;
  find_declared(section, entries);
  // A dump begins with sacctmgr's instructions for editing it.
  bool in_instructions = text.starts_with("# To edit this file");
  CommentLines pending;
  int number = 0;
  for (const std::string_view line : split_fields(text, '\n')) {
    const auto entry = entries.find(++number);
    in_instructions = in_instructions && line.starts_with('#');
    std::string comment = in_instructions ? "" : comment_text(comment_in(line), is_generated(text));
    if (entry == entries.end()) {
      if (!comment.empty()) pending.push_back(std::move(comment));
    } else if (!pending.empty() || !comment.empty()) {
      remarks[entry->second] = {.above = std::exchange(pending, {}), .beside = std::move(comment)};
    }
  }
  if (!pending.empty()) remarks[&section].below = std::move(pending);
}

SiteComments read_comments(const Config& config) { return CommentReader(config).read(); }

}  // namespace confc::spec
