#include "compiler/spec/emit/draft.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "compiler/source/unicode.h"
#include "compiler/syntax/document.h"

namespace confc::spec {
namespace {

struct Topic {
  std::string_view title;
  std::string_view prefixes;
};

// A key goes under the topic with the longest prefix of its name, and in the order of the prefixes.
constexpr std::array topics{
    Topic{"Cluster",
          "ClusterName SlurmctldHost Control Backup SlurmUser SlurmdUser Auth Cred JobCredential TLS Cert"},
    Topic{"Daemons",
          "StateSave Slurmctld Slurmd ReturnToService Reconfig Communication Message TCP TreeWidth Plug"},
    Topic{"Scheduling",
          "Select Scheduler Gres Licenses Topology DefCPU DefMem MaxMem EnforcePart MaxArray MaxJob "
          "MaxNode OverTime Preempt Priority FairShare"},
    Topic{"Jobs",
          "Proctrack Task Mpi Launch Job Kill Propagate Requeue Srun Switch Tmp Unkillable Wait Inactive "
          "MinJob"},
    Topic{"Scripts",
          "Prolog Epilog TaskProlog TaskEpilog SrunProlog SrunEpilog ResvProlog ResvEpilog HealthCheck"},
    Topic{"Power saving", "Resume Suspend"},
    Topic{"Accounting", "Accounting AcctGather JobAcct JobComp TrackWCKey"},
    Topic{"Logging",
          "SlurmctldDebug SlurmctldLog SlurmctldSyslog SlurmdDebug SlurmdLog SlurmdSyslog SlurmSched "
          "Debug LogTime"},
    Topic{"Other settings", ""},
};

// The topic of a key and the rank of its prefix there.
std::pair<std::size_t, std::size_t> topic_of(std::string_view key) {
  std::pair<std::size_t, std::size_t> best{topics.size() - 1, 0};
  std::size_t longest = 0;
  for (std::size_t topic = 0; topic < topics.size(); ++topic) {
    const std::vector<std::string_view> prefixes = split(topics.at(topic).prefixes, " ");
    for (std::size_t rank = 0; rank < prefixes.size(); ++rank) {
      if (prefixes[rank].size() <= longest || !key.starts_with(prefixes[rank])) continue;
      best = {topic, rank};
      longest = prefixes[rank].size();
    }
  }
  return best;
}

// Within a line, these come first and in this order. The others follow by name.
constexpr auto leading_keys = std::to_array<std::string_view>(
    {"NodeHostname", "NodeAddr", "Name", "Type", "File", "CPUs", "Procs", "Boards", "Sockets",
     "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore", "RealMemory", "Gres", "Nodes", "Default",
     "DefaultTime", "MaxTime", "State"});

std::pair<std::ptrdiff_t, std::string_view> rank_in_line(const SpecPair& pair) {
  return {std::ranges::find(leading_keys, pair.key) - leading_keys.begin(), pair.key};
}

class Page {
 public:
  explicit Page(const IgnoredRules& ignored) : ignored_(ignored) { plain(std::string(generated_heading)); }

  void heading(std::string_view title) {
    plain("");
    if (!title.empty()) plain(fmt::format("# {}", title));
  }

  void line(Pairs pairs) {
    std::ranges::stable_sort(pairs.begin() + 1, pairs.end(), {}, rank_in_line);
    std::string text;
    std::vector<Source> sources;
    std::set<std::string> rules;
    for (const SpecPair& pair : pairs) {
      if (!text.empty()) text += ' ';
      sources.push_back({static_cast<int>(count_characters(text)) + 1, pair.place});
      text += pair.key + '=' + syntax::spell_value(pair.value);
      rules.merge(ignored_(pair.place));
    }
    if (!rules.empty()) text += fmt::format("  # confc: ignore {}", fmt::join(rules, " "));
    plain(text);
    file_.sources.back() = std::move(sources);
  }

  void lines(std::string_view title, const std::vector<Pairs>& all) {
    if (!all.empty()) heading(title);
    for (const Pairs& pairs : all) line(pairs);
  }

  GeneratedFile take() { return std::move(file_); }

 private:
  void plain(std::string_view text) {
    file_.text.append(text).push_back('\n');
    file_.sources.emplace_back();
  }

  const IgnoredRules& ignored_;
  GeneratedFile file_;
};

GeneratedFile slurm_conf(const Draft& draft, const IgnoredRules& ignored) {
  std::map<std::size_t, std::multimap<std::pair<std::size_t, std::string_view>, const SpecPair*>> by_topic;
  for (const SpecPair& pair : draft.settings) {
    const auto [topic, rank] = topic_of(pair.key);
    by_topic[topic].insert({{rank, pair.key}, &pair});
  }
  Page page(ignored);
  for (const auto& [topic, pairs] : by_topic) {
    page.heading(topics.at(topic).title);
    for (const auto& entry : pairs) page.line({*entry.second});
  }
  page.lines("Nodes", draft.nodes);
  page.lines("", draft.other_lines);
  page.lines("Partitions", draft.partitions);
  return page.take();
}

GeneratedFile small_file(Verbatim content, const IgnoredRules& ignored) {
  std::ranges::stable_sort(content.settings, {}, &SpecPair::key);
  Page page(ignored);
  if (!content.settings.empty()) page.heading("");
  for (const SpecPair& pair : content.settings) page.line({pair});
  page.lines("", content.lines);
  return page.take();
}

// The text is the author's and gets no mark. Its lines stand below `yaml: |`.
GeneratedFile copied_file(const Word& block) {
  GeneratedFile file{block.text};
  const auto count = static_cast<int>(std::ranges::count(block.text, '\n'));
  for (int line = 1; line <= std::max(count, 1); ++line) {
    file.sources.push_back({{1, {block.place.line + (count > 0 ? line : 0), 0}}});
  }
  return file;
}

GeneratedFile with_heading(GeneratedFile file) {
  file.text = fmt::format("{}\n{}{}", generated_heading, file.text, file.text.ends_with('\n') ? "" : "\n");
  file.sources.insert(file.sources.begin(), std::vector(file.sources.front()));
  return file;
}

}  // namespace

std::map<std::string, GeneratedFile> lay_out(const Draft& draft, const IgnoredRules& ignored) {
  std::map<std::string, GeneratedFile> files{{"slurm.conf", slurm_conf(draft, ignored)}};
  if (draft.gres) files["gres.conf"] = small_file(*draft.gres, ignored);
  if (draft.topology) files["topology.conf"] = small_file(*draft.topology, ignored);
  if (draft.topology_yaml) files["topology.yaml"] = copied_file(*draft.topology_yaml);
  if (draft.cgroup) files["cgroup.conf"] = small_file(*draft.cgroup, ignored);
  for (const PluginSection& section : draft.plugin_sections)
    files[section.file] =
        section.text ? with_heading(copied_file(*section.text)) : small_file(section.content, ignored);
  return files;
}

}  // namespace confc::spec
