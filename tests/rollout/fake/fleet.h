#pragma once

#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "compiler/model/managed_file.h"
#include "remote/hosts/hosts.h"
#include "tests/rollout/fake/database.h"
#include "tests/rollout/fake/slurm.h"

namespace confc::test {

inline const std::string conf_path = "/etc/slurm/slurm.conf";

// Thrown through the executor, it stands for `kill -9`.
struct Crash {};

// `garble` and `truncate` spoil the answer to a question, which still has the status 0.
enum class Fault { none, fail, fail_after, hang, cut, cut_after, crash, interrupt, garble, truncate };

// A fleet in memory: it does for each verb what host.sh does, watchdog included. It can be copied.
class FakeFleet : public remote::Hosts {
 public:
  struct Unit {
    bool running = false;
    bool failed = false;
    std::string conf;  // the slurm.conf that it has read
    int started = 0;
    int starts = 0;
    std::string load_state = "loaded";
    std::string options;  // in its unit
    std::string dead_as = "ActiveState=failed\nSubState=failed\n";
  };

  struct FileNote {
    std::string path;
    std::string action;
    std::string backup;
  };

  struct Session {
    std::string stamp;
    std::string nonce;
    std::vector<FileNote> notes;
    std::vector<std::string> arm{"back", "0"};
    std::vector<std::string> debts;
    bool aside = false;
  };

  struct Host {
    std::string disk;  // hosts with the same one share /etc/slurm
    std::map<std::string, Unit> units;
    std::map<std::string, std::string> journal;
    std::string cache;  // the slurm.conf that it was served
    bool configless = false;
    bool reachable = true;
    bool has_nft = true;
    std::uint64_t memory = 1000;
    std::uint64_t files_changed_at = 1;
    std::uint64_t free_kb = 1'000'000;
    std::optional<Session> session;
    std::optional<Session> waiter;  // that of another run, which has stepped aside
    std::optional<remote::Milliseconds> cut_at;
  };

  // Starts the controllers and nodes of `conf`. A file with the comment "# kills PROGRAM" does that,
  // and one with "# breaks tasks" or "# breaks the epilog" lets the proof find so. Either may add " on HOST".
  explicit FakeFleet(const std::string& conf, const std::vector<std::string>& logins = {});

  void connect(const remote::Endpoint& endpoint) override { contacted.insert(endpoint.host); }
  std::vector<remote::Reply> exchange(const std::vector<remote::Order>& orders,
                                      remote::Seconds limit) override;
  void pause(remote::Milliseconds time) override;
  remote::Milliseconds now() const override { return clock_; }

  // confc has ended: watchdogs act, and cables are mended.
  void hang_up();

  std::map<std::string, std::string>& files(const std::string& host) { return disks[hosts.at(host).disk]; }
  FileCopy& copy(const std::string& host, const std::string& path);
  void start(const std::string& host, const std::string& unit);
  void stop(const std::string& host, const std::string& unit);
  bool controller_runs() const { return !in_charge().empty(); }
  void make_configless(const std::string& host);
  void add_dynamic(const std::string& host);
  FakeJob& submit(const std::string& partition, const std::string& nodes = {});

  std::map<std::string, Host> hosts;
  std::map<std::string, std::map<std::string, std::string>> disks;
  std::map<std::string, std::map<std::string, FileCopy>> copies;  // by disk and path; root's 0644 unless set
  FakeSlurm slurm;
  std::optional<FakeDatabase> database;
  std::string past_jobs;  // as sacct prints them
  std::string usage;      // the records of `scontrol show assoc_mgr`
  std::string version = "22.05.8";

  std::set<std::string> contacted;
  std::vector<std::string> events;    // "stop slurmd n1", in order
  std::vector<std::string> programs;  // every program that was run
  // Asked before each op.
  std::function<Fault(const std::string& host, const remote::Op&)> saboteur;
  std::mt19937 random;  // orders the hosts within an exchange
  bool interrupted = false;

 private:
  remote::Reply serve(const remote::Order& order, remote::Seconds limit);
  remote::Answer perform(const std::string& name, const remote::Op& op);
  remote::Answer read(const std::string& name, const remote::Op& op);
  remote::Answer list_files(const std::string& name, const remote::Op& op);
  remote::Answer change_files(const std::string& name, const remote::Op& op);
  remote::Answer run(const std::string& name, const std::vector<std::string>& words);
  remote::Answer launch(const std::vector<std::string>& words);
  void move_file(const std::string& name, const std::string& from, const std::string& to);
  void restore(const std::string& name);
  void repay(const std::string& name, std::string debt);
  void recover(const std::string& name);
  void reconfigure();
  void register_nodes();
  std::string in_charge() const;

  remote::Milliseconds clock_{0};
  int starts_ = 0;
};

}  // namespace confc::test
