#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/assignment.h"
#include "compiler/accounting/read.h"
#include "compiler/accounting/words.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

struct PlacedWord {
  std::string text;
  Span span;
};

class ReservationsReader {
 public:
  explicit ReservationsReader(ReservationsFile& file) : file_(file) {}

  void read() {
    const std::string_view text = file_.source.bytes();
    if (const auto at = lone_carriage_return(text))
      return file_.mistakes.push_back(
          {Kind::syntax, {0, *at, *at + 1}, std::string(lone_return_cause), std::string(lone_return_remedy)});
    for (std::uint32_t start = 0; start < text.size();) {
      const std::string_view line = syntax::logical_line_at(text, start);
      if (const auto words = words_of(line, start); !words.empty()) read_words(words);
      start += static_cast<std::uint32_t>(line.size());
    }
    file_.reservations.sort();
    std::ranges::stable_sort(file_.mistakes, {}, &InputMistake::span);
  }

  void read_words(std::span<const PlacedWord> words) {
    const Span start = words.front().span;
    // A line may be the whole command.
    for (const std::string_view word : {"scontrol", "create", "reservation"}) {
      const bool is_there =
          !words.empty() && words.front().text.size() >= 3 && istarts_with(word, words.front().text);
      if (is_there) words = words.subspan(1);
    }
    Reservation reservation{.line = {static_cast<std::uint32_t>(file_.source.line_of(start.begin))}};
    const std::size_t mistakes = file_.mistakes.size();
    for (const PlacedWord& word : words) read_word(word, reservation);
    if (reservation.name.empty()) {
      if (mistakes == file_.mistakes.size())
        refuse(Kind::syntax, start, "the reservation has no name, so confc could not find it again",
               "Add ReservationName=NAME.");
    } else if (!names_.insert(reservation.name).second) {
      refuse(Kind::duplicate, start,
             fmt::format("reservation {} is declared twice", printable(reservation.name)),
             "Rename one, or keep one.");
    } else {
      file_.reservations.all.push_back(std::move(reservation));
    }
  }

 private:
  using Kind = InputMistake::Kind;

  void refuse(Kind kind, Span span, std::string message, std::string remedy = {}) {
    file_.mistakes.push_back({kind, span, std::move(message), std::move(remedy)});
  }

  std::vector<PlacedWord> words_of(std::string_view line, std::uint32_t start) {
    std::vector<PlacedWord> words;
    for (const syntax::WordPiece& piece : syntax::parse_command_line(line)) {
      const Span span{0, start + piece.text.begin, start + piece.text.end};
      if (piece.kind == syntax::WordPiece::Kind::unclosed_quote) {
        refuse(Kind::syntax, span,
               piece.text.of(line) == "\\" ? "no line follows this backslash" : "this quote is not closed");
        return {};
      }
      if (const auto pasted = pasted_character_in(piece.text.of(line));
          piece.kind == syntax::WordPiece::Kind::bare && !pasted.empty()) {
        refuse(Kind::syntax, span, fmt::format("this holds {}", pasted),
               "Type it again with plain spaces and quotes.");
        return {};
      }
      if (piece.begins_word) words.push_back({.span = span});
      words.back().text += text_of_piece(line, piece);
      words.back().span.end = span.end;
    }
    return words;
  }

  void read_word(const PlacedWord& word, Reservation& reservation) {
    const KeyedWord keyed = split_keyed(word.text);
    if (keyed.op == 0 || keyed.key.empty()) {
      return refuse(Kind::syntax, word.span, fmt::format("`{}` is not Key=value", printable(word.text)),
                    "Write no space around `=` or after a comma, and put quotes around text that has one.");
    }
    if (istarts_with("ReservationName", keyed.key)) {
      if (!reservation.name.empty())
        return refuse(Kind::duplicate, word.span, "the line has two names",
                      "Give each reservation its own line.");
      reservation.name = keyed.value;
      return;
    }
    const SpeltAttribute field = find_attribute(Entity::reservation, keyed.key);
    if (field.facts == nullptr) {
      Error error = unknown_key(keyed.key, {Entity::reservation}, {"ReservationName"});
      if (iequals(keyed.key, "State")) error.remedy = "Only `scontrol show` prints it. Take it out.";
      if (iequals(keyed.key, "Name")) error.remedy = "Did you mean `ReservationName`?";
      return refuse(Kind::unknown_key, word.span, std::move(error.cause), std::move(error.remedy));
    }
    std::string text(keyed.value);
    if (const AttributeValue* earlier = reservation.values.find(field.facts->attribute)) {
      if (field.facts->kind != AttributeKind::flags)
        return refuse(Kind::duplicate, word.span, fmt::format("the line sets {} twice", field.facts->name),
                      "Keep one.");
      text += "," + format_value(field.facts->attribute, *earlier);
    }
    if (auto set = assign(reservation.values, field, keyed.op, text); !set)
      refuse(Kind::bad_value, word.span, fmt::format("{}: {}", printable(keyed.key), set.error().cause),
             std::move(set.error().remedy));
  }

  ReservationsFile& file_;
  std::set<std::string> names_;
};

}  // namespace

ReservationsFile read_reservations(SourceFile source) {
  ReservationsFile file{std::move(source)};
  ReservationsReader(file).read();
  return file;
}

Result<Reservation> read_reservation(std::span<const std::string> arguments) {
  ReservationsFile file{{"", ""}};
  std::vector<PlacedWord> words;
  for (const std::string& argument : arguments) words.push_back({argument});
  ReservationsReader(file).read_words(words);
  if (!file.mistakes.empty())
    return fail({.cause = file.mistakes.front().message, .remedy = file.mistakes.front().remedy});
  return std::move(file.reservations.all.front());
}

}  // namespace confc::accounting
