#include "compiler/spec/google/deployment.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace confc::spec::google {

std::string Deployment::host_list(const DeployedNodeSet& set, std::uint64_t first,
                                  std::uint64_t count) const {
  if (count == 1) return fmt::format("{}-{}-{}", name.text, set.name.text, first);
  return fmt::format("{}-{}-[{}-{}]", name.text, set.name.text, first, first + count - 1);
}

std::string Deployment::host_list(const DeployedNodeSet& set) const {
  return host_list(set, 0, set.static_count + set.dynamic_count);
}

std::string Deployment::controller(std::size_t index) const {
  return name.text + "-controller" + (controller_addresses.empty() ? "" : fmt::format("-{}", index));
}

void Deployment::add_login_nodes(const std::string& group, std::uint64_t count) {
  if (count == 0) return;
  const std::string numbers = count == 1 ? "001" : fmt::format("[001-{:03}]", count);
  login_nodes.push_back(fmt::format("{}-{}-{}", name.text, group, numbers));
}

void Deployment::add_script(std::string_view folder, const std::string& file, std::string text, Place where) {
  scripts.push_back({.path = fmt::format("{}/{}/{}", scripts_folder, folder, file),
                     .mode = 0755,
                     .line = where.line,
                     .column = where.column,
                     .text = std::move(text)});
}

bool Deployment::has_nodes_of(DeployedNodeSet::Kind kind) const {
  return std::ranges::any_of(node_sets, [&](const auto& entry) { return entry.second.kind == kind; });
}

bool Deployment::has_nodes_of(DeployedNodeSet::Kind kind, const DeployedPartition& partition) const {
  return std::ranges::any_of(partition.node_sets,
                             [&](const auto& set) { return node_sets.at(set).kind == kind; });
}

bool Deployment::has_machines() const {
  return std::ranges::any_of(node_sets, [](const auto& entry) { return entry.second.has_machines(); });
}

// The Toolkit asks only the sets that have machines, so a partition of TPUs gets blocks too.
bool Deployment::uses_blocks(const DeployedPartition& partition) const {
  return !partition.node_sets.empty() &&
         std::ranges::all_of(partition.node_sets, [&](const std::string& each) {
           const DeployedNodeSet& set = node_sets.at(each);
           return !set.has_machines() || set.in_nvlink_blocks;
         });
}

}  // namespace confc::spec::google
