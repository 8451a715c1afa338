#include "scheduler/job/sbatch/options.h"

#include <ranges>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

class OptionReader {
 public:
  OptionReader(std::span<const OptionWord> words, Program program, Release release)
      : words_(words), program_(program), release_(release) {}

  Result<GivenOptions> read() {
    while (next_ < words_.size()) {
      const OptionWord& word = words_[next_];
      if (word.text.size() < 2 || word.text[0] != '-') break;
      ++next_;
      if (word.text == "--") break;
      line_ = word.line;
      const std::string_view text = word.text;
      auto done = text[1] == '-' ? read_long(text.substr(2)) : read_letters(text.substr(1));
      if (!done) {
        done.error().line = line_;
        return fail(done.error());
      }
    }
    given_.operands.assign(words_.begin() + static_cast<std::ptrdiff_t>(next_), words_.end());
    return std::move(given_);
  }

 private:
  template <typename Test>
  std::vector<const JobOption*> matching(Test test) const {
    std::vector<const JobOption*> found;
    for (const auto table : {shared_job_options(), own_job_options(program_)}) {
      for (const JobOption& option : table) {
        if (test(option)) found.push_back(&option);
      }
    }
    return found;
  }

  Error unknown(std::string_view name) const {
    Error error{.cause = fmt::format("unrecognized option '--{}'", name)};
    std::vector<std::string_view> names;
    for (const JobOption* option : matching([](const JobOption&) { return true; })) {
      if (option->name == name) {
        error.remedy =
            fmt::format("It is known to Slurm {}, not {}.", to_string(option->releases), to_string(release_));
        return error;
      }
      if (option->releases.contains(release_)) names.push_back(option->name);
    }
    if (const auto guess = nearest(name, names); !guess.empty()) {
      error.remedy = fmt::format("Did you mean --{}?", guess);
    }
    return error;
  }

  Result<const JobOption*> named(std::string_view name) const {
    const auto found = matching([&](const JobOption& option) {
      return option.name.starts_with(name) && option.releases.contains(release_);
    });
    if (found.empty() || name.empty()) return fail(unknown(name));
    for (const JobOption* option : found) {
      if (option->name == name || found.size() == 1) return option;
    }
    std::vector<std::string> names;
    for (const JobOption* option : found) names.push_back(fmt::format("--{}", option->name));
    return fail(Error{.cause = fmt::format("option '--{}' is ambiguous", name),
                      .remedy = fmt::format("It may be {}.", join(names, ", "))});
  }

  Result<void> read_long(std::string_view text) {
    const std::size_t equals = text.find('=');
    const auto option = named(text.substr(0, equals));
    if (!option) return fail(option.error());
    if (equals == std::string_view::npos) return add_with_next(**option);
    if ((*option)->value == JobOption::Value::none) {
      return fail(fmt::format("option '--{}' takes no value", (*option)->name));
    }
    given_.all.push_back({*option, std::string(text.substr(equals + 1)), line_});
    return {};
  }

  Result<void> read_letters(std::string_view letters) {
    for (; !letters.empty(); letters.remove_prefix(1)) {
      const auto found = matching([&](const JobOption& option) {
        return option.letter == letters.front() && option.releases.contains(release_);
      });
      if (found.empty()) return fail(fmt::format("unrecognized option '-{}'", letters.front()));
      if (letters.size() == 1) return add_with_next(*found.front());
      const bool has_value = found.front()->value != JobOption::Value::none;
      given_.all.push_back({found.front(), has_value ? std::string(letters.substr(1)) : "", line_});
      if (has_value) break;
    }
    return {};
  }

  // Only a required value may stand in the next word.
  Result<void> add_with_next(const JobOption& option) {
    const bool needs_value = option.value == JobOption::Value::required;
    if (needs_value && next_ == words_.size()) {
      return fail(fmt::format("option '--{}' needs a value", option.name));
    }
    given_.all.push_back({&option, needs_value ? words_[next_++].text : "", line_});
    return {};
  }

  std::span<const OptionWord> words_;
  Program program_;
  Release release_;
  std::size_t next_ = 0;
  int line_ = 0;
  GivenOptions given_;
};

}  // namespace

const GivenOption* GivenOptions::find(std::string_view name) const {
  for (const GivenOption& given : all | std::views::reverse) {
    if (given.option->name == name) return &given;
  }
  return nullptr;
}

Result<GivenOptions> read_options(std::span<const OptionWord> words, Program program, Release release) {
  return OptionReader(words, program, release).read();
}

}  // namespace confc
