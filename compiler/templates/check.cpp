#include "compiler/templates/check.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "compiler/lint/template_rules.h"
#include "compiler/model/plugin_files.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/templates/findings.h"

namespace confc::templates {
namespace {

// Reading the other lines for each branch costs the square of the size, so it ends after this many bytes and
// this many times the size. A node counts as a short line, and an unknown key as a long one, since
// lint looks for the key that was meant.
constexpr std::size_t bytes_to_reread = std::size_t{4} << 20U;
constexpr std::size_t times_to_reread = 8;
constexpr std::size_t bytes_of_a_node = 16;
constexpr std::size_t bytes_of_an_unknown_key = 1000;
constexpr int most_on_a_line = 20;
constexpr std::size_t most_joins = 100;

using FindingIdentity = std::tuple<std::string, int, int, std::string, std::string>;

bool is_between_lines(const Diagnostic& found) {
  return lint::find_rule(found.rule)->stage == lint::Stage::meaning;
}

// A finding between lines that says something else under other values rests on them.
FindingIdentity identity_of(const Diagnostic& found, bool with_message) {
  return {found.location.file, found.location.line, found.location.column, found.rule,
          with_message ? found.message : ""};
}

std::map<FindingIdentity, Diagnostic> by_identity(std::vector<Diagnostic> all) {
  std::map<FindingIdentity, Diagnostic> found;
  for (Diagnostic& one : all) found.emplace(identity_of(one, is_between_lines(one)), std::move(one));
  return found;
}

bool have_the_same_fix(const Diagnostic& a, const Diagnostic& b) {
  return a.fix && b.fix && a.fix->safe == b.fix->safe &&
         std::ranges::equal(a.fix->edits, b.fix->edits, [](const Edit& one, const Edit& other) {
           return one.span == other.span && one.text == other.text;
         });
}

// Whether it is about a setting that stands elsewhere or nowhere, and so not about a name.
bool names_another_setting(const Diagnostic& found) {
  const std::string text = found.message + " " + found.remedy;
  return std::ranges::any_of(names_in(text), [&](std::string_view word) {
    const Key* key = find_key(Scope::slurm, word);
    return key != nullptr && key->name == word && !key->opens && !icontains(found.location.text, word);
  });
}

class Checker {
 public:
  Checker(const FileSystem& files, const RenderingLoader& load, const lint::Options& options)
      : files_(files), load_(load), options_(options) {}

  Result<Checked> run(const TemplateTarget& target) {
    Result<void> done = files_.add(target.path, target.name, target.is_fragment);
    if (done && files_.files().empty())
      return fail({.cause = "it prints none of Slurm's files", .file = target.path});
    if (done) {
      path_ = files_.files().front().path;
      done = check_branch({});
    }
    // A branch may bring in further templates.
    for (std::size_t file = 0; file < files_.files().size(); ++file) {
      const Template& from = files_.files()[file].from;
      for (BranchId branch = 1; done && files_.mistakes().empty() && branch < from.outline.branches.size();
           ++branch) {
        if (from.outline.branches[branch].lines.empty()) continue;
        done = spent_ <= allowance_ ? check_branch({file, branch}) : check_alone({file, branch});
      }
      report_joins(from);
    }
    if (!files_.mistakes().empty()) return Checked{.diagnostics = files_.mistakes()};
    if (!done) return fail(done.error());
    std::ranges::stable_sort(result_.diagnostics, {}, [&](const Diagnostic& found) {
      const Location& at = found.location;
      return std::tuple<bool, const std::string&, int, int>(at.file != target.path, at.file, at.line,
                                                            at.column);
    });
    result_.sources = sources_.config();
    return std::move(result_);
  }

 private:
  Result<Config> read(FileBranch place, RenderExtent extent) {
    const std::string& own = extent == RenderExtent::alone ? files_.files()[place.file].path : path_;
    const std::string path = extent == RenderExtent::alone && homes_.contains(own) ? homes_.at(own) : own;
    files_.select(place, extent, path);
    return load_(files_, path);
  }

  std::vector<Diagnostic> findings_of(Config config, FileBranch place, const Unknowns* unknowns) {
    const Cluster cluster = resolve(std::move(config));
    std::size_t size = cluster.nodes.size() * bytes_of_a_node;
    for (const ConfigFile& file : cluster.config->files) {
      size += file.source.bytes().size();
      homes_.try_emplace(join_path(".", file.source.path()), home_of(*cluster.config, file));
    }
    for (const Section* section : cluster.config->sections())
      size += section->unknown_keys.size() * bytes_of_an_unknown_key;
    spent_ += size;
    if (place == FileBranch{} && unknowns != nullptr && !result_.config) {
      result_.config = cluster.config;
      allowance_ = bytes_to_reread + times_to_reread * size;
    }
    return findings_in({cluster, files_, place, unknowns}, options_, sources_);
  }

