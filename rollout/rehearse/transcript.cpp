#include "rollout/rehearse/transcript.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

constexpr int deadline_status = 124;

using StageParts = std::map<std::string, Answer, std::less<>>;

StageParts parts_of(std::string_view text, std::string_view mark) {
  const std::string frame = fmt::format("\n{} ", mark);
  StageParts parts;
  for (std::size_t at = text.find(frame); at != std::string_view::npos; at = text.find(frame)) {
    const std::size_t begin = at + frame.size();
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const auto words = split(text.substr(begin, end - begin), " ");
    if (words.size() == 2) {
      parts[std::string(words[0])] = {static_cast<int>(parse_decimal(words[1]).value_or(1)),
                                      std::string(trim(text.substr(0, at)))};
    }
    text.remove_prefix(end);
  }
  return parts;
}

// The last column is free text. Slurm's commands print their warnings between the rows.
Result<std::vector<std::vector<std::string_view>>> copied_rows(std::string_view command, const Answer& answer,
                                                               std::size_t columns) {
  if (answer.status != 0) return fail(useless(command, answer));
  const std::string warning = fmt::format("{}: ", command);
  std::vector<std::vector<std::string_view>> rows;
  for (const std::string_view line : split(answer.text, "\n")) {
    if (line.starts_with(warning)) continue;
    auto cells = split_fields(line, '|');
    if (cells.size() < columns) return fail(useless(command, {0, std::string(line)}));
    cells[columns - 1] = line.substr(static_cast<std::size_t>(cells[columns - 1].data() - line.data()));
    rows.push_back(std::move(cells));
  }
  return rows;
}

Result<void> read_copied_jobs(const Answer& answer, CopiedJobs& jobs) {
  return copied_rows("squeue", answer, 5).map([&](const auto& rows) {
    for (const auto& row : rows) {
      jobs[std::string(row[0])] = {std::string(row[1]), std::string(row[2]), row[3] == "0",
                                   std::string(row[4])};
    }
  });
}

Result<void> read_copied_nodes(const Answer& answer, std::map<std::string, std::string>& nodes) {
  constexpr std::array<std::string_view, 5> out_of_service{"down", "drain", "fail", "future", "inval"};
  return copied_rows("sinfo", answer, 3).map([&](const auto& rows) {
    for (const auto& row : rows) {
      const bool out = std::ranges::any_of(out_of_service,
                                           [&](std::string_view state) { return row[0].starts_with(state); });
      const std::string_view state = row[0].substr(0, row[0].find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
      for (std::string& node : names_in(row[1]))
        nodes[std::move(node)] = out ? fmt::format("{} ({})", state, row[2]) : "";
    }
  });
}

// "[2026-03-01T12:00:05.123] error: ..." or "slurmctld: error: ..." becomes "error: ...".
std::vector<std::string> logged_errors(std::string_view log) {
  std::vector<std::string> errors;
  for (std::string_view line : split(log, "\n")) {
    const std::size_t level = std::min(line.find("error: "), line.find("fatal: "));
    errors.emplace_back(level == std::string_view::npos ? line : line.substr(level));
  }
  return errors;
}

class CopyReader {
 public:
  CopyReader(const StageParts& parts, std::string_view side) : parts_(parts), side_(side) {}

  Result<SealedCopy> read() const {
    if (part("ready") == nullptr) {
      const Answer* rest = part("rest");
      return fail(fmt::format("the {} files cannot be laid out: {}", side_,
                              rest == nullptr || rest->text.empty() ? "no reason was given" : gist(*rest)));
    }
    SealedCopy copy{.errors = logged_errors(part("log") != nullptr ? part("log")->text : "")};
    while (const Answer* test = part(fmt::format("test{}", copy.submissions.size())))
      copy.submissions.push_back(*test);
    const Answer* nodes = part("nodes");
    if (part("asked") == nullptr) {
      copy.end = part("ended") != nullptr ? SealedCopy::End::died : SealedCopy::End::stalled;
      copy.status = part("ended") != nullptr ? part("ended")->status : 0;
    } else if (nodes == nullptr || nodes->status != 0) {
      copy.end = SealedCopy::End::mute;
      copy.complaint = nodes == nullptr ? "" : gist(*nodes);
    } else if (auto answers = read_answers(copy); !answers) {
      return fail(answers.error());
    }
    return copy;
  }

 private:
  const Answer* part(std::string_view name) const {
    const auto found = parts_.find(fmt::format("{}.{}", side_, name));
    return found == parts_.end() ? nullptr : &found->second;
  }

  Result<void> read_answers(SealedCopy& copy) const {
    Result<void> read = read_copied_nodes(*part("nodes"), copy.nodes);
    if (read && part("jobs") != nullptr) read = read_copied_jobs(*part("jobs"), copy.jobs);
    if (read && part("waiting") != nullptr) read = read_copied_jobs(*part("waiting"), copy.waiting);
    const Answer* booked = part("reservations");
    if (!read || booked == nullptr) return read;
    if (booked->status != 0) return fail(useless("scontrol", *booked));
    return live::read_reservations(booked->text + "\n").map([&](std::vector<LiveReservation> reservations) {
      copy.reservations = std::move(reservations);
    });
  }

  const StageParts& parts_;
  std::string_view side_;
};

}  // namespace

