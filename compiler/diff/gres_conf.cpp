#include "compiler/diff/gres_conf.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/gres.h"
#include "compiler/model/gres_records.h"
#include "compiler/model/index_list.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

std::string written(const GresLine& line, std::string_view key) {
  const Setting* setting = line.find(key);
  return setting == nullptr ? "" : setting->value;
}

std::string core_ranges(const GresLine& line) {
  return line.cores.empty() ? written(line, "Cores") + written(line, "CPUs") : format_index_list(line.cores);
}

GresStatement gres_statement(const GresLine& line) {
  std::vector<std::string> flags = line.flags;
  std::ranges::sort(flags);
  GresStatement statement{.name = line.name,
                          .auto_detect = line.auto_detect,
                          .device = {{"Type", line.type},
                                     {"Cores", core_ranges(line)},
                                     {"Links", written(line, "Links")},
                                     {"Flags", join(flags)}},
                          .file_key = line.find("MultipleFiles") != nullptr ? "MultipleFiles" : "File"};
  const std::uint64_t files = line.files.size();
  if (files == 0 || line.count % files != 0) {
    statement.device["Count"] = line.find("Count") != nullptr && !parse_gres_count(written(line, "Count"))
                                    ? written(line, "Count")
                                    : std::to_string(line.count);
    statement.device[statement.file_key] = written(line, statement.file_key);
    return statement;
  }
  if (line.count != files) statement.device["Count"] = fmt::format("{} a file", line.count / files);
  statement.files = line.files;
  return statement;
}

// No value holds a NUL.
std::string text_without_hosts(const Record& record) {
  std::string text(record.head.name);
  if (record.head.name != "NodeName") text.append(1, '\0').append(record.head.value);
  for (const Setting& setting : record.settings.all)
    text.append(1, '\0').append(setting.key->name).append(1, '=').append(setting.value);
  return text;
}

}  // namespace

GresConf::GresConf(const Config& config) {
  std::unordered_map<std::string, std::uint32_t> known;
  for_each_gres_record(config, [&](const Record& record) {
    const auto [entry, is_new] = known.try_emplace(text_without_hosts(record), known.size());
    if (is_new) statements.push_back(gres_statement(read_gres_line(record, config.release)));
    const auto line = static_cast<std::uint32_t>(statement_of.size());
    statement_of.push_back(entry->second);

    const std::string hosts = written({.record = &record}, "NodeName");
    if (hosts.empty()) for_all.push_back(line);
    for (const std::string& host : expand_hosts(hosts).value_or(std::vector{hosts})) {
      LineNumbers& lines = by_host[host];
      if (lines.empty() || lines.back() != line) lines.push_back(line);
    }
  });
}

}  // namespace confc::diff
