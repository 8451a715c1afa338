#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/import/comments.h"

namespace confc::spec {
namespace {

// The fields at the top of a spec that stand for a key of slurm.conf.
constexpr auto top_fields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ClusterName", "name"},
    {"SlurmctldHost", "controllers"},
    {"ControlMachine", "controllers"},
    {"ControlAddr", "controllers"},
    {"BackupController", "controllers"},
    {"BackupAddr", "controllers"},
    {"Prolog", "prolog"},
    {"Epilog", "epilog"},
});

// The key itself where it has no such field.
std::string_view top_field_of(std::string_view key) {
  const auto found = std::ranges::find(top_fields, key, [](const auto& each) { return each.first; });
  return found == top_fields.end() ? key : found->second;
}

const Yaml* entry_at(const Yaml* map, std::string_view key) {
  return map == nullptr ? nullptr : map->find(key);
}

std::vector<std::string> hosts_or_word(const std::string& list) {
  return expand_hosts(list).value_or(std::vector{list});
}

std::string first_host(const std::string& list) {
  const std::vector<std::string> hosts = hosts_or_word(list);
  return hosts.empty() ? list : hosts.front();
}

void append_comments(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// Finds the entries of a spec's document by what a line of Slurm's files calls them.
class SpecEntries {
 public:
  explicit SpecEntries(const Yaml& document) : document_(document) {
    const Yaml* topology = document.find("topology");
    add_named("NodeName", document.find("node_sets"));
    add_named("PartitionName", document.find("partitions"));
    add_named("SwitchName", entry_at(topology, "switches"));
    add_named("BlockName", entry_at(topology, "blocks"));
    for (const Yaml* map : {&document, topology, document.find("gres")}) {
      const Yaml* lines = entry_at(map, "lines");
      if (lines == nullptr) continue;
      for (const Yaml& line : lines->items) add_line(line, map->key == "gres");
    }
  }

  const Yaml* node_set(const std::string& node) const { return named("NodeName " + node); }

  const Yaml* of(const CommentedLine& line) const {
    if (line.record == nullptr) return of_setting(line.file, line.key);
    const std::string& value = line.record->head.value;
    if (line.record->scope == Scope::node) return node_set(first_host(value));
    if (line.file != Scope::gres) return named(line.key + " " + value);
    const std::string subject = line.key == "NodeName" ? first_host(value) : value;
    const Settings& rest = line.record->settings;
    const Yaml* own = named(gres_name(subject, rest.text("Name"), rest.text("Type"), rest.text("File")));
    // A line that is gone has become the `gpus` of a node set.
    return own != nullptr ? own : node_set(subject);
  }

 private:
  static std::string gres_name(const std::string& subject, std::string_view name, std::string_view type,
                               std::string_view file) {
    return ("gres " + subject + "\n").append(name).append("\n").append(type).append("\n").append(file);
  }

  const Yaml* named(const std::string& name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : found->second;
  }

  void add_named(const std::string& key, const Yaml* map) {
    if (map == nullptr) return;
    for (const Yaml& entry : map->items) {
      const Yaml* nodes = entry.find("nodes");
      for (const std::string& name : key == "NodeName"
                                         ? hosts_or_word(nodes == nullptr ? entry.key : nodes->text)
                                         : std::vector{entry.key})
        entries_.try_emplace(key + " " + name, &entry);
    }
  }

  void add_line(const Yaml& line, bool of_gres) {
    const Yaml& head = line.items.front();
    if (!of_gres) {
      entries_.try_emplace(head.key + " " + head.text, &line);
      return;
    }
    const auto text = [&](std::string_view key) {
      return key == head.key || line.find(key) == nullptr ? "" : line.find(key)->text;
    };
    for (const std::string& subject : hosts_or_word(head.text))
      entries_.try_emplace(gres_name(subject, text("Name"), text("Type"), text("File")), &line);
  }

  const Yaml* of_setting(Scope file, const std::string& key) const {
    if (file != Scope::slurm) {
      const Yaml* section = document_.find(file == Scope::gres     ? "gres"
                                           : file == Scope::cgroup ? "cgroups"
                                                                   : "topology");
      const Yaml* own = entry_at(section, key);
      return own != nullptr ? own : entry_at(section, "constrain");
    }
    if (const Yaml* own = entry_at(document_.find("settings"), key)) return own;
    if (const Yaml* own = document_.find(top_field_of(key))) return own;
    for (const Shape* shape : {&power_saving_shape, &health_check_shape}) {
      const auto field = std::ranges::find(shape->own_fields, key, &Field::key);
      if (field != shape->own_fields.end()) return entry_at(document_.find(shape->name), field->name);
    }
    return nullptr;
  }

  const Yaml& document_;
  std::unordered_map<std::string, const Yaml*> entries_;
};

// Takes out of a line's comments the settings that are commented out, with the paragraphs that hold them.
// They stay under `settings` when the line goes elsewhere. Of the paragraph that touches the line, the prose
// goes along.
std::vector<std::string> take_disabled_settings(std::vector<std::string>& comments,
                                                const std::string& own_key, bool last_touches) {
  const auto is_setting = [&](const std::string& text) {
    const Key* key = find_key(Scope::slurm, disabled_key(text));
    return key != nullptr && !key->opens && top_field_of(key->name) != top_field_of(own_key);
  };
  std::vector<std::string> taken;
  std::vector<std::string> kept;
  for (auto first = comments.begin(); first != comments.end();) {
    const auto end = std::find(first + 1, comments.end(), "");
    const bool goes_whole = (end != comments.end() || !last_touches) && std::any_of(first, end, is_setting);
    for (; first != end; ++first) (goes_whole || is_setting(*first) ? taken : kept).push_back(*first);
  }
  comments = std::move(kept);
  return taken;
}

void add_remark(Remark& to, const Remark& more) {
  append_comments(to.above, more.above);
  append_comments(to.below, more.below);
  if (to.beside.empty()) to.beside = more.beside;
  if (!more.beside.empty() && to.beside != more.beside) to.above.push_back(more.beside);
}

}  // namespace

