#include <algorithm>

#include "compiler/lint/rule.h"
#include "compiler/source/encoding.h"

namespace confc::lint {
namespace {

bool has_only_carriage_returns(std::string_view bytes) {
  const std::size_t first = bytes.find('\r');
  return first != std::string_view::npos && bytes.find('\n') == std::string_view::npos &&
         bytes.find_first_not_of("\r \t", first) != std::string_view::npos;
}

void check_file_encoding(const Context& context, Report& report) {
  for (FileId id = 0; id < context.config.files.size(); ++id) {
    const ConfigFile& file = context.config.files[id];
    if (file.format != FileFormat::pairs) continue;
    const std::string& bytes = file.source.bytes();
    const Span start{id, 0, 0};
    const Span whole{id, 0, static_cast<std::uint32_t>(bytes.size())};
    const Explains all = file.scope == Scope::slurm ? Explains::everything : Explains::its_file;
    if (is_utf16(encoding_of(bytes))) {
      report
          .error(start, readers_of(file.scope), "the file is UTF-16, which Slurm cannot read",
                 "Save it as UTF-8; `--fix` does.")
          .with_fix({"convert to UTF-8", {{whole, decode_text(bytes, {}).value_or(bytes)}}, true})
          .explains = all;
    } else if (has_only_carriage_returns(bytes)) {
      std::string mended = bytes;
      std::ranges::replace(mended, '\r', '\n');
      report
          .warning(start,
                   "lines end in a carriage return (U+000D) alone, so Slurm reads the file as one line",
                   "Save it with Unix line endings; `--fix` does.")
          .with_fix({"end lines with a newline", {{whole, mended}}, true})
          .explains = all;
    } else if (const Span mark = file.document.mark; mark.end > 0) {
      report
          .error(mark, readers_of(file.scope),
                 "the file begins with an invisible byte-order mark (U+FEFF), which Slurm refuses",
                 "Save it as UTF-8 without the mark; `--fix` does.")
          .with_fix({"remove the byte-order mark", {{mark, ""}}, true});
    }
  }
}

}  // namespace

extern const Rule file_encoding_rule{
    .name = "file-encoding",
    .stage = Stage::text,
    .summary = "A file was saved in a form that Slurm cannot read.",
    .explanation =
        "Slurm reads bytes. It takes Windows line endings, tabs, and any encoding in comments, but not "
        "UTF-16, a byte-order mark, or lines that end in a carriage return alone.",
    .bad =
        "--- slurm.conf\n\xEF\xBB\xBF"
        "ClusterName=demo\nSlurmctldHost=ctl1\n",
    .good = "--- slurm.conf\nClusterName=demo\nSlurmctldHost=ctl1\n",
    .check = check_file_encoding,
};

}  // namespace confc::lint
