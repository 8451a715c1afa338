#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "live/snapshot.h"
#include "remote/hosts/hosts.h"

namespace confc::test {

// Parses a slurm.conf, once for each text.
const Cluster& parsed(const std::string& text);

// Each field is as squeue prints it.
struct FakeJob {
  std::string id;
  std::string user = "alice";
  std::string name;
  std::string state = "PENDING";
  std::string reason = "None";
  std::vector<std::string> partitions;
  std::string nodes;
  std::string required_nodes;
  std::string excluded_nodes;
  std::string reservation;
  std::string account = "(null)";
  std::string qos = "normal";
  std::string licenses;
  std::string time_limit = "UNLIMITED";
  std::uint64_t submit_time = 1;
  std::uint64_t start_time = 0;
  std::uint64_t end_time = 0;
  std::string details;  // what only `scontrol show job` prints

  bool running() const { return state == "RUNNING" || state == "CONFIGURING"; }
  bool pending() const { return state == "PENDING"; }
};

// A controller's memory, and its commands' output. It harms jobs as the real one does.
struct FakeSlurm {
  struct Node {
    bool dynamic = false;
    bool powered_down = false;
    bool down = false;
    bool registered = false;
    bool invalid = false;
    std::string drain_reason;
    bool powering_up = false;
    int start_time = 0;
  };

  std::string conf;  // what it runs
  std::map<std::string, Node> nodes;
  std::map<std::string, std::string> partitions;  // their states
  std::vector<FakeJob> jobs;
  std::string reservations = "No reservations in the system\n";
  std::map<std::string, std::string> settings;  // beside those of the file
  std::map<std::string, std::string> holds;     // the nodes of each reservation that was made by a command
  std::uint64_t time = 1000;
  std::uint64_t boot_time = 0;
  std::uint64_t requeues_asked = 0;
  std::vector<std::string> updates;  // every `scontrol update` so far

  void load(const std::string& text);
  void register_node(const std::string& name, std::uint64_t memory, int start_time);
  // Whether the scheduler may start a job there now.
  bool is_open(const std::string& node) const;
  bool is_busy(const std::string& node) const;  // one job fills a node
  // Fails the jobs that run there.
  void lose_node(const std::string& node);
  // `on_disk` is the slurm.conf that the command itself reads.
  remote::Answer command(const std::vector<std::string>& words, const std::string& on_disk);

 private:
  std::string show_nodes() const;
  std::string show_partitions() const;
  std::string queue(const std::string& format) const;
  remote::Answer reserve(const std::vector<std::string>& words);
  remote::Answer update(const std::vector<std::string>& words);
};

}  // namespace confc::test