Remarks place_comments(const SiteComments& comments, const std::map<std::string, std::string>& machine_types,
                       const Yaml& document) {
  Remarks remarks{{&document, {.above = comments.opening}}};
  if (comments.lines.empty() && machine_types.empty()) return remarks;
  const SpecEntries entries(document);
  const Yaml* settings = document.find("settings");
  const Yaml* last_setting = nullptr;
  std::vector<std::string> waiting;
  for (const CommentedLine& line : comments.lines) {
    Remark remark = line.remark;
    const Yaml* entry = entries.of(line);
    if (entry != nullptr && entry == entry_at(settings, line.key)) {
      last_setting = entry;
    } else if (line.file == Scope::slurm && settings != nullptr) {
      Remark& home = remarks[last_setting == nullptr ? settings->items.data() : last_setting];
      for (auto* side : {&remark.above, &remark.below})
        append_comments(last_setting == nullptr ? home.above : home.below,
                        take_disabled_settings(*side, line.key, side == &remark.above));
    }
    append_comments(waiting, remark.above);
    if (entry == nullptr) {
      if (!remark.beside.empty()) waiting.push_back(remark.beside);
      append_comments(waiting, remark.below);
      continue;
    }
    remark.above = std::exchange(waiting, {});
    add_remark(remarks[entry], remark);
  }
  for (const auto& [node, machine_type] : machine_types) {
    if (const Yaml* set = entries.node_set(node))
      add_remark(remarks[set], {.beside = "# " + printable(machine_type)});
  }
  append_comments(waiting, comments.closing);
  remarks[&document].below = std::move(waiting);
  std::erase_if(remarks, [](const auto& entry) { return entry.second.empty(); });
  return remarks;
}

}  // namespace confc::spec
