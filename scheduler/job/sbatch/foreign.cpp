#include "scheduler/job/sbatch/foreign.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/sbatch/option_values.h"

namespace confc {
namespace {

struct ForeignOption {
  char letter = 0;
  std::string_view name;   // sbatch's own long form of it; few scripts use it
  std::string_view means;  // sbatch's option; empty for one that is skipped or needs translating
  bool has_value = true;
};

constexpr ForeignOption pbs_options[] = {{'a', "start_time", "begin"},
                                         {'A', "account", "account"},
                                         {'c', "checkpoint"},
                                         {'C', "working_dir"},
                                         {'d', ""},
                                         {'e', "error"},
                                         {'h', "hold", "hold", false},
                                         {'I', "interactive", "", false},
                                         {'j', "join"},
                                         {'J', "job_array", "array"},
                                         {'k', "keep"},
                                         {'l', "resource_list"},
                                         {'m', "mail_options"},
                                         {'M', "mail_user_list"},
                                         {'N', "job_name", "job-name"},
                                         {'o', "out"},
                                         {'p', "priority", "nice"},
                                         {'q', "destination", "partition"},
                                         {'r', "rerunable"},
                                         {'S', "script_path"},
                                         {'t', "array", "array"},
                                         {'u', "running_user"},
                                         {'v', "variable_list"},
                                         {'V', "all_env", "", false},
                                         {'w', ""},
                                         {'W', "attributes"},
                                         {'z', "no_std", "", false}};

constexpr ForeignOption bsub_options[] = {{'c', "cwd"},
                                          {'e', "error_file"},
                                          {'J', "job_name", "job-name"},
                                          {'m', "hostname"},
                                          {'M', "memory_limit"},
                                          {'n', ""},
                                          {'o', "output_file"},
                                          {'q', "queue_name", "partition"},
                                          {'W', "time", "time"},
                                          {'x', "exclusive", "exclusive", false}};

struct ForeignUse {
  const ForeignOption* option = nullptr;
  std::string value;
  int line = 0;
};

Error foreign_error(std::string_view magic, std::string cause, int line) {
  return {.cause = std::move(cause),
          .line = line,
          .remedy = fmt::format("sbatch reads {} lines too, unless it is given --ignore-pbs.", magic)};
}

Result<std::vector<ForeignUse>> read_foreign(std::span<const OptionWord> words,
                                             std::span<const ForeignOption> table, std::string_view magic) {
  std::vector<ForeignUse> uses;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto& [text, line] = words[at];
    if (text.size() < 2 || text[0] != '-')
      return fail(foreign_error(magic, fmt::format("'{}' is not an option", text), line));
    const bool is_long = text[1] == '-';
    for (std::string_view rest = std::string_view(text).substr(is_long ? 2 : 1); !rest.empty();) {
      const std::string_view name = rest.substr(0, is_long ? rest.find('=') : 1);
      const auto option = std::ranges::find_if(table, [&](const ForeignOption& known) {
        return is_long ? !name.empty() && known.name.starts_with(name) : known.letter == name[0];
      });
      if (option == table.end())
        return fail(
            foreign_error(magic, fmt::format("unrecognized option '{}' on a {} line", text, magic), line));
      rest.remove_prefix(std::min(rest.size(), name.size() + (is_long ? 1 : 0)));
      uses.push_back({&*option, "", line});
      if (!option->has_value) continue;
      if (rest.empty() && at + 1 == words.size())
        return fail(foreign_error(magic, fmt::format("option '{}' needs a value", text), line));
      uses.back().value = rest.empty() ? words[++at].text : std::exchange(rest, {});
    }
  }
  return uses;
}

class Translation {
 public:
  void begin(const ForeignUse& use) {
    line_ = use.line;
    if (use.option->means.empty()) return;
    if (use.option->has_value) return add(use.option->means, use.value);
    words.push_back({fmt::format("--{}", use.option->means), line_});
  }
  void add(std::string_view option, std::string_view value) {
    words.push_back({fmt::format("--{}={}", option, value), line_});
  }
  // Joins the value to the one that the option has so far.
  void extend(std::string_view option, std::string& so_far, std::string_view value) {
    so_far = so_far.empty() ? std::string(value) : fmt::format("{},{}", so_far, value);
    add(option, so_far);
  }

  std::vector<OptionWord> words;
  std::string gres;
  std::string constraint;

