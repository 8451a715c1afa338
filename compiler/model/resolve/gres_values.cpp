// The text of Gres= and of gres.conf lines.
#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/gres.h"
#include "compiler/model/host_names.h"
#include "compiler/model/index_list.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

std::optional<std::uint64_t> gres_multiplier(std::string_view suffix) {
  if (suffix.empty()) return 1;
  const std::string unit = to_lower(suffix);
  const std::size_t power = std::string_view("kmgtp").find(unit.front());
  const std::string_view rest = std::string_view(unit).substr(1);
  if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
  std::uint64_t multiplier = 1;
  for (std::size_t step = 0; step <= power; ++step) multiplier *= rest == "b" ? 1000 : 1024;
  return multiplier;
}

// `text` is one item, without the socket list that scontrol appends.
Result<GresItem> parse_gres_item(std::string_view text) {
  std::vector<std::string_view> fields = split_fields(text, ':');
  GresItem item;
  if (fields.empty()) return item;
  item.name = fields.front();
  if (fields.size() > 1 && !fields.back().empty() && is_digit(fields.back().front())) {
    const auto count = parse_gres_count(fields.back());
    if (!count) return fail(fmt::format("`{}` in `{}` is not a count", fields.back(), text));
    item.count = *count;
    fields.pop_back();
  }
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (iequals(fields[i], "no_consume")) {
      item.no_consume = true;
    } else if (!fields[i].empty()) {
      item.type += item.type.empty() ? "" : ":";
      item.type += fields[i];
    }
  }
  return item;
}

void read_device_files(GresLine& line, Release release) {
  const Setting* files = line.file_setting();
  if (files == nullptr) return;
  if (files->name == "MultipleFiles") {
    line.files = {files->value};
    return;
  }
  const auto count = count_hosts(host_list_as_read(files->value, release));
  if (!count || *count == 0) return;
  line.count = *count;
  if (*count <= max_gres_devices) line.files = host_names(files->value, release);
}

}  // namespace

std::optional<std::uint64_t> parse_gres_count(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_decimal(text.substr(0, digits));
  const auto multiplier = gres_multiplier(text.substr(digits));
  constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max()) - 1;
  if (!number || !multiplier || *number > most / *multiplier) return std::nullopt;
  return *number * *multiplier;
}

Result<std::vector<GresItem>> parse_gres(std::string_view text) {
  std::vector<GresItem> items;
  for (const std::string_view piece : split(text)) {
    const bool has_count = piece.find(':') < piece.find('(');
    auto item = parse_gres_item(has_count ? piece.substr(0, piece.rfind('(')) : piece);
    if (!item) return fail(item.error());
    items.push_back(std::move(*item));
  }
  return items;
}

std::vector<int> parse_gres_links(std::string_view text) {
  std::vector<int> links;
  for (const std::string_view piece : split(text)) {
    int link = 0;
    const auto read = std::from_chars(piece.data(), piece.data() + piece.size(), link);
    if (read.ec != std::errc() || read.ptr != piece.data() + piece.size() || link < -2 || link > 1023)
      return {};
    links.push_back(link);
  }
  return links;
}

std::string_view auto_detector(std::string_view value, Release release) {
  // Slurm looks for each name anywhere in the value, and takes the first that it finds.
  static constexpr std::array<std::pair<std::string_view, Release>, 6> detectors{{
      {"full", Release::v26_05},
      {"nvml", Release::v20_11},
      {"rsmi", Release::v20_11},
      {"oneapi", Release::v22_05},
      {"nrt", Release::v23_11},
      {"nvidia", Release::v24_11},
  }};
  for (const auto& [name, since] : detectors) {
    if (release >= since && icontains(value, name)) return name;
  }
  return iequals(value, "off") ? "off" : "";
}

bool is_shared_gres(std::string_view name) { return name == "mps" || name == "shard"; }

const Setting* GresLine::find(std::string_view key) const {
  return iequals(record->head.name, key) ? &record->head : record->settings.find(key);
}

const Setting* GresLine::file_setting() const {
  const Setting* file = nullptr;
  for (const Setting* written : record->settings.find_all("File")) {
    // File outranks its other name, Files, wherever that stands.
    if (file == nullptr || file->key->name != "File" || written->key == file->key) file = written;
  }
  return file != nullptr ? file : find("MultipleFiles");
}

const Setting* GresLine::cores_setting() const {
  const Setting* setting = find("Cores");
  return setting != nullptr ? setting : find("CPUs");
}

bool GresLine::has_flag(std::string_view flag) const {
  return std::ranges::any_of(flags, [&](const std::string& own) { return icontains(own, flag); });
}

GresLine read_gres_line(const Record& record, Release release) {
  GresLine line{.record = &record};
  const Settings& settings = record.settings;
  if (const Setting* name = line.find("Name")) line.name = name->value;
  line.type = settings.text("Type");
  read_device_files(line, release);
  line.count = parse_gres_count(settings.text("Count")).value_or(line.count);
  if (const Setting* cores = line.cores_setting()) line.cores = parse_index_list(cores->value).indices;
  line.links = parse_gres_links(settings.text("Links"));
  // From 21.08, Links must hold exactly one -1, which marks the device itself.
  if (release >= Release::v21_08 && std::ranges::count(line.links, -1) != 1) line.links.clear();
  for (const std::string_view flag : split(settings.text("Flags"))) line.flags.push_back(to_lower(flag));
  if (record.head.name == "NodeName") line.auto_detect = auto_detector(settings.text("AutoDetect"), release);
  return line;
}

}  // namespace confc
