#pragma once

#include <compare>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "compiler/source/file_system.h"
#include "compiler/templates/rendering.h"

namespace confc::templates {

// A branch of one of the templates of a configuration. The default is what is printed in any case.
struct FileBranch {
  std::size_t file = 0;
  BranchId branch = 0;

  auto operator<=>(const FileBranch&) const = default;
};

// A tree of files as it is once its templates are rendered, when one branch is taken. Asked for gres.conf, it
// finds gres.conf.j2, so the usual loader follows includes from one template to the next.
class RenderedFiles : public FileSystem {
 public:
  struct File {
    Template from;
    std::string path;  // of what it prints
    FileBranch host;   // the branch that has Slurm read it
  };

  explicit RenderedFiles(const FileSystem& below) : below_(below) {}

  // Takes the template at `source` for the file `name` beside it; without a name, for the files of a
  // manifest.
  Result<void> add(const std::string& source, const std::string& name, bool is_fragment) const;
  // With RenderExtent::alone there is only one file, at `lone_path`.
  void select(FileBranch place, RenderExtent extent, std::string lone_path = {});

  const std::deque<File>& files() const { return files_; }
  const std::vector<Diagnostic>& mistakes() const { return mistakes_; }
  // For a finding about the template itself, with no secret in its line.
  Location locate(const SourceFile& source, Span span) const;
  // The branch around one, or the host of its file.
  FileBranch parent_of(FileBranch place) const;
  // Of a file that was read since `select`; null for one that is no template.
  const Rendering* rendering_of(const std::string& path) const;
  FileBranch place_of(const Rendering& rendering, const TemplateLine* line) const;

  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override;
  std::optional<unsigned> mode(const std::string& path) const override;
  std::string real_path(const std::string& path) const override { return below_.real_path(path); }

 private:
  std::string source_of(const std::string& path) const;

  const FileSystem& below_;
  FileBranch place_;
  RenderExtent extent_ = RenderExtent::certain;
  std::string lone_path_;
  // Templates are read when the loader first asks for them.
  mutable std::deque<File> files_;
  mutable std::map<std::string, std::size_t> indexes_;  // by File::path
  mutable std::map<std::string, std::string> sources_;  // by the path of what they print
  mutable std::map<std::string, Rendering> renderings_;
  mutable std::vector<Diagnostic> mistakes_;
};

}  // namespace confc::templates
