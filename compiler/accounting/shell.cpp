#include "compiler/accounting/shell.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/words.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

using syntax::WordPiece;

// Loops and variables multiply, so a short script could otherwise ask for any amount of work.
constexpr std::size_t most_script_bytes = std::size_t{128} << 20U;
constexpr std::size_t cost_of_a_command = 64;
constexpr std::size_t deepest_block = 32;

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

bool is_sacctmgr_verb(std::string_view word) {
  return is_one_of(to_lower(word), "add create modify mod update delete del remove load");
}

bool is_name_character(char c) {
  return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// What stands between two of ; & | and the end of a line, without its redirections.
struct ShellCommand {
  std::string_view text;  // of its line, to which the pieces refer
  std::vector<std::vector<WordPiece>> words;
  int line = 0;
  bool has_input = false;  // from a pipe or a file

  std::string_view word(std::size_t index) const {
    if (index >= words.size()) return {};
    return syntax::Slice{words[index].front().text.begin, words[index].back().text.end}.of(text);
  }
};

Result<void> split_commands(std::string_view text, int line, std::vector<ShellCommand>& out) {
  ShellCommand command{text, {}, line};
  const auto finish = [&](bool pipes) {
    if (!command.words.empty()) out.push_back(std::move(command));
    command = {text, {}, line, pipes};
  };
  bool begins_word = true;
  int words_to_skip = 0;  // 2 before the target of a redirection, 1 within it
  for (const WordPiece& piece : syntax::parse_command_line(text)) {
    const std::string_view spelt = piece.text.of(text);
    if (piece.kind == WordPiece::Kind::unclosed_quote)
      return fail({.cause = "a quote is not closed on its line", .line = line});
    if (piece.kind == WordPiece::Kind::bare && !pasted_character_in(spelt).empty())
      return fail({.cause = fmt::format("the line holds {}", pasted_character_in(spelt)), .line = line});
    // What follows `$(` stays in its word, which is then known to depend on a command.
    const bool is_operator = piece.kind == WordPiece::Kind::shell_operator &&
                             (piece.text.begin == 0 || text[piece.text.begin - 1] != '$');
    if (!is_operator) {
      begins_word = begins_word || piece.begins_word;
      if (begins_word && words_to_skip > 0) --words_to_skip;
      if (words_to_skip == 0 && begins_word) command.words.emplace_back();
      if (words_to_skip == 0) command.words.back().push_back(piece);
      begins_word = false;
      continue;
    }
    if (spelt.find_first_of("<>") != std::string_view::npos) {
      if (!begins_word && !piece.begins_word && words_to_skip == 0 &&
          parse_decimal(command.word(command.words.size() - 1)))
        command.words.pop_back();
      command.has_input = spelt == "<<" ? false : command.has_input || spelt.starts_with('<');
      words_to_skip = 2;
    } else {
      finish(spelt == "|");
      words_to_skip = 0;
    }
    begins_word = true;
  }
  finish(false);
  return {};
}

class ScriptWalker {
 public:
  explicit ScriptWalker(const std::function<Result<void>(const ScriptCall&)>& take) : take_(take) {}

  Result<void> walk(std::span<const ShellCommand> commands) {
    while (!commands.empty()) {
      const ShellCommand& command = commands.front();
      spent_ += cost_of_a_command;
      if (spent_ > most_script_bytes || blocks_.size() > deepest_block)
        return fail({.cause = "the script's loops go too deep or too far", .line = command.line});
      std::size_t first = 0;
      while (is_one_of(command.word(first), "do then else elif if ! { while until"))
        enter(command.word(first++));
      const std::size_t length = command.word(first) == "for" ? length_of_loop(commands) : 1;
      auto done =
          command.word(first) == "for" ? walk_loop(commands.first(length), first) : run(command, first);
      if (!done) return done;
      commands = commands.subspan(length);
    }
    return {};
  }

 private:
  enum class Block { condition, unknown };

  // Empty where it depends on what only a shell could know.
  using Expanded = std::optional<std::vector<std::string>>;

  void enter(std::string_view keyword) {
    if (keyword == "if") blocks_.push_back(Block::condition);
    if (keyword == "while" || keyword == "until" || keyword == "{") blocks_.push_back(Block::unknown);
    if ((keyword == "else" || keyword == "elif") && !blocks_.empty()) blocks_.back() = Block::unknown;
  }

  // With its `done`.
  static std::size_t length_of_loop(std::span<const ShellCommand> commands) {
    int depth = 0;
    for (std::size_t index = 0; index < commands.size(); ++index) {
      const ShellCommand& command = commands[index];
      const std::string_view keyword = command.word(is_one_of(command.word(0), "do then else {") ? 1 : 0);
      depth += is_one_of(keyword, "for while until") ? 1 : keyword == "done" ? -1 : 0;
      if (depth <= 0) return index + 1;
    }
    return commands.size();
  }

  Result<void> walk_loop(std::span<const ShellCommand> loop, std::size_t first) {
    const ShellCommand& head = loop.front();
    const auto body = loop.subspan(1, loop.size() < 2 ? 0 : loop.size() - 2);
    const std::string name(head.word(first + 1));
    const Expanded items = head.word(first + 2) == "in" ? expand(head, first + 3) : std::nullopt;
    const std::size_t depth = blocks_.size();
    if (++loops_ > deepest_block)
      return fail({.cause = "the script's loops go too deep or too far", .line = head.line});
    if (!items) blocks_.push_back(Block::unknown);
    for (const std::string& item : items.value_or(std::vector<std::string>{""})) {
      variables_[name] = item;
      if (auto done = walk(body); !done) return done;
    }
    if (!items) variables_.erase(name);
    --loops_;
    blocks_.resize(std::min(depth, blocks_.size()));
    return {};
  }

  // Adds a piece to the last word. A variable outside quotes may begin further ones.
  bool expand_piece(std::string_view line, WordPiece piece, bool splits, std::vector<std::string>& words) {
    const bool is_bare = piece.kind == WordPiece::Kind::bare;
    if (piece.kind == WordPiece::Kind::shell_operator) return false;
    const std::string text = text_of_piece(line, piece);
    if (piece.kind == WordPiece::Kind::single_quoted ||
        piece.text.of(line).find("\\$") != std::string_view::npos) {
      words.back() += text;
      return true;
    }
    for (std::size_t at = 0; at < text.size();) {
      if (text[at] == '`' || (is_bare && (text[at] == '{' || text[at] == '*'))) return false;
      if (text[at] != '$') {
        words.back() += text[at++];
        continue;
      }
      const bool is_braced = text.compare(at, 2, "${") == 0;
      const std::size_t begin = at + (is_braced ? 2 : 1);
      for (at = begin; at < text.size() && is_name_character(text[at]);) ++at;
      const auto variable = variables_.find(text.substr(begin, at - begin));
      if (variable == variables_.end() || (is_braced && text.compare(at, 1, "}") != 0)) return false;
      if (is_braced) ++at;
      spent_ += variable->second.size();
      if (spent_ > most_script_bytes) return false;
      for (const char c : variable->second) {
        if (is_bare && splits && is_space(c)) {
          words.emplace_back();
        } else {
          words.back() += c;
        }
      }
    }
    return true;
  }

  Expanded expand(const ShellCommand& command, std::size_t first) {
    std::vector<std::string> words;
    for (const auto& word : std::span(command.words).subspan(std::min(first, command.words.size()))) {
      words.emplace_back();
      for (const WordPiece& piece : word) {
        if (!expand_piece(command.text, piece, true, words)) return std::nullopt;
      }
      spent_ += words.back().size();
    }
    std::erase(words, "");
    return words;
  }

  bool assign_variable(const ShellCommand& command, std::size_t index) {
    const std::string_view word = command.word(index);
    const std::string name(word.substr(0, word.find('=')));
    if (name.empty() || name.size() == word.size() || !std::ranges::all_of(name, is_name_character))
      return false;
    std::vector<std::string> value{""};
    const auto is_known = [&](const WordPiece& piece) {
      return expand_piece(command.text, piece, false, value);
    };
    // An array's items follow a bracket, at which the command was cut.
    const bool is_array =
        word.ends_with('=') && command.text.substr(command.words[index].back().text.end).starts_with('(');
    if (blocks_.empty() && !is_array && std::ranges::all_of(command.words[index], is_known)) {
      variables_[name] = value.front().substr(name.size() + 1);
    } else {
      variables_.erase(name);
    }
    return true;
  }

  Result<void> run(const ShellCommand& command, std::size_t first) {
    if (is_one_of(command.word(first), "fi done esac }") && !blocks_.empty()) blocks_.pop_back();
    if (command.word(first) == "case" ||
        (command.word(first) == "function" && command.word(first + 2) == "{"))
      blocks_.push_back(Block::unknown);
    if (is_one_of(command.word(first), "export readonly local declare")) ++first;
    while (assign_variable(command, first)) ++first;
    if (command.words.size() <= first ||
        is_one_of(command.word(first), "echo printf which type command test [ [["))
      return {};

    const Expanded words = expand(command, first);
    if (words) return call(command, *words);
    for (std::size_t index = first; index < command.words.size(); ++index) {
      // Only what changes something matters: `if sacctmgr show user $1` does not.
      const bool is_called = index == first || icontains(command.word(index - 1), "sacctmgr") ||
                             command.word(index - 1).starts_with('-');
      const bool is_slurms =
          index == first || icontains(command.text, "sacctmgr") || command.word(first).starts_with('$');
      if ((is_called && is_slurms && is_sacctmgr_verb(command.word(index))) ||
          (command.word(index) == "create" && icontains(command.text, "scontrol")))
        return cannot_follow(command, "a variable, a pattern or another command");
    }
    return {};
  }

  Result<void> call(const ShellCommand& command, std::vector<std::string> words) {
    if (words.empty()) return {};
    ScriptCall found{.line = command.line, .is_conditional = !blocks_.empty()};
    if (!is_sacctmgr_verb(words.front())) {
      const auto program = std::ranges::find_if(
          words, [](const std::string& word) { return is_one_of(file_name_of(word), "sacctmgr scontrol"); });
      const auto is_quoted_call = [](const std::string& word) {
        return word.find("sacctmgr ") != std::string::npos;
      };
      if (program == words.end())
        return std::ranges::any_of(words, is_quoted_call) ? cannot_follow(command, "another command")
                                                          : Result<void>{};
      if (is_one_of(words.front(), "xargs parallel find")) return cannot_follow(command, "another command");
      if (program->ends_with("scontrol")) found.program = ScriptCall::Program::scontrol;
      words.erase(words.begin(), program + 1);
    }
    std::erase_if(words, [](const std::string& word) {
      return word.starts_with('-') && word.find('=') == std::string::npos;
    });
    if (words.empty())
      return command.has_input ? cannot_follow(command, "what is piped or redirected to it") : Result<void>{};
    if (!is_sacctmgr_verb(words.front())) return {};
    if (std::ranges::count(blocks_, Block::unknown) > 0)
      return cannot_follow(command, "a loop, a function or an `else`");
    found.arguments = words;
    return take_(found).map_error([&](Error error) {
      error.line = command.line;
      return error;
    });
  }

  static Result<void> cannot_follow(const ShellCommand& command, std::string_view what) {
    return fail(
        {.cause = fmt::format("this call depends on {}, and confc does not run the script", what),
         .line = command.line,
         .remedy = "Write the commands out, or take the accounts from the cluster with `confc pull`."});
  }

  const std::function<Result<void>(const ScriptCall&)>& take_;
  std::map<std::string, std::string> variables_;
  std::vector<Block> blocks_;
  std::size_t loops_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace

Result<void> for_each_call(std::string_view script,
                           const std::function<Result<void>(const ScriptCall&)>& take) {
  if (lone_carriage_return(script))
    return fail({.cause = std::string(lone_return_cause), .remedy = std::string(lone_return_remedy)});
  std::vector<ShellCommand> commands;
  int number = 1;
  for (std::size_t start = 0; start < script.size();) {
    const std::string_view line = syntax::logical_line_at(script, start);
    if (auto read = split_commands(line, number, commands); !read) return read;
    number += static_cast<int>(std::ranges::count(line, '\n'));
    start += line.size();
  }
  return ScriptWalker(take).walk(commands);
}

bool looks_like_script(std::string_view text) {
  return std::ranges::any_of(split(text, "\r\n"), [&](std::string_view line) {
    const auto words = split(line.substr(0, line.find('#')), " \t\r");
    const auto is_program = [](std::string_view word) {
      return word == "sacctmgr" || word.ends_with("/sacctmgr");
    };
    const bool names_program = line.substr(0, line.find('#')).find("sacctmgr") != std::string_view::npos;
    return !words.empty() &&
           (is_sacctmgr_verb(words.front()) || (names_program && text.starts_with("#!")) ||
            (words.front().find('=') == std::string_view::npos && std::ranges::any_of(words, is_program)));
  });
}

}  // namespace confc::accounting
