#include "scheduler/job/sbatch/options.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

// Slurm has a few options that begin so, and pyxis has many.
constexpr std::string_view container_prefix = "container-";

// The options of pyxis that stand without a value. Those of other plugins are not known here.
bool is_plugin_flag(std::string_view name) {
  constexpr std::string_view flags[] = {"container-entrypoint", "container-entrypoint-log",
                                        "container-mount-home", "container-readonly",
                                        "container-remap-root", "container-writable"};
  return name.starts_with("no-") || std::ranges::find(flags, name) != std::end(flags);
}

class OptionReader {
 public:
  OptionReader(std::span<const OptionWord> words, Program program, Release release, bool has_plugins)
      : words_(words), program_(program), release_(release), has_plugins_(has_plugins) {}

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

  // What is wrong with an option that Slurm has, but not in this release or this program; else empty.
  std::string misplacement(std::string_view name) const {
    for (const JobOption* option : matching([&](const JobOption& known) { return known.name == name; }))
      return fmt::format("It is known to Slurm {}, not {}.", to_string(option->releases),
                         to_string(release_));
    const bool is_sbatch = program_ == Program::sbatch;
    const auto others = own_job_options(is_sbatch ? Program::srun : Program::sbatch);
    // A common plugin gives sbatch an --x11 of its own.
    if (std::ranges::count(others, name, &JobOption::name) == 0 || (has_plugins_ && name == "x11")) return {};
    return is_sbatch ? "It is an option of srun, and belongs on the srun line." : "Only sbatch has it.";
  }

  std::string_view likely_meant(std::string_view name) const {
    if (name.starts_with(container_prefix)) return {};
    std::vector<std::string_view> names;
    for (const JobOption* option :
         matching([&](const JobOption& known) { return known.releases.contains(release_); }))
      names.push_back(option->name);
    return nearest(name, names);
  }

  Error unknown(std::string_view name) const {
    Error error{.cause = fmt::format("unrecognized option '--{}'", name), .remedy = misplacement(name)};
    if (!error.remedy.empty()) return error;
    if (name.starts_with(container_prefix)) {
      error.remedy = "It needs a SPANK plugin such as pyxis, and no plugstack.conf here loads one.";
    } else if (const auto guess = likely_meant(name); !guess.empty()) {
      error.remedy = fmt::format("Did you mean --{}?", guess);
    }
    return error;
  }

  bool may_be_of_plugin(std::string_view name) const {
    const auto begins_so = [&](const JobOption& option) {
      return option.name.starts_with(name) && option.releases.contains(release_);
    };
    return has_plugins_ && matching(begins_so).empty() && misplacement(name).empty();
  }

  // A bare word after it is its value, unless that looks like the script or the shell that ends a command
  // line.
  void skip_plugin_option(std::string_view name, bool has_value) {
    const std::string_view guess = likely_meant(name);
    given_.of_plugins.push_back(guess.empty() ? fmt::format("--{}", name)
                                              : fmt::format("--{} (or a mistyped --{})", name, guess));
    if (has_value || is_plugin_flag(name) || next_ == words_.size()) return;
    const OptionWord& next = words_[next_];
    const bool is_operand =
        next.text == ":" || (next.line == 0 && next_ + 1 == words_.size() && next.text.ends_with("sh"));
    if (!next.text.starts_with('-') && !is_operand) ++next_;
  }

  Result<const JobOption*> named(std::string_view name) const {
    const auto found = matching([&](const JobOption& option) {
      return name.starts_with(option.name.front()) && option.name.starts_with(name) &&
             option.releases.contains(release_);
    });
    if (found.empty()) return fail(unknown(name));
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
    if (may_be_of_plugin(text.substr(0, equals))) {
      skip_plugin_option(text.substr(0, equals), equals != std::string_view::npos);
      return {};
    }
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
  bool has_plugins_;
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

Result<GivenOptions> read_options(std::span<const OptionWord> words, Program program, Release release,
                                  bool has_plugins) {
  return OptionReader(words, program, release, has_plugins).read();
}

}  // namespace confc
