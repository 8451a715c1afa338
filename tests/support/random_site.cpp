#include "tests/support/random_site.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "compiler/source/text.h"

namespace confc::test {
namespace {

// The different values of one key.
using Values = std::vector<Spellings>;

int below(std::size_t limit) { return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(limit))); }

std::vector<Spellings> one_of_each(const std::vector<Values>& keys) {
  std::vector<Spellings> chosen;
  for (const Values& values : keys) chosen.push_back(values[below(values.size())]);
  return chosen;
}

std::vector<std::string> shuffled(std::vector<std::string> items) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  return items;
}

// One spelling of each setting, in any order and with its first key in any case.
std::vector<std::string> spelt(const std::vector<Spellings>& settings) {
  std::vector<std::string> pairs;
  for (const Spellings& spellings : settings) {
    const std::string& pair = spellings[below(spellings.size())];
    if (pair.empty()) continue;
    const std::string key = pair.substr(0, pair.find('='));
    pairs.push_back(std::vector{key, to_lower(key), to_upper(key)}[below(3)] + pair.substr(key.size()));
  }
  return shuffled(pairs);
}

// The nodes as one range, two ranges or single names.
std::vector<std::string> host_pieces(const Site::Nodes& nodes) {
  const int step = 1 + below(nodes.count);
  std::vector<std::string> pieces;
  for (int first = 1; first <= nodes.count; first += step) {
    const int last = std::min(nodes.count, first + step - 1);
    pieces.push_back(first == last ? fmt::format("{}{:02}", nodes.stem, first)
                                   : fmt::format("{}[{:02}-{:02}]", nodes.stem, first, last));
  }
  return pieces;
}

std::string gpu_lines(const Site::Nodes& nodes) {
  std::string text;
  for (const std::string& hosts : host_pieces(nodes)) {
    const std::string start = "NodeName=" + hosts + " Name=gpu Type=v100 File=/dev/nvidia";
    if (below(2) == 0) {
      text += fmt::format("{}[0-{}]\n", start, nodes.gpus - 1);
      continue;
    }
    for (int i = 0; i < nodes.gpus; ++i) text += fmt::format("{}{} Count=1\n", start, i);
  }
  return text;
}

// Only the last line of a kind may use DEFAULT, whose settings would reach the others.
std::string record_lines(const std::string& key, const std::vector<std::string>& names,
                         const std::vector<Spellings>& settings, bool is_last) {
  const bool by_default = is_last && below(2) == 0;
  std::string text = by_default ? key + "=DEFAULT " + join(spelt(settings), " ") + "\n" : "";
  for (const std::string& name : names) {
    text += key + "=" + name + " " +
            (by_default ? "" : join(spelt(settings), below(2) == 0 ? " " : " \\\n\t")) + "\n";
  }
  return text;
}

}  // namespace

