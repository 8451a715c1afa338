#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "rollout/hosts/hosts.h"
#include "rollout/slurm/state.h"

namespace confc::test {

// Parses a slurm.conf, once for each text.
const Cluster& parsed(const std::string& text);

// A controller's memory, and its commands' output. It harms jobs as the real one does.
struct FakeSlurm {
  struct Node {
    bool dynamic = false;
    bool powered_down = false;
    bool down = false;
    bool registered = false;
    bool invalid = false;
    std::string drain_reason;
    int start_time = 0;
  };

  std::string conf;  // what it runs
  std::map<std::string, Node> nodes;
  std::map<std::string, std::string> partitions;  // their states
  std::vector<rollout::Job> jobs;
  std::vector<std::string> updates;  // every `scontrol update` so far

  void load(const std::string& text);
  void register_node(const std::string& name, std::uint64_t memory, int start_time);
  // `on_disk` is the slurm.conf that the command itself reads.
  rollout::Answer command(const std::vector<std::string>& words, const std::string& on_disk);

 private:
  std::string show_nodes() const;
  std::string show_partitions() const;
  std::string queue(const std::string& format) const;
  rollout::Answer update(const std::vector<std::string>& words);
};

}  // namespace confc::test
