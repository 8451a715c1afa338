#include "scheduler/workload/jobs_file.h"

#include <algorithm>
#include <utility>

#include "compiler/source/text.h"
#include "scheduler/job/jobs.h"
#include "scheduler/job/sbatch/option_values.h"
#include "scheduler/workload/memo.h"

namespace confc {
namespace {

SimTime seconds_or_never(const std::optional<std::uint64_t>& seconds) {
  return seconds ? static_cast<SimTime>(*seconds) : never;
}

// Takes the times off a line, and leaves its options. It gives up on any unusual spelling, and on mistakes.
std::optional<Timing> take_plain_timing(std::string_view& line) {
  Timing timing;
  while (!line.empty() && !line.starts_with('-')) {
    const std::string_view word = line.substr(0, line.find(' '));
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) break;
    const std::string_view key = word.substr(0, equals);
    const auto seconds = parse_count(word.substr(equals + 1));
    if (!seconds || (key != "at" && key != "runs" && key != "cancel")) return std::nullopt;
    if (key == "at") timing.at = *seconds;
    if (key == "runs") timing.runs = *seconds;
    if (key == "cancel") timing.cancel = *seconds;
    line = trim(line.substr(word.size()));
  }
  return timing.cancel && *timing.cancel < timing.at ? std::nullopt : std::optional(timing);
}

// What differs between lines that otherwise ask for the same. Each is empty when the line has none.
struct JobNames {
  std::string_view user;
  std::string_view account;
  std::string_view qos;
  std::string_view job;
};

struct NamingOption {
  std::string_view prefix;
  std::string_view JobNames::* name;
};

constexpr NamingOption naming_options[] = {{"--uid=", &JobNames::user}, {"--account=", &JobNames::account},
                                           {"-A ", &JobNames::account}, {"--qos=", &JobNames::qos},
                                           {"-q ", &JobNames::qos},     {"--job-name=", &JobNames::job},
                                           {"-J ", &JobNames::job}};

constexpr std::string_view any_name = "@";

// Writes the options to `pattern` with `any_name` in the place of each name.
JobNames take_names(std::string_view options, std::string& pattern) {
  JobNames names;
  const bool is_plain = std::ranges::none_of(options, [](char c) {
    return c < ' ' || c == '"' || c == '#' || c == '\'' || c == '\\' || c == '$' || c == '@';
  });
  pattern = is_plain ? "" : options;
  while (is_plain && !options.empty()) {
    const auto* option = std::ranges::find_if(naming_options, [&](const NamingOption& each) {
      return options.size() > 2 && options[1] == each.prefix[1] && options[2] == each.prefix[2] &&
             options.starts_with(each.prefix);
    });
    const std::size_t value = option == std::end(naming_options) ? 0 : option->prefix.size();
    const std::size_t end = std::min(options.find(' ', value), options.size());
    if (value > 0 && end > value && (names.*option->name).empty()) {
      names.*option->name = options.substr(value, end - value);
      pattern.append(option->prefix).append(any_name);
    } else {
      pattern += options.substr(0, end);
    }
    pattern += ' ';
    options.remove_prefix(std::min(end + 1, options.size()));
  }
  return names;
}

// Whether sbatch takes each blank of a pattern for the name that it replaced, and for nothing else.
bool has_blanks(const JobRequest& request, const JobNames& names) {
  const auto is_blank = [](std::string_view name, const std::string& read) {
    return name.empty() || read == any_name;
  };
  return request.components.size() == 1 && is_blank(names.user, request.owner.user) &&
         is_blank(names.account, request.owner.account) && is_blank(names.qos, request.owner.qos) &&
         is_blank(names.job, request.name);
}

// Reading sbatch's options costs more than simulating the job, so each pattern of them is read once.
class JobsFileFormat : public LineFormat {
 public:
  JobsFileFormat(WorkloadBuilder& builder, const FileSystem& files, std::string path)
      : builder_(builder), reader_(files, builder.options.release), path_(std::move(path)) {}

 private:
  // What the options of a line say.
  struct Options {
    std::uint32_t kind = 0;
    JobOwner owner;
    SimTime delay = 0;
    std::string name;
    std::optional<JobArray> array;
    DependencySet dependencies;
    std::vector<std::string> warnings;
    mutable std::optional<std::uint32_t> owner_number{};  // where a line names nobody else
  };

  Result<void> add_line(std::string_view whole, int number) override {
    if (!is_job_line(whole)) return {};
    std::string_view text = trim(whole);
    if (const std::optional<Timing> timing = take_plain_timing(text)) {
      const JobNames names = take_names(text, pattern_);
      if (const auto& options = options_of_pattern(names, number))
        return add_job(*timing, *options, names, number);
    }
    GivenJob job = reader_.from_line(path_, number, trim(whole));
    if (!job.submission) return builder_.refuse(std::move(job.submission.error()), number);
    return add_job(job.timing, options_of(*job.submission), {}, number);
  }

  // Empty where the line must be read as it stands.
  const std::optional<Options>& options_of_pattern(const JobNames& names, int line) {
    if (const auto* known = known_.find(pattern_)) return *known;
    GivenJob job = reader_.from_line(path_, line, pattern_);
    const bool is_usable = job.submission && has_blanks(job.submission->request, names);
    return known_.keep(pattern_, is_usable ? std::optional(options_of(*job.submission)) : std::nullopt);
  }

  Options options_of(Submission& submission) {
    JobRequest& request = submission.request;
    return {builder_.kind_of(request),     std::move(request.owner), static_cast<SimTime>(request.begin),
            std::move(request.name),       std::move(request.array), std::move(request.dependencies),
            std::move(submission.warnings)};
  }

  std::uint32_t owner_of(const Options& options, const JobNames& names) {
    if (names.user.empty() && names.account.empty() && names.qos.empty()) {
      if (!options.owner_number) options.owner_number = builder_.owner_of(options.owner);
      return *options.owner_number;
    }
    owner_ = options.owner;
    if (!names.user.empty()) owner_.user = names.user;
    if (!names.account.empty()) owner_.account = names.account;
    if (!names.qos.empty()) owner_.qos = names.qos;
    return builder_.owner_of(owner_);
  }

  Result<void> add_job(const Timing& timing, const Options& options, const JobNames& names, int line) {
    for (const std::string& warning : options.warnings) builder_.warn(warning, line);
    const auto submit = static_cast<SimTime>(timing.at);
    return builder_.add({.line = line,
                         .name = names.job.empty() ? std::string_view(options.name) : names.job,
                         .job = {.submit = submit,
                                 .begin = submit + options.delay,
                                 .runs = seconds_or_never(timing.runs),
                                 .cancel = seconds_or_never(timing.cancel),
                                 .kind = options.kind,
                                 .owner = owner_of(options, names)},
                         .array = options.array ? &*options.array : nullptr,
                         .dependencies = options.dependencies});
  }

  WorkloadBuilder& builder_;
  JobReader reader_;
  std::string path_;
  std::string pattern_;
  JobOwner owner_;
  TextMemo<std::optional<Options>> known_;
};

}  // namespace

std::unique_ptr<TextFormat> jobs_file_format(WorkloadBuilder& builder, const FileSystem& files,
                                             const std::string& path) {
  return std::make_unique<JobsFileFormat>(builder, files, path);
}

}  // namespace confc
