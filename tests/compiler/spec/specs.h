#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/spec/compile.h"

namespace confc::test {

// Compiles `version: 1` followed by the body, so the body's first line is line 2.
inline Result<spec::Compiled> compile_body(std::string_view body,
                                           std::map<std::string, std::string> beside = {},
                                           const spec::CompileOptions& options = {}) {
  beside["cluster.yaml"] = "version: 1\n" + std::string(body);
  auto compiled = spec::compile(MemoryFileSystem(beside), "cluster.yaml", options);
  if (compiled && !compiled->mistakes.empty()) return fail(error_of(compiled->mistakes));
  return compiled;
}

// The lines of a generated file without its comments; or the error, so that a failing test shows it.
inline std::vector<std::string> compiled_lines(std::string_view body,
                                               const std::string& file = "slurm.conf") {
  const auto compiled = compile_body(body);
  if (!compiled) return {to_string(compiled.error())};
  if (!compiled->files.contains(file)) return {"no " + file};
  std::vector<std::string> lines;
  for (const std::string_view line : split(compiled->files.at(file), "\n")) {
    if (!line.starts_with('#')) lines.emplace_back(line);
  }
  return lines;
}

inline std::string compile_error(std::string_view body) {
  const auto compiled = compile_body(body);
  return compiled ? "no error" : to_string(compiled.error());
}

}  // namespace confc::test
