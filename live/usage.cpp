#include "live/usage.h"

#include <charconv>
#include <cmath>
#include <tuple>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

// The number with which the text begins.
std::optional<double> leading_real(std::string_view text) {
  double value = 0;
  const bool read = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  return read && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// A limit is printed as 600(42), with what is used in brackets, and a user as ann(1001).
std::string_view before_bracket(std::string_view text) { return text.substr(0, text.find('(')); }
double used_of(std::string_view text) { return leading_real(text.substr(text.find('(') + 1)).value_or(0); }

// From its first key to the next, since the name of an account may hold a space.
std::string_view between_keys(std::string_view line, std::string_view key, std::string_view next) {
  const std::size_t begin = line.find(key);
  if (begin == std::string_view::npos) return {};
  line.remove_prefix(begin + key.size());
  return line.substr(0, line.find(next));
}

void read_minutes(const ScontrolRecord& record, LiveUsage& usage) {
  usage.wall_minutes = used_of(record.field("GrpWall"));
  for (const std::string_view item : split(record.field("GrpTRESMins"))) {
    if (const double used = used_of(item); used > 0)
      usage.tres_minutes.emplace(item.substr(0, item.find('=')), static_cast<std::uint64_t>(used));
  }
}

}  // namespace

Result<std::vector<LiveUsage>> read_usage(std::string_view text) {
  if (text.find("Association Manager state") == std::string_view::npos || !text.ends_with('\n'))
    return unintelligible("scontrol", text);
  std::vector<LiveUsage> all;
  for (std::string_view line : split(text, "\n")) {
    const bool is_qos = line.starts_with("QOS=");
    if (!is_qos && !line.starts_with("ClusterName=")) continue;
    // A QOS goes on with the limits of each of its users.
    line = line.substr(0, line.find(" GrpTRESRunMins="));
    const ScontrolRecord record(line);
    const auto raw = leading_real(record.field(is_qos ? "UsageRaw" : "UsageRaw/Norm/Efctv"));
    if (!raw) return unintelligible("scontrol", line);
    LiveUsage& usage = all.emplace_back(LiveUsage{.raw = *raw});
    if (is_qos) {
      usage.qos = before_bracket(line.substr(4));
    } else {
      usage.account = between_keys(line, " Account=", " UserName=");
      usage.user = before_bracket(record.field("UserName"));
      usage.partition = record.field("Partition");
    }
    read_minutes(record, usage);
  }
  return all;
}

bool is_operator(std::string_view text, std::string_view user) {
  const std::string start = fmt::format("UserName={}(", user);
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with(start)) continue;
    const ScontrolRecord record(line);
    return record.field("AdminLevel") == "Operator" || record.field("AdminLevel") == "Administrator";
  }
  return false;
}

std::vector<std::string> sshare_command() {
  return {"sshare", "--all", "--partition", "--parsable2", "--format=Account,User,Partition,FairShare"};
}

Result<void> add_fair_shares(std::vector<LiveUsage>& usage, std::string_view text) {
  if (text.find("Account|User|Partition|FairShare\n") == std::string_view::npos || !text.ends_with('\n'))
    return unintelligible("sshare", text);
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, LiveUsage*> by_name;
  for (LiveUsage& each : usage) {
    if (each.qos.empty()) by_name[{each.account, each.user, each.partition}] = &each;
  }
  for (const std::string_view line : split(text, "\n")) {
    const auto cells = split_fields(line, '|');
    if (cells.size() != 4) continue;
    if (const auto found = by_name.find({trim(cells[0]), cells[1], cells[2]}); found != by_name.end())
      found->second->fair_share = leading_real(cells[3]);
  }
  return {};
}

}  // namespace confc::live
