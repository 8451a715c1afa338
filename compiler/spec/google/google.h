#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/source/yaml.h"
#include "compiler/spec/compile.h"

// Google's two formats: a blueprint of the Cluster Toolkit, and a cluster of Cluster Director.
// docs/google.md describes what is read of each.
namespace confc::spec::google {

// Empty for any other text, and for one that is no YAML.
std::optional<Yaml> parse_document(std::string_view text);

// The names that CompileOptions::variables can give for such a document.
std::set<std::string> variables_of(const Yaml& document);

Compiled compile_document(const FileSystem& files, const std::string& path, std::string_view text,
                          const Yaml& document, const CompileOptions& options);

}  // namespace confc::spec::google
