#include "compiler/spec/emit/gpus.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

Result<void> check_kind(const Gpus& gpus) {
  // Gres= would take what follows a separator for another resource.
  if (std::ranges::any_of(gpus.type, [](unsigned char c) { return c <= ' '; }) ||
      gpus.type.find_first_of(":,()\"") != std::string::npos) {
    return fail_at(gpus.place, fmt::format("`{}` cannot be a GPU type", printable(gpus.type)),
                   "Write one word, such as a100.");
  }
  if (gpus.count > max_gpus) {
    return fail_at(gpus.place, fmt::format("a node holds at most {} GPUs", max_gpus),
                   "Count those of one node.");
  }
  if (!gpus.cores.empty() && gpus.count % gpus.cores.size() != 0) {
    return fail_at(gpus.place,
                   fmt::format("{} cannot be dealt evenly over {} of cores", counted(gpus.count, "GPU"),
                               counted(gpus.cores.size(), "range")),
                   "Give one range for each GPU.");
  }
  return {};
}

Result<std::vector<std::string>> device_files(const Gpus& gpus, std::uint64_t first) {
  if (gpus.files.empty()) {
    std::vector<std::string> files;
    for (std::uint64_t i = 0; i < gpus.count; ++i) files.push_back(fmt::format("/dev/nvidia{}", first + i));
    return files;
  }
  auto files = expand_hosts(gpus.files);
  if (files && files->size() == gpus.count) return files;
  return fail_at(
      gpus.place,
      fmt::format("`{}` does not name {}", printable(gpus.files), counted(gpus.count, "device file")),
      "Name one for each GPU, like /dev/nvidia[0-3].");
}

bool finds_its_devices(const Gpus& gpus) {
  const SpecPair* detect = find_pair(gpus.settings, Scope::gres_line, "AutoDetect");
  return detect != nullptr && !iequals(detect->value, "off") && gpus.files.empty() && gpus.cores.empty();
}

}  // namespace

std::string gres_of(const std::vector<Gpus>& kinds) {
  std::vector<std::pair<std::string, std::uint64_t>> counts;
  for (const Gpus& gpus : kinds) {
    auto found = std::ranges::find_if(counts, [&](const auto& entry) { return entry.first == gpus.type; });
    if (found == counts.end()) found = counts.emplace(counts.end(), gpus.type, 0);
    found->second += gpus.count;
  }
  std::vector<std::string> items;
  for (const auto& [type, count] : counts) {
    items.push_back(type.empty() ? fmt::format("gpu:{}", count) : fmt::format("gpu:{}:{}", type, count));
  }
  return join(items);
}

Result<std::vector<Pairs>> gres_lines(const std::vector<Gpus>& kinds, const std::string& nodes) {
  std::vector<Pairs> lines;
  Result<void> all;
  std::uint64_t first = 0;
  for (const Gpus& gpus : kinds) {
    const auto files = check_kind(gpus).and_then([&] { return device_files(gpus, first); });
    if (!files) {
      add_error(all, files.error());
      continue;
    }
    first += gpus.count;

    Pairs common{{"NodeName", nodes, gpus.place}};
    common.insert(common.end(), gpus.settings.begin(), gpus.settings.end());
    if (finds_its_devices(gpus) && gpus.settings.size() == 1) {
      lines.push_back(common);
      continue;
    }
    common.push_back({"Name", "gpu", gpus.place});
    if (!gpus.type.empty()) common.push_back({"Type", gpus.type, gpus.place});
    const std::size_t shares = std::max<std::size_t>(gpus.cores.size(), 1);
    const std::size_t each = files->size() / shares;
    for (std::size_t share = 0; share < shares; ++share) {
      Pairs& line = lines.emplace_back(common);
      line.push_back({"File", fold_hosts(std::span(*files).subspan(share * each, each)), gpus.place});
      if (!gpus.cores.empty()) line.push_back({"Cores", gpus.cores[share], gpus.place});
    }
  }
  return all.map([&] { return std::move(lines); });
}

}  // namespace confc::spec