Site random_site() {
  Site site{.has_switches = below(2) == 0};
  site.settings = one_of_each({
      {{"ClusterName=site", "ClusterName=SITE"}},
      {{"SlurmctldHost=head", "ControlMachine=head"}, {"SlurmctldHost=head(10.0.0.1)"}},
      {{"SelectType=select/cons_tres"}, {"SelectType=select/linear"}},
      {{"SelectTypeParameters=CR_Core", "SelectTypeParameters=CR_CORE"},
       {"SelectTypeParameters=CR_Core_Memory"},
       {""}},
      {{"", "SlurmdTimeout=300"}, {"SlurmdTimeout=16", "SlurmdTimeout=0x10"}},
      {{""}, {"DefMemPerCPU=2048", "DefMemPerCPU=2k"}},
      {{""}, {"PrologFlags=Alloc,Contain", "PrologFlags=contain,alloc"}},
      {{""}, {"Prolog=/etc/slurm/prolog", "Prolog=\"/etc/slurm/prolog\""}, {"Prolog=prolog.sh"}},
      {{""}, {"ResumeProgram=/bin/up\nSuspendProgram=/bin/down\nSuspendTime=90"}, {"SuspendTime=INFINITE"}},
      {{""}, {"HealthCheckProgram=/bin/nhc\nHealthCheckInterval=300"}, {"HealthCheckProgram=/bin/nhc"}},
      {{""}, {"ProctrackType=proctrack/cgroup\nTaskPlugin=task/cgroup,task/affinity"}},
      {{"GresTypes=gpu"}, {"GresTypes=gpu,lic"}},
      {{site.has_switches ? "TopologyPlugin=topology/tree" : ""}},
  });
  site.cgroup = one_of_each({{{"", "ConstrainCores=no"}, {"ConstrainCores=yes", "ConstrainCores=YES"}},
                             {{""}, {"AllowedRAMSpace=90", "AllowedRAMSpace=90.0"}}});
  for (int i = below(4); i >= 0; --i) {
    Site::Nodes nodes{std::string(1, static_cast<char>('a' + i)), 1 + below(12), 2 * below(3)};
    nodes.settings = one_of_each({
        {{"", "CPUs=1"},
         {"CPUs=16", "Procs=16"},
         {"Sockets=2 CoresPerSocket=4", "CPUs=8 Sockets=2 CoresPerSocket=4"}},
        {{"RealMemory=64000"}, {"RealMemory=524288"}},
        {{""}, {"Features=ib,big", "Feature=big,ib"}, {"Features=no"}},
        {{"", "Weight=1"}, {"Weight=8", "Weight=010"}},
        {{"", "State=UNKNOWN"}, {"State=DRAIN Reason=\"fan: \\#2\"", "State=drain Reason=\"fan: \\#2\""}},
        {{nodes.gpus == 0 ? "" : fmt::format("Gres=gpu:v100:{}", nodes.gpus)}},
    });
    site.nodes.push_back(std::move(nodes));
  }
  for (int i = below(3); i >= 0; --i) {
    Site::Partition partition{fmt::format("p{}", i),
                              {site.nodes.begin() + below(site.nodes.size()), site.nodes.end()}};
    partition.settings = one_of_each({
        {{"", "MaxTime=INFINITE", "MaxTime=UNLIMITED"}, {"MaxTime=2880", "MaxTime=2-0", "MaxTime=48:00:00"}},
        {{"", "OverSubscribe=NO"},
         {"Shared=EXCLUSIVE", "OverSubscribe=exclusive"},
         {"OverSubscribe=YES", "Shared=YES:4"},
         {"OverSubscribe=FORCE:2"}},
        {{"", "State=UP", "State=up"}, {"State=DOWN"}},
        {{"", "AllowGroups=ALL"}, {"AllowGroups=a,b", "AllowGroups=b,a"}},
        {{"", "Priority=1"}, {"Priority=5", "PriorityTier=5 PriorityJobFactor=5"}},
        {i == 0 ? Spellings{"Default=YES", "Default=yes"} : Spellings{"", "Default=NO"}},
    });
    site.partitions.push_back(std::move(partition));
  }
  return site;
}

std::map<std::string, std::string> spell_site(const Site& site) {
  std::map<std::string, std::string> files;
  std::string nodes;
  std::vector<std::string> switches;
  for (const Site::Nodes& each : site.nodes) {
    nodes += record_lines("NodeName", host_pieces(each), each.settings, &each == &site.nodes.back());
    if (each.gpus != 0) files["gres.conf"] += gpu_lines(each);
    switches.push_back("SwitchName=s" + each.stem + " Nodes=" + join(shuffled(host_pieces(each))));
  }
  std::string& text = files["slurm.conf"] =
      join(spelt(site.settings), below(2) == 0 ? "\n" : "\n# a comment\n") + "\n";
  const bool included = below(2) == 0;
  if (included) files["nodes.conf"] = nodes;
  text += included ? "Include nodes.conf\n" : nodes;
  for (const Site::Partition& partition : site.partitions) {
    std::vector<std::string> members;
    for (const Site::Nodes& each : partition.members) members.push_back(join(host_pieces(each)));
    std::string list = join(shuffled(members));
    if (below(3) == 0) {
      text += "NodeSet=of_" + partition.name + " Nodes=" + list + "\n";
      list = "of_" + partition.name;
    }
    text += record_lines("PartitionName", {partition.name + " Nodes=" + list}, partition.settings,
                         &partition == &site.partitions.back());
  }
  if (site.has_switches) files["topology.conf"] = join(shuffled(switches), "\n") + "\n";
  files["cgroup.conf"] = join(spelt(site.cgroup), "\n") + "\n";
  return files;
}

}  // namespace confc::test
