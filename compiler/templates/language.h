#pragma once

#include <array>
#include <optional>
#include <string_view>

// How a template is known for one, and in which language it is written.
namespace confc::templates {

enum class Language {
  ansible,  // Jinja, which drops the newline after a statement
  jinja,
  erb,
  epp,
  go,
  fields,  // only {name} or ${name}, as Python's format and Terraform fill them in
};

inline constexpr std::array<std::string_view, 10> suffixes{".j2", ".jinja",  ".jinja2", ".erb",  ".epp",
                                                           ".ww", ".gotmpl", ".tpl",    ".tmpl", ".template"};

// slurm.conf for slurm.conf.j2. Any other name stays as it is.
std::string_view without_suffix(std::string_view name);

// By the suffix, or else by the tags in the text. Empty for a file that has neither.
std::optional<Language> language_of(std::string_view name, std::string_view text);

}  // namespace confc::templates
