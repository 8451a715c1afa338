#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/templates/outline.h"

namespace confc::templates {

// What prints one of Slurm's files. Its lines are ready for Slurm's parser: where an unknown stands for a key
// or for whole settings, there are spaces.
struct Template {
  std::shared_ptr<const SourceFile> source;
  std::string name;  // of the file that it prints
  TemplateOutline outline;
  bool is_fragment = false;  // it is only a part of that file
};

OrMistake<Template> read_template(SourceFile source, Language language, std::string name);

// For a Kubernetes manifest, which holds each file as a block such as `slurm.conf: |`.
bool holds_slurm_files(std::string_view manifest);
OrMistake<std::vector<Template>> read_manifest(SourceFile source, Language language);

// slurm.conf, plugstack.conf and the other files that lint reads, but for scripts.
bool is_known_name(std::string_view name);

}  // namespace confc::templates
