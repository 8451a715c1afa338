#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scheduler/job/job_request.h"

// The values of sbatch's options. Each function is empty where Slurm refuses the text.
namespace confc {

// Up to 2^31 - 1.
std::optional<std::uint32_t> parse_count(std::string_view text);

// "4000", "4G" or "4gb"; kilobytes round up.
std::optional<std::uint64_t> parse_megabytes(std::string_view text);

struct NodeCountRange {
  std::uint32_t min = 1;
  std::uint32_t max = 0;              // 0 for no limit
  std::vector<std::uint32_t> counts;  // of "2,4,8" or "2-8:2", ascending
};
std::optional<NodeCountRange> parse_node_range(std::string_view text);

// "gpu:v100:2,nvme". Items with a count of 0 are left out.
std::optional<std::vector<GresRequest>> parse_gres_request(std::string_view text, GresRequest::Per per);
// The value of --gpus and its kin: "v100:2" or "2".
std::optional<std::vector<GresRequest>> parse_gpu_request(std::string_view text, GresRequest::Per per);

std::optional<Distribution> parse_distribution(std::string_view text);

struct DependencyList : DependencySet {
  bool simplified = false;  // part of it is read as the nearest kind that is modelled
};
std::optional<DependencyList> parse_dependencies(std::string_view text);

// The seconds in "now", "now+90" or "now+2hours". Empty for a time of day or a date too.
std::optional<std::uint64_t> parse_delay(std::string_view text);

}  // namespace confc
