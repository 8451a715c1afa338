#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/diff/diff.h"

namespace confc::diff {

// A line of gres.conf as it is compared, without the hosts that it names.
struct GresStatement {
  // A device file or a plain count: the value of each key of gres.conf.
  using Device = std::map<std::string, std::string>;

  std::string name;
  std::string auto_detect;
  Device device;  // what its files have in common, if it has any
  std::string file_key;
  std::vector<std::string> files;
};

// What gres.conf says to each host. It needs nothing of the cluster that it was read from, and lines that
// differ only in their hosts share one statement, so it is a small part of the file's size.
struct GresConf {
  using LineNumbers = std::vector<std::uint32_t>;

  explicit GresConf(const Config& config);

  std::vector<GresStatement> statements;
  std::vector<std::uint32_t> statement_of;  // by line
  LineNumbers for_all;                      // the lines that name no host
  std::unordered_map<std::string, LineNumbers> by_host;
};

// As compare() in diff.h, for clusters that may have forgotten their lines of gres.conf.
std::vector<Change> compare(const Cluster& before, const GresConf& old_gres, const Cluster& after,
                            const GresConf& new_gres);

}  // namespace confc::diff
