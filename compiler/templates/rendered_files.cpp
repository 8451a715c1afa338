#include "compiler/templates/rendered_files.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/lint/template_rules.h"
#include "compiler/model/load.h"
#include "compiler/model/managed_file.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::templates {

Result<void> RenderedFiles::add(const std::string& source, const std::string& name, bool is_fragment) const {
  auto bytes = below_.read(source);
  if (!bytes) return fail(bytes.error());
  const SourceFile file(source, std::move(*bytes));
  const auto language = language_of(file_name_of(source), file.bytes());
  if (!language && !name.empty()) return {};
  auto read = name.empty() ? read_manifest(file, language.value_or(Language::go))
                           : read_template(file, *language, name).map([](Template one) {
                               return std::vector<Template>{std::move(one)};
                             });
  if (!read) {
    const Mistake& mistake = read.error();
    mistakes_.push_back({std::string(lint::invalid_template_rule.name), Severity::error,
                         locate(file, mistake.span), mistake.message, mistake.remedy});
    return fail(error_of(mistakes_.back()));
  }
  for (Template& one : *read) {
    const std::string path = join_path(folder_of(source), one.name);
    one.is_fragment = is_fragment;
    sources_[path] = source;
    indexes_[path] = files_.size();
    files_.push_back({std::move(one), path, place_});
  }
  return {};
}

Location RenderedFiles::locate(const SourceFile& source, Span span) const {
  Location at = source.locate(span);
  const bool is_private =
      !others_can_read(below_.mode(source.path()).value_or(0644)) || icontains(source.bytes(), "StoragePass");
  at.text = is_private ? std::string(hidden_value) : hide_passwords(at.text);
  if (source.bytes().find('\0') != std::string::npos) at.text.clear();
  return at;
}

void RenderedFiles::select(FileBranch place, RenderExtent extent, std::string lone_path) {
  place_ = place;
  extent_ = extent;
  lone_path_ = std::move(lone_path);
  renderings_.clear();
}

FileBranch RenderedFiles::parent_of(FileBranch place) const {
  const BranchId parent = files_[place.file].from.outline.branches[place.branch].parent;
  return parent == 0 ? files_[place.file].host : FileBranch{place.file, parent};
}

const Rendering* RenderedFiles::rendering_of(const std::string& path) const {
  const auto found = renderings_.find(join_path(".", path));
  return found == renderings_.end() ? nullptr : &found->second;
}

FileBranch RenderedFiles::place_of(const Rendering& rendering, const TemplateLine* line) const {
  const std::size_t file =
      indexes_.at(join_path(folder_of(rendering.from().source->path()), rendering.from().name));
  return line == nullptr || line->branch == 0 ? files_[file].host : FileBranch{file, line->branch};
}

// A template outranks a file of the plain name beside it, which is likely to be what it printed once.
std::string RenderedFiles::source_of(const std::string& path) const {
  const auto [known, fresh] = sources_.try_emplace(join_path(".", path), path);
  if (!fresh || is_accounting_file_name(file_name_of(path))) return known->second;
  for (const std::string_view suffix : suffixes) {
    if (std::string source = path + std::string(suffix); below_.type(source) == FileType::regular)
      return known->second = std::move(source);
  }
  return path;
}

FileType RenderedFiles::type(const std::string& path) const {
  if (extent_ == RenderExtent::alone)
    return join_path(".", path) == lone_path_ ? FileType::regular : FileType::missing;
  // Some modules keep the parts of slurm.conf in a folder of that name.
  const FileType found = below_.type(source_of(path));
  return found == FileType::folder && is_known_name(file_name_of(path)) ? FileType::missing : found;
}

Result<std::string> RenderedFiles::read(const std::string& path) const {
  const std::string normal = join_path(".", path);
  if (extent_ == RenderExtent::alone) {
    if (normal != lone_path_) return fail({.cause = "no such file", .file = path});
    return renderings_.try_emplace(normal, files_[place_.file].from, place_.branch, extent_)
        .first->second.text();
  }
  if (!indexes_.contains(normal) && !is_accounting_file_name(file_name_of(path))) {
    if (const auto added = add(source_of(path), file_name_of(path), false); !added)
      return fail(added.error());
  }
  const auto index = indexes_.find(normal);
  if (index == indexes_.end()) return below_.read(path);
  FileBranch taken = place_;
  while (taken.branch != 0 && taken.file != index->second) taken = files_[taken.file].host;
  return renderings_.try_emplace(normal, files_[index->second].from, taken.branch, extent_)
      .first->second.text();
}

std::vector<std::string> RenderedFiles::list(const std::string& folder) const {
  std::set<std::string> names;
  for (const std::string& name : below_.list(folder)) names.emplace(without_suffix(name));
  for (const File& file : files_) {
    if (folder_of(file.path) == join_path(".", folder)) names.insert(file.from.name);
  }
  return {names.begin(), names.end()};
}

std::optional<unsigned> RenderedFiles::mode(const std::string& path) const {
  return below_.mode(source_of(extent_ == RenderExtent::alone ? files_[place_.file].path : path));
}

}  // namespace confc::templates
