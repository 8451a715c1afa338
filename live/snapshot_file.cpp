#include "live/snapshot_file.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "live/json_shape.h"

namespace confc::live {

struct SavedSnapshot {
  std::uint64_t version = 0;
  std::string slurm_version;
  std::uint64_t time = 0;
  std::int64_t utc_offset = 0;
  std::vector<std::string> hidden;
  std::vector<std::string> gaps;
  std::string config_dir;
  std::map<std::string, std::string> files;
  std::map<std::string, std::string, std::less<>> settings;
  std::vector<std::string> partitions;  // as scontrol prints them
  std::vector<LiveUsage> usage;
  std::vector<LiveNode> nodes;
  std::vector<LiveJob> jobs;
};

template <>
struct JsonLayout<LiveShare> {
  using T = LiveShare;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::nodes>("nodes"), json_member<T, &T::cpu_ids>("cpu_ids"),
            json_member<T, &T::memory>("memory"), json_member<T, &T::gres>("gres")};
  }
};

template <>
struct JsonLayout<LivePriority> {
  using T = LivePriority;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::partition>("in"),
            json_member<T, &T::total>("total"),
            json_member<T, &T::site>("site"),
            json_member<T, &T::age>("age"),
            json_member<T, &T::association>("association"),
            json_member<T, &T::fair_share>("fair_share"),
            json_member<T, &T::job_size>("job_size"),
            json_member<T, &T::partition_factor>("partition"),
            json_member<T, &T::qos>("qos"),
            json_member<T, &T::tres>("tres")};
  }
};

template <>
struct JsonLayout<LiveJob> {
  using T = LiveJob;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::id>("id"),
            json_member<T, &T::shown_id>("shown_id"),
            json_member<T, &T::name>("name"),
            json_member<T, &T::user>("user"),
            json_member<T, &T::account>("account"),
            json_member<T, &T::qos>("qos"),
            json_member<T, &T::state_name>("state"),
            json_member<T, &T::reason>("reason"),
            json_member<T, &T::partitions>("partitions"),
            json_member<T, &T::options>("options"),
            json_member<T, &T::cpus>("cpus"),
            json_member<T, &T::time_limit>("time_limit"),
            json_member<T, &T::priority>("priority"),
            json_member<T, &T::submit_time>("submit"),
            json_member<T, &T::eligible_time>("eligible"),
            json_member<T, &T::accrue_time>("accrue"),
            json_member<T, &T::start_time>("start"),
            json_member<T, &T::end_time>("end"),
            json_member<T, &T::nodes>("nodes"),
            json_member<T, &T::shares>("allocation"),
            json_member<T, &T::priorities>("sprio"),
            json_member<T, &T::required_nodes>("required_nodes"),
            json_member<T, &T::excluded_nodes>("excluded_nodes"),
            json_member<T, &T::constraint>("constraint"),
            json_member<T, &T::prefer>("prefer"),
            json_member<T, &T::licenses>("licenses"),
            json_member<T, &T::reservation>("reservation"),
            json_member<T, &T::dependency>("dependency"),
            json_member<T, &T::nice>("nice")};
  }
};

template <>
struct JsonLayout<LiveNode> {
  using T = LiveNode;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::name>("name"),
            json_member<T, &T::state_name>("state"),
            json_member<T, &T::reason>("reason"),
            json_member<T, &T::cpus>("cpus"),
            json_member<T, &T::threads_per_core>("threads_per_core"),
            json_member<T, &T::real_memory>("memory"),
            json_member<T, &T::weight>("weight"),
            json_member<T, &T::features>("features"),
            json_member<T, &T::gres>("gres"),
            json_member<T, &T::hardware>("hardware"),
            json_member<T, &T::cpus_used>("cpus_used"),
            json_member<T, &T::memory_used>("memory_used"),
            json_member<T, &T::gres_used>("gres_used")};
  }
};

template <>
struct JsonLayout<LiveUsage> {
  using T = LiveUsage;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::qos>("qos"),
            json_member<T, &T::account>("account"),
            json_member<T, &T::user>("user"),
            json_member<T, &T::partition>("partition"),
            json_member<T, &T::raw>("raw"),
            json_member<T, &T::wall_minutes>("wall_minutes"),
            json_member<T, &T::tres_minutes>("tres_minutes"),
            json_member<T, &T::fair_share>("fair_share")};
  }
};

template <>
struct JsonLayout<SavedSnapshot> {
  using T = SavedSnapshot;
  static std::vector<JsonMember> members() {
    return {json_member<T, &T::version>("confc_snapshot"),
            json_member<T, &T::slurm_version>("slurm_version"),
            json_member<T, &T::time>("time"),
            json_member<T, &T::utc_offset>("utc_offset"),
            json_member<T, &T::hidden>("private_data"),
            json_member<T, &T::gaps>("gaps"),
            json_member<T, &T::config_dir>("config_dir"),
            json_member<T, &T::files>("files"),
            json_member<T, &T::settings>("settings"),
            json_member<T, &T::partitions>("partitions"),
            json_member<T, &T::usage>("usage"),
            json_member<T, &T::nodes>("nodes"),
            json_member<T, &T::jobs>("jobs")};
  }
};

