#include "compiler/accounting/words.h"

namespace confc::accounting {

std::string text_of_piece(std::string_view line, const syntax::WordPiece& piece) {
  using Kind = syntax::WordPiece::Kind;
  std::string_view text = piece.text.of(line);
  if (piece.kind == Kind::single_quoted || piece.kind == Kind::double_quoted)
    text = text.substr(1, text.size() - 2);
  if (piece.kind == Kind::single_quoted) return std::string(text);
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool protects = text[at] == '\\' && at + 1 < text.size() &&
                          (piece.kind == Kind::bare ||
                           std::string_view("\\\"$`\n").find(text[at + 1]) != std::string_view::npos);
    if (protects && text[++at] == '\n') continue;
    out += text[at];
  }
  return out;
}

std::string_view pasted_character_in(std::string_view text) {
  if (text.find("\u00a0") != std::string_view::npos) return "a non-breaking space";
  const bool has_quote =
      text.find("\u2018") != std::string_view::npos || text.find("\u201c") != std::string_view::npos;
  return has_quote ? "a curly quote" : "";
}

std::optional<std::uint32_t> lone_carriage_return(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (at + 1 < text.size() && text[at + 1] != '\n' && text[at + 1] != '\r')
      return static_cast<std::uint32_t>(at);
  }
  return std::nullopt;
}

KeyedWord split_keyed(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos) return {word};
  KeyedWord keyed{word.substr(0, equals), '=', word.substr(equals + 1)};
  if (keyed.key.ends_with('+') || keyed.key.ends_with('-')) {
    keyed.op = keyed.key.back();
    keyed.key.remove_suffix(1);
  }
  return keyed;
}

}  // namespace confc::accounting
