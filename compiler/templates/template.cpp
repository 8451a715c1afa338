#include "compiler/templates/template.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/model/load.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/text.h"
#include "compiler/syntax/document.h"

namespace confc::templates {
namespace {

void blank_out(TemplateLine& line, Span span) {
  line.text.replace(span.begin, span.end - span.begin, span.end - span.begin, ' ');
}

// n[1-{{ last }}] is one unknown name, and no malformed list.
void flatten_unknown_ranges(TemplateLine& line, Span value) {
  const std::string_view text = std::string_view(line.text).substr(0, value.end);
  for (std::size_t open = value.begin; (open = text.find('[', open)) != std::string_view::npos;) {
    const std::size_t close = std::min(text.find(']', open), text.size() - 1);
    if (has_stand_in(text.substr(open, close + 1 - open))) {
      std::replace_if(
          &line.text[open], &line.text[close + 1], [](char c) { return c == '[' || c == ']' || c == ','; },
          'x');
    }
    open = close + 1;
  }
}

void settle_unknown_words(TemplateLine& line, const syntax::Line& parsed) {
  std::vector<Span> unknown;
  Span first{0, UINT32_MAX};
  for (const syntax::Pair& pair : parsed.pairs) {
    const Span span{0, pair.key_span.begin, pair.value_span.end};
    first = std::min(first, span);
    if (has_stand_in(pair.key)) unknown.push_back(span);
    flatten_unknown_ranges(line, pair.value_span);
  }
  for (const syntax::Stray& stray : parsed.strays) {
    first = std::min(first, stray.span);
    if (has_stand_in(std::string_view(stray.text).substr(0, stray.text.find_first_of(" \t:"))))
      unknown.push_back(stray.span);
  }
  if (has_stand_in(parsed.include) || (parsed.include.empty() && std::ranges::count(unknown, first) > 0)) {
    line.hides_lines = true;
    return blank_out(line, parsed.span);
  }
  for (const Span span : unknown) blank_out(line, span);
  line.hides_settings = line.hides_settings || !unknown.empty();
}

void settle_line(TemplateLine& line, bool is_yaml) {
  if (trim(line.text).starts_with('#')) {
    if (line.text.find("confc:") == std::string::npos) line.text.clear();
  } else if (is_yaml) {
    const std::size_t start = std::min(line.text.find_first_not_of(" -"), line.text.size());
    if (line.text.compare(start, stand_in_mark.size(), stand_in_mark) != 0) return;
    line.hides_lines = true;
    line.text.clear();
  } else if (has_stand_in(line.text)) {
    for (const syntax::Line& parsed : syntax::parse(line.text).lines) settle_unknown_words(line, parsed);
  }
}

Template settled_template(std::shared_ptr<const SourceFile> source, std::string name,
                          TemplateOutline outline) {
  for (Branch& branch : outline.branches) {
    for (const LineId id : branch.lines) settle_line(outline.lines[id], name.ends_with(".yaml"));
    std::erase_if(branch.lines, [&](LineId id) {
      return outline.lines[id].text.empty() && !outline.lines[id].hides_lines;
    });
  }
  return {std::move(source), std::move(name), std::move(outline)};
}

OrMistake<TemplateOutline> read_outline(std::string_view text, Language language) {
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return tl::unexpected(
        Mistake{between(nul, nul), "the template is UTF-16, or no text at all", "Save it as UTF-8."});
  }
  return parse(text, language).map([&](const std::vector<TreeNode>& nodes) {
    return outline_of(text, nodes);
  });
}

// gres.conf for `gres.conf: |-`; empty for any other line.
std::string_view block_name(std::string_view line) {
  if (line.size() > 200) return {};
  const auto words = split(line.substr(0, line.find('#')), " \t\r\"':");
  return words.size() == 2 && words[1].starts_with('|') && is_known_name(words[0]) ? words[0] : "";
}

// As it is written, since a tag may have trimmed it.
std::size_t indentation_of(const TemplateLine& line, const SourceFile& source,
                           const std::vector<std::size_t>& indentations) {
  const auto first = std::ranges::find_if(line.pieces, [&](const Piece& piece) {
    return piece.kind == Piece::Kind::unknown || !trim(text_at(source.bytes(), piece.source)).empty();
  });
  return first == line.pieces.end() ? SIZE_MAX : indentations[source.line_of(first->source.begin) - 1];
}

void unindent(TemplateLine& line, std::size_t most) {
  Piece& first = line.pieces.front();
  if (first.kind != Piece::Kind::literal) return;
  const auto count = static_cast<std::uint32_t>(
      std::min({most, line.text.find_first_not_of(' '), std::size_t{first.source.end - first.source.begin}}));
  line.text.erase(0, count);
  first.source.begin += count;
  for (Piece& piece : line.pieces) piece.offset -= &piece == &first ? 0 : count;
}

// The lines of each file, without their indentation.
std::map<std::string, std::vector<LineId>> find_blocks(TemplateOutline& outline, const SourceFile& source) {
  std::vector<std::size_t> indentations;
  for (const std::string_view line : split_fields(source.bytes(), '\n'))
    indentations.push_back(line.find_first_not_of(' '));
  std::map<std::string, std::vector<LineId>> blocks;
  std::vector<LineId>* block = nullptr;
  std::size_t outer = 0;
  std::size_t inner = 0;  // until the block's first literal line
  for (LineId id = 0; id < outline.lines.size(); ++id) {
    TemplateLine& line = outline.lines[id];
    const std::size_t indentation = indentation_of(line, source, indentations);
    // What is wholly unknown indents itself.
    const bool is_unknown =
        trim(line.text).starts_with(stand_in_mark) && line.text.find(':') == std::string::npos;
    if (block != nullptr && (indentation > outer || is_unknown)) {
      if (inner == 0 && !is_unknown) inner = indentation;
      unindent(line, inner);
      block->push_back(id);
    } else {
      const std::string name(block_name(line.text));
      block = name.empty() ? nullptr : &blocks[name];
      outer = indentation;
      inner = 0;
    }
  }
  return blocks;
}

}  // namespace

OrMistake<Template> read_template(SourceFile source, Language language, std::string name) {
  return read_outline(source.bytes(), language).map([&](TemplateOutline outline) {
    return settled_template(std::make_shared<const SourceFile>(std::move(source)), std::move(name),
                            std::move(outline));
  });
}

bool holds_slurm_files(std::string_view manifest) {
  return std::ranges::any_of(split(manifest, "\n"),
                             [](std::string_view line) { return !block_name(line).empty(); });
}

OrMistake<std::vector<Template>> read_manifest(SourceFile source, Language language) {
  auto outline = read_outline(source.bytes(), language);
  if (!outline) return tl::unexpected(outline.error());
  const auto shared = std::make_shared<const SourceFile>(std::move(source));
  for (Branch& branch : outline->branches) branch.lines.clear();
  std::vector<Template> templates;
  for (const auto& [name, lines] : find_blocks(*outline, *shared)) {
    TemplateOutline own = *outline;
    for (const LineId id : lines) own.branches[own.lines[id].branch].lines.push_back(id);
    templates.push_back(settled_template(shared, name, std::move(own)));
  }
  return templates;
}

bool is_known_name(std::string_view name) {
  return is_slurm_file_name(name) || (is_plugin_file_name(name) && !name.ends_with(".lua"));
}

}  // namespace confc::templates