namespace {

// Far beyond any clock, and low enough that sums of times cannot overflow.
constexpr std::uint64_t latest_time = std::uint64_t{1} << 40;

std::string partition_line(const LivePartition& partition) {
  std::string line;
  for (const auto& [key, value] : partition.settings.fields())
    line += fmt::format("{}{}={}", line.empty() ? "" : " ", key, value);
  return line;
}

tl::unexpected<Error> damaged(std::string cause, int line = 0) {
  return fail({.cause = std::move(cause), .line = line, .remedy = "Take a new one with `confc snapshot`."});
}

Result<void> check_saved(const SavedSnapshot& saved, const std::optional<JsonFault>& fault,
                         std::string_view text) {
  if (saved.version > snapshot_version) {
    return fail(
        {.cause = fmt::format("this snapshot is of a later version, {}, and this confc reads version {}",
                              saved.version, snapshot_version),
         .remedy = "Use a later confc, or take a new snapshot with this one."});
  }
  const bool is_cut = fault && fault->is_syntax && fault->offset > text.size();
  if (is_cut && (saved.version != 0 || std::string_view("{\n\"confc_snapshot\":").starts_with(text)))
    return damaged(text.empty() ? "the snapshot is empty" : "the snapshot is cut short");
  if (saved.version == 0 && !(fault && fault->cause.starts_with("`confc_snapshot`")))
    return fail({.cause = "this is not a snapshot", .remedy = "`confc snapshot` makes one."});
  if (fault && fault->is_syntax) {
    return damaged("the snapshot is damaged: this is not JSON",
                   static_cast<int>(std::ranges::count(text.substr(0, fault->offset - 1), '\n')) + 1);
  }
  if (fault) return damaged("the snapshot is damaged: " + fault->cause);
  if (saved.slurm_version.empty() || saved.time == 0 || saved.time > latest_time)
    return damaged("the snapshot is damaged: it lacks its time or Slurm's version");
  for (const LiveJob& job : saved.jobs) {
    if (!parse_decimal(job.id) || job.state_name.empty())
      return damaged("the snapshot is damaged: a job lacks its number or its state");
  }
  return {};
}

}  // namespace

std::string encode_snapshot(Snapshot snapshot) {
  SavedSnapshot saved{.version = snapshot_version,
                      .slurm_version = snapshot.settings.version,
                      .time = snapshot.settings.time,
                      .utc_offset = snapshot.utc_offset,
                      .hidden = std::move(snapshot.hidden),
                      .gaps = std::move(snapshot.gaps),
                      .config_dir = std::move(snapshot.config_dir),
                      .files = std::move(snapshot.files),
                      .settings = std::move(snapshot.settings.values),
                      .usage = std::move(snapshot.usage),
                      .jobs = std::move(snapshot.jobs)};
  for (const LivePartition& partition : snapshot.partitions)
    saved.partitions.push_back(partition_line(partition));
  for (auto& [name, node] : snapshot.nodes) saved.nodes.push_back(std::move(node));
  for (LiveJob& job : saved.jobs) {
    if (job.shown_id == job.id) job.shown_id.clear();
    if (job.time_limit > latest_time) job.time_limit = std::uint64_t{~0U};
  }
  std::string text;
  shape_of<SavedSnapshot>().write(&saved, 2, text);
  text += '\n';
  return text;
}

Result<Snapshot> decode_snapshot(std::string_view text) {
  SavedSnapshot saved;
  // Growing would hold the jobs twice. No job takes less room than this, and pages never touched cost
  // nothing.
  constexpr std::size_t bytes_per_job = 200;
  saved.jobs.reserve(text.size() / bytes_per_job);
  const std::optional<JsonFault> fault = read_json(text, {&saved, &shape_of<SavedSnapshot>()});
  if (auto sound = check_saved(saved, fault, text); !sound) return fail(sound.error());

  Snapshot snapshot{
      .jobs = std::move(saved.jobs),
      .settings = {.version = saved.slurm_version, .time = saved.time, .values = std::move(saved.settings)},
      .usage = std::move(saved.usage),
      .utc_offset = std::clamp<std::int64_t>(saved.utc_offset, -86400, 86400),
      .config_dir = std::move(saved.config_dir),
      .files = std::move(saved.files),
      .hidden = std::move(saved.hidden),
      .gaps = std::move(saved.gaps)};
  snapshot.hides_jobs = snapshot.hides("jobs");
  snapshot.hides_reservations = snapshot.hides("reservations");
  if (!saved.partitions.empty()) {
    auto partitions = read_partitions(join(saved.partitions, "\n") + '\n');
    if (!partitions) return damaged("the snapshot is damaged: a partition lacks its name or its state");
    snapshot.partitions = std::move(*partitions);
  }
  for (LiveNode& node : saved.nodes) {
    node.state = read_node_flags(node.state_name);
    snapshot.nodes.emplace_hint(snapshot.nodes.end(), std::string(node.name), std::move(node));
  }
  for (LiveJob& job : snapshot.jobs) {
    job.state = job_state(job.state_name, !job.nodes.empty());
    if (job.shown_id.empty()) job.shown_id = job.id;
    if (job.time_limit >= ~0U) job.time_limit = unlimited;
  }
  return snapshot;
}

}  // namespace confc::live