 private:
  int line_ = 0;
};

std::uint64_t leading_number(std::string_view text) {
  return parse_count(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

// "2:ppn=4:gpus=1+bigmem". Any other word, even a property, is taken for the name of a node.
void add_pbs_nodes(std::string_view text, Translation& out) {
  std::uint64_t nodes = 0;
  std::uint64_t per_node = 0;
  std::vector<std::string> names;
  for (const std::string_view part : split(text, ":+")) {
    if (part.starts_with("gpus=")) {
      out.add("gpus-per-node", part.substr(5));
    } else if (part.starts_with("ppn=")) {
      per_node += leading_number(part.substr(4));
    } else if (is_digit(part.front())) {
      nodes += leading_number(part);
    } else {
      names.emplace_back(part);
    }
  }
  if (nodes != 0) out.add("nodes", std::to_string(nodes));
  if (per_node != 0) out.add("ntasks", std::to_string(per_node * std::max<std::uint64_t>(nodes, 1)));
  if (!names.empty()) out.add("nodelist", join(names));
}

struct PbsResource {
  std::string_view key;
  std::string_view means;  // empty for one that is skipped or needs translating
  char ends_at = ',';
  bool in_any_case = false;
};

// sbatch finds these anywhere in the list, so `mem=` must not be found within `pmem=`.
constexpr PbsResource pbs_resources[] = {{"arch="},
                                         {"cput=", "time"},
                                         {"file=", "tmp"},
                                         {"host="},
                                         {"mem=", "mem"},
                                         {"mpiprocs=", "ntasks-per-node", ':', true},
                                         {"naccelerators=", "", ',', true},
                                         {"accelerator=true", "", 0, true},
                                         {"ncpus=", "mincpus", ':', true},
                                         {"nice=", "nice"},
                                         {"nodes="},
                                         {"opsys="},
                                         {"other="},
                                         {"pcput=", "time"},
                                         {"pmem="},
                                         {"proc="},
                                         {"pvmem="},
                                         {"select=", "nodes", ':', true},
                                         {"software="},
                                         {"vmem="},
                                         {"walltime=", "time"}};

Result<void> add_pbs_resources(std::string_view list, Translation& out) {
  std::uint64_t gpus = 0;
  std::uint64_t cpus = 0;
  std::uint64_t ranks = 0;
  bool has_select = false;
  while (!list.empty()) {
    const auto* resource = std::ranges::find_if(pbs_resources, [&](const PbsResource& known) {
      return known.in_any_case ? istarts_with(list, known.key) : list.starts_with(known.key);
    });
    if (resource == std::end(pbs_resources)) {
      list.remove_prefix(1);
      continue;
    }
    list.remove_prefix(resource->key.size());
    std::string_view value = list.substr(0, resource->ends_at == 0 ? 0 : list.find(resource->ends_at));
    list.remove_prefix(value.size());
    const std::string_view means = resource->means;
    if ((means == "mem" || means == "tmp") && (value.ends_with('b') || value.ends_with('B')))
      value.remove_suffix(1);
    if (!means.empty()) out.add(means, value);
    if (resource->key == "nodes=") add_pbs_nodes(value, out);
    if (resource->key == "naccelerators=") {
      gpus = parse_count(value).value_or(0);
      if (gpus == 0) return fail(fmt::format("naccelerators={} is not a count above 0", value));
    }
    if (resource->key == "proc=") {
      out.extend("constraint", out.constraint, value);
      // sbatch then skips the next item.
      list.remove_prefix(std::min(list.find(',', 1), list.size()));
    }
    if (resource->ends_at == 0) gpus = std::max<std::uint64_t>(gpus, 1);
    if (means == "mincpus") cpus = leading_number(value);
    if (means == "ntasks-per-node") ranks = leading_number(value);
    has_select |= means == "nodes";
  }
  if (has_select && ranks != 0 && cpus > ranks) out.add("cpus-per-task", std::to_string(cpus / ranks));
  if (gpus != 0) out.extend("gres", out.gres, fmt::format("gpu:{}", gpus));
  return {};
}

}  // namespace

Result<std::vector<OptionWord>> options_from_pbs(std::span<const OptionWord> words,
                                                 const GivenOptions& earlier, Release release) {
  const auto uses = read_foreign(words, pbs_options, "#PBS");
  if (!uses) return fail(uses.error());
  Translation out;
  if (const GivenOption* gres = earlier.find("gres")) out.gres = gres->value;
  if (const GivenOption* constraint = earlier.find("constraint")) out.constraint = constraint->value;
  for (const ForeignUse& use : *uses) {
    const char letter = use.option->letter;
    if ((letter == 'd' || letter == 'w') && release < Release::v23_02)
      return fail(
          foreign_error("#PBS", fmt::format("unrecognized option '-{}' on a #PBS line", letter), use.line));
    out.begin(use);
    if (const auto added = letter == 'l' ? add_pbs_resources(use.value, out) : Result<void>(); !added)
      return fail(foreign_error("#PBS", added.error().cause, use.line));
    if (letter == 'm' && use.value.find_first_of("abenABEN") == std::string::npos)
      return fail(foreign_error("#PBS", fmt::format("-m {} has none of a, b, e and n", use.value), use.line));
    if (letter == 'W' && istarts_with(use.value, "depend=")) out.add("dependency", use.value.substr(7));
  }
  return std::move(out.words);
}

Result<std::vector<OptionWord>> options_from_bsub(std::span<const OptionWord> words) {
  std::vector<OptionWord> plain(words.begin(), words.end());
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (plain[at].text != "-cwd") continue;
    if (at % 2 != 0)
      return fail(foreign_error("#BSUB", "sbatch misreads -cwd after -x, so give it first", plain[at].line));
    plain[at].text = "-c";
  }
  auto uses = read_foreign(plain, bsub_options, "#BSUB");
  if (!uses) return fail(uses.error());
  Translation out;
  for (auto& use : *uses) {
    out.begin(use);
    std::string& value = use.value;
    if (use.option->letter == 'n')
      out.add("ntasks", value.substr(value.find(',') + 1));  // the most of MIN,MAX
    if (use.option->letter == 'M')
      out.add("mem-per-cpu", value.empty() || !is_digit(value.back()) ? value : value + 'K');
    if (use.option->letter == 'm') {
      std::ranges::replace(value, ' ', ',');
      out.add("nodelist", value);
    }
  }
  return std::move(out.words);
}

}  // namespace confc