bool CopiedJob::runs() const {
  constexpr std::array<std::string_view, 6> states{"RUNNING", "SUSPENDED", "CONFIGURING",
                                                   "STOPPED", "SIGNALING", "RESIZING"};
  return std::ranges::count(states, state) != 0;
}

bool CopiedJob::waits() const {
  return state == "PENDING" || state == "SPECIAL_EXIT" || state == "RESV_DEL_HOLD" ||
         state.starts_with("REQUEUE");
}

// A copy reaches no node, so a launch that fails says nothing.
bool CopiedJob::stranded() const {
  constexpr std::array<std::string_view, 11> reasons{
      "PartitionTimeLimit", "PartitionNodeLimit", "PartitionConfig",   "BadConstraints",
      "InvalidAccount",     "InvalidQOS",         "NotAllowed",        "not permitted",
      "MaxMemPerLimit",     "NeverSatisfied",     "ReservationDeleted"};
  if (!waits() || icontains(reason, "launch")) return false;
  return held || std::ranges::any_of(reasons, [&](std::string_view each) { return icontains(reason, each); });
}

Result<Transcript> read_transcript(const Answer& answer, std::string_view mark) {
  for (const std::string_view line : split(std::string_view(answer.text).substr(0, 4096), "\n")) {
    if (line.starts_with("unable ")) return Transcript{.unable = std::string(line.substr(7))};
    if (line.starts_with(fmt::format("{} new.", mark)) || line.starts_with(fmt::format("{} old.", mark)))
      break;
  }
  StageParts parts = parts_of(answer.text, mark);
  if (!parts.contains("end")) return fail("it broke off: " + gist(answer));
  const Answer& stage = parts["stage"];
  if (stage.status == deadline_status && !parts.contains("new.log"))
    return fail("the state and the file systems could not be copied in time");
  if (stage.status != 0 && stage.status != deadline_status) return fail(gist(stage));
  Transcript transcript{.user = parts["user"].text,
                        .saved = parts["saved"].text,
                        .memory_kb = parse_decimal(parts["memory"].text).value_or(0)};
  auto after = CopyReader(parts, "new").read();
  if (!after) return fail(after.error());
  transcript.after = std::move(*after);
  if (!parts.contains("old.log")) return transcript;
  auto before = CopyReader(parts, "old").read();
  if (!before) return fail(before.error());
  transcript.before = std::move(*before);
  return transcript;
}

}  // namespace confc::rollout