  // The file of Slurm's that it is, or that includes it.
  static std::string home_of(const Config& config, const ConfigFile& file) {
    if (file.part_of != nullptr) return join_path(config.folder, file.part_of->name);
    for (const Section* section : config.sections()) {
      if (section->scope == file.scope && file.format == FileFormat::pairs)
        return join_path(".", config.files[*section->root].source.path());
    }
    return join_path(".", file.source.path());
  }

  bool is_known_above(FileBranch place, const FindingIdentity& identity) const {
    while (place != FileBranch{}) {
      place = files_.parent_of(place);
      if (const auto above = seen_.find(place); above != seen_.end() && above->second.contains(identity))
        return true;
    }
    return false;
  }

  Result<void> check_branch(FileBranch place) {
    auto config = read(place, RenderExtent::certain);
    if (!config) return fail(config.error());
    std::vector<Diagnostic> fresh = findings_of(std::move(*config), place, nullptr);
    std::erase_if(fresh,
                  [&](const Diagnostic& found) { return is_known_above(place, identity_of(found, true)); });
    for (const Diagnostic& found : fresh) seen_[place].insert(identity_of(found, true));
    return fresh.empty() && place != FileBranch{} ? Result<void>{} : confirm(std::move(fresh), place);
  }

  Result<void> confirm(std::vector<Diagnostic> fresh, FileBranch place) {
    auto config = read(place, RenderExtent::possible);
    if (!config) return fail(config.error());
    std::optional<std::map<FindingIdentity, Diagnostic>> without_names;
    Config copy = *config;
    const Unknowns unknowns(*config, files_);
    const auto again = by_identity(findings_of(std::move(*config), place, &unknowns));
    if (unknowns.hides_names() && !again.empty()) {
      const Unknowns same(copy, files_);
      mark_incomplete(copy);
      without_names = by_identity(findings_of(std::move(copy), place, nullptr));
    }
    for (Diagnostic& found : fresh) {
      const FindingIdentity identity = identity_of(found, is_between_lines(found));
      const auto other = again.find(identity);
      if (other == again.end()) continue;
      if (without_names && is_between_lines(found) && !without_names->contains(identity) &&
          !names_another_setting(found))
        continue;
      if (!have_the_same_fix(found, other->second)) found.fix.reset();
      if (other->second.severity < found.severity) {
        Diagnostic milder = other->second;
        milder.fix = std::move(found.fix);
        found = std::move(milder);
      }
      report(std::move(found));
    }
    return {};
  }

  Result<void> check_alone(FileBranch place) {
    ++result_.branches_alone;
    auto config = read(place, RenderExtent::alone);
    if (!config) return fail(config.error());
    const Unknowns unknowns(*config, files_);
    for (Diagnostic& found : findings_of(std::move(*config), place, &unknowns)) {
      if (is_between_lines(found)) continue;
      // Only a deletion is right whatever the other lines say.
      if (found.fix &&
          std::ranges::any_of(found.fix->edits, [](const Edit& edit) { return !edit.text.empty(); }))
        found.fix.reset();
      report(std::move(found));
    }
    return {};
  }

  void report_joins(const Template& from) {
    const lint::Rule& rule = lint::joined_lines_rule;
    const auto level = options_.levels.find(std::string(rule.name));
    if (level != options_.levels.end() && !level->second) return;
    for (const Span join :
         std::span(from.outline.joins).first(std::min(from.outline.joins.size(), most_joins))) {
      report({std::string(rule.name), level == options_.levels.end() ? rule.severity : *level->second,
              files_.locate(*from.source, join),
              "Ansible drops the newline after this tag, and so joins the next setting to this line",
              "End the tag with `+%}`, or leave a blank line after it."});
    }
  }

  void report(Diagnostic found) {
    if (!reported_.insert(identity_of(found, true)).second) return;
    if (++counts_[{found.location.file, found.location.line, found.rule}] > most_on_a_line) return;
    found.location.text = hide_passwords(found.location.text);
    result_.diagnostics.push_back(std::move(found));
  }

  RenderedFiles files_;
  const RenderingLoader& load_;
  const lint::Options& options_;
  std::string path_;
  Sources sources_;
  std::map<std::string, std::string> homes_;
  std::map<FileBranch, std::set<FindingIdentity>>
      seen_;  // what each branch newly showed, whether or not it held
  std::set<FindingIdentity> reported_;
  std::map<std::tuple<std::string, int, std::string>, int> counts_;
  std::size_t spent_ = 0;
  std::size_t allowance_ = 0;
  Checked result_;
};

}  // namespace

Result<Checked> check(const FileSystem& files, const TemplateTarget& target, const RenderingLoader& load,
                      const lint::Options& options) {
  return Checker(files, load, options).run(target);
}

}  // namespace confc::templates
