#include "compiler/spec/google/google.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/google/director.h"
#include "compiler/spec/google/generate.h"
#include "compiler/spec/google/toolkit.h"
#include "compiler/spec/origins.h"
#include "compiler/spec/read/values.h"
#include "compiler/syntax/document.h"

namespace confc::spec::google {
namespace {

constexpr std::string_view install_folder = "/usr/local/etc/slurm";

// The generated files, and the texts that their lines come from.
struct GeneratedTree {
  SpecText document;
  std::map<std::string, GeneratedFile> files;
  std::map<std::string, SpecText> templates;             // by the name of the file that each makes
  std::map<std::string, std::set<int>> templates_lines;  // of that file

  Location origin(const Location& at) const {
    const std::string name = file_name_of(at.file);
    const auto own = templates_lines.find(name);
    return origin_of(
        at, files,
        own != templates_lines.end() && own->second.contains(at.line) ? templates.at(name) : document);
  }
};

bool is_blueprint(const Yaml& document) { return document.find("deployment_groups") != nullptr; }

void move_to(Place place, Yaml& node) {
  node.line = place.line;
  node.column = place.column;
  for (Yaml& item : node.items) move_to(place, item);
}

Deployment read_deployment(const FileSystem& files, const std::string& path, std::string_view text,
                           const Yaml& document, const Yaml& given, Mistakes& mistakes) {
  if (!is_blueprint(document)) return read_director(*find_description(document), given, mistakes);
  // A value from the command line has no line, so it is reported at the variable that it stands for.
  Yaml variables = given;
  const Yaml* declared = document.find("vars");
  for (Yaml& variable : variables.items) {
    const Yaml* own = declared == nullptr ? nullptr : declared->find(variable.key);
    move_to(own == nullptr ? Place{} : place_of(*own), variable);
  }
  Blueprint blueprint(files, folder_of(path), document, text.size(), variables, mistakes);
  return read_toolkit(blueprint, place_of(*document.find("deployment_groups")), mistakes);
}

void check_size(const Deployment& deployment, Mistakes& mistakes) {
  std::uint64_t nodes = 0;
  for (const auto& [name, set] : deployment.node_sets) {
    nodes += set.static_count + set.dynamic_count;
    if (nodes > max_hosts)
      return mistakes.add(set.name.place, fmt::format("the cluster has more than {} nodes", max_hosts),
                          "Lower the counts.");
  }
}

bool includes_generated_part(std::string_view line) {
  const syntax::Document parsed = syntax::parse(line);
  return !parsed.lines.empty() && file_name_of(parsed.lines.front().include) == "cloud.conf";
}

// Puts a site's template around the generated lines, which take the place of its `include cloud.conf`.
void apply_template(const Deployment& deployment, const SiteTemplate& site, const std::string& name,
                    GeneratedTree& tree, std::vector<Diagnostic>& found) {
  const SpecText& source =
      tree.templates.emplace(name, site.path.empty() ? tree.document : SpecText(site.path, site.body.text))
          .first->second;
  const GeneratedFile generated =
      std::exchange(tree.files.at(name), {std::string(generated_heading) + "\n", {{}}});
  GeneratedFile& file = tree.files.at(name);
  const bool is_main = name == "slurm.conf";
  Mistakes mistakes;
  bool included = false;
  Place place = site.body.place;
  for (const std::string_view line : split_fields(site.body.text, '\n')) {
    if (is_main && !included && includes_generated_part(line)) {
      included = true;
      file.text += generated.text.substr(generated_heading.size() + 1);
      file.sources.insert(file.sources.end(), generated.sources.begin() + 1, generated.sources.end());
    } else if (const auto filled = is_main ? fill_template(line, deployment) : std::string(line)) {
      for (const std::string_view part : split_fields(*filled, '\n')) {
        file.text.append(part).push_back('\n');
        file.sources.push_back({{1, place}});
        tree.templates_lines[name].insert(static_cast<int>(file.sources.size()));
      }
    } else {
      mistakes.add(place, filled.error().cause, filled.error().remedy);
    }
    ++place.line;
  }
  if (is_main && !included) {
    mistakes.add(site.body.place,
                 "this template does not include cloud.conf, which has the nodes and partitions",
                 "Add the line `include cloud.conf`.");
  }
  for (Diagnostic& mistake : mistakes.diagnostics(source)) found.push_back(std::move(mistake));
}

Fleet fleet_of(const Deployment& deployment, Fleet fleet) {
  if (fleet.config_dir.empty()) fleet.config_dir = install_folder;
  if (fleet.extra_hosts.empty()) fleet.extra_hosts = join(deployment.login_nodes);
  return fleet;
}

}  // namespace

std::optional<Yaml> parse_document(std::string_view text) {
  // Spares a spec from being parsed twice.
  if (text.find("deployment_groups") == std::string_view::npos &&
      text.find("orchestrator") == std::string_view::npos)
    return {};
  auto document = parse_yaml(text, {});
  if (!document || (!is_blueprint(*document) && find_description(*document) == nullptr)) return {};
  return std::move(*document);
}

std::set<std::string> variables_of(const Yaml& document) {
  return is_blueprint(document) ? blueprint_variables(document)
                                : description_variables(*find_description(document));
}

Compiled compile_document(const FileSystem& files, const std::string& path, std::string_view text,
                          const Yaml& document, const CompileOptions& options) {
  const auto tree = std::make_shared<GeneratedTree>(GeneratedTree{SpecText(path, text)});
  Mistakes mistakes;
  const Deployment deployment = read_deployment(files, path, text, document, options.variables, mistakes);
  check_size(deployment, mistakes);
  if (mistakes.size() > 0) return {.mistakes = mistakes.diagnostics(tree->document)};

  Compiled compiled{
      .release = options.release.value_or(deployment.release.value_or(options.fallback_release)),
      .release_named = options.release || deployment.release,
      .fleet = fleet_of(deployment, options.fleet),
      .extra_files = deployment.scripts,
      .output = folder_of(path),
      .origin = [tree](const Location& at) { return tree->origin(at); },
      .notes = deployment.notes};
  tree->files = lay_out(generate(deployment, compiled.release),
                        [&](Place place) { return tree->document.ignored_rules(place); });
  // No line of the document is a line of topology.yaml.
  if (const auto topology = tree->files.find("topology.yaml"); topology != tree->files.end())
    std::ranges::fill(topology->second.sources, std::vector<Source>{{1, deployment.place}});
  if (deployment.slurm_template)
    apply_template(deployment, *deployment.slurm_template, "slurm.conf", *tree, compiled.mistakes);
  if (deployment.cgroup_template)
    apply_template(deployment, *deployment.cgroup_template, "cgroup.conf", *tree, compiled.mistakes);
  if (!compiled.mistakes.empty()) return {.mistakes = std::move(compiled.mistakes)};
  for (auto& [name, file] : tree->files) compiled.files[name] = std::move(file.text);
  for (const auto& [name, set] : deployment.node_sets) {
    if (!set.machine_type.text.empty())
      compiled.machine_types[deployment.host_list(set, 0, 1)] = set.machine_type.text;
  }
  return compiled;
}

}  // namespace confc::spec::google
