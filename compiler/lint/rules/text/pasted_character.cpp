#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::lint {
namespace {

struct Lookalike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view plain;
};

constexpr std::array<Lookalike, 14> lookalikes{{{0xA0, 0xA0, "a non-breaking space", " "},
                                                {0xAD, 0xAD, "a soft hyphen", ""},
                                                {0x2000, 0x200A, "a typographic space", " "},
                                                {0x200B, 0x200F, "a zero-width character", ""},
                                                {0x2010, 0x2015, "a typographic dash", "-"},
                                                {0x2018, 0x2019, "a curly quote", "'"},
                                                {0x201C, 0x201E, "a curly quote", "\""},
                                                {0x202A, 0x202E, "a zero-width character", ""},
                                                {0x202F, 0x202F, "a non-breaking space", " "},
                                                {0x2060, 0x2060, "a zero-width character", ""},
                                                {0x2212, 0x2212, "a minus sign", "-"},
                                                {0x3000, 0x3000, "a wide space", " "},
                                                {0xFEFF, 0xFEFF, "a byte-order mark", ""},
                                                {0xFF1D, 0xFF1D, "a wide equals sign", "="}}};

// In a comment, in quoted prose or in a password, any character may be meant.
std::vector<Span> free_text_of(const Config& config, const syntax::Line& line) {
  std::vector<Span> spans = line.comments;
  for (const syntax::Pair& pair : line.pairs) {
    const bool prose = iequals(pair.key, "Reason") && config.text(pair.value_span).starts_with('"');
    if (prose || names_a_secret(pair.key)) spans.push_back(pair.value_span);
  }
  spans.push_back(config.files[line.span.file].document.mark);  // file-encoding reports it
  return spans;
}

void check_line_characters(const Config& config, const syntax::Line& line, Report& report) {
  const std::string_view text = config.text(line.span);
  if (std::ranges::none_of(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; })) return;
  const std::vector<Span> free_text = free_text_of(config, line);
  Finding* finding = nullptr;
  for (std::uint32_t at = line.span.begin; at < line.span.end;) {
    const Character character = first_character(text.substr(at - line.span.begin));
    const Span span{line.span.file, at, at + static_cast<std::uint32_t>(character.size)};
    at = span.end;
    const auto* odd = std::ranges::find_if(lookalikes, [&](const Lookalike& l) {
      return character.code >= l.first && character.code <= l.last;
    });
    if (odd == lookalikes.end() ||
        std::ranges::any_of(free_text, [&](Span s) { return span.begin >= s.begin && span.begin < s.end; }))
      continue;
    if (finding == nullptr) {
      finding = &report.warning(
          span,
          fmt::format("this is {} (U+{:04X}), which Slurm reads as part of a word", odd->name,
                      static_cast<unsigned>(character.code)),
          odd->plain.empty() ? "Delete it; `--fix` does."
                             : fmt::format("Type a plain {} instead; `--fix` does.",
                                           odd->plain == " " ? "space" : fmt::format("`{}`", odd->plain)));
      finding->with_fix({"use plain characters", {}, true}).explains = Explains::its_lines;
    }
    finding->fix->edits.push_back({span, std::string(odd->plain)});
  }
}

void check_pasted_character(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    for (const syntax::Line& line : file.document.lines) check_line_characters(context.config, line, report);
  }
}

}  // namespace

extern const Rule pasted_character_rule{
    .name = "pasted-character",
    .stage = Stage::text,
    .summary = "A setting holds a character that only looks like a space, a quote or a dash.",
    .explanation =
        "Text pasted from a web page or a document brings non-breaking spaces, curly quotes and long "
        "dashes. Slurm reads them as letters. The finding is an error when that makes the line invalid.",
    .bad =
        "NodeName=gpu[1\xE2\x80\x93"
        "4] CPUs=8\n",
    .good = "NodeName=gpu[1-4] CPUs=8\n",
    .check = check_pasted_character,
};

}  // namespace confc::lint
