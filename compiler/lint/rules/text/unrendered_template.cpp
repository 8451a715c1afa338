#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

std::optional<Span> first_template_tag(const Config& config, const ConfigFile& file) {
  const std::string& bytes = file.source.bytes();
  if (bytes.find('{') == std::string::npos && bytes.find("<%") == std::string::npos) return std::nullopt;
  for (const syntax::Line& line : file.document.lines) {
    // Keep the comment's #, because it may be half of Jinja's `{#`.
    const std::uint32_t end = line.comments.empty() ? line.span.end : line.comments.back().begin + 1;
    const std::string_view code = config.text({line.span.file, line.span.begin, end});
    for (const std::string_view tag : {"{{", "{%", "{#", "<%"}) {
      const std::size_t at = code.find(tag);
      if (at == std::string_view::npos) continue;
      const auto begin = line.span.begin + static_cast<std::uint32_t>(at);
      return Span{line.span.file, begin, begin + 2};
    }
  }
  return std::nullopt;
}

void check_unrendered_template(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    const auto tag = first_template_tag(context.config, file);
    // Braces in a password are no template.
    if (!tag || ((file.scope == Scope::slurmdbd || file.is_extra()) && context.config.text(*tag) != "{{"))
      continue;
    report
        .warning(*tag, "this file is a template, which Slurm cannot read",
                 "Render it first. Lint takes it as it stands under a name such as slurm.conf.j2, or in a "
                 "`templates` folder.")
        .explains = file.scope == Scope::slurm ? Explains::everything : Explains::its_file;
  }
}

}  // namespace

extern const Rule unrendered_template_rule{
    .name = "unrendered-template",
    .stage = Stage::text,
    .summary = "A file that Slurm would read holds the tags of a template.",
    .explanation =
        "Slurm cannot read it, so this is the only finding for it. Lint checks a template as it stands when "
        "its "
        "name ends in .j2, .erb, .epp, .ww or .tpl, or when it lies in a `templates` folder or a Helm chart. "
        "The "
        "other commands need it rendered.",
    .bad = "KillWait={{ kill_wait }}\n",
    .good = "# Rendered from {{ template_path }}\nKillWait=30\n",
    .check = check_unrendered_template,
};

}  // namespace confc::lint
