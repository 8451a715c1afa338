#include "compiler/spec/fields.h"

#include <algorithm>
#include <array>

namespace confc::spec {
namespace {

using FieldKind = Field::Kind;
template <std::size_t N>
using Names = std::array<std::string_view, N>;

constexpr Field required(Field field) {
  field.required = true;
  return field;
}

constexpr Field nested(std::string_view name, Field::Kind kind, const Shape& shape,
                       std::string_view meaning) {
  return {.name = name, .kind = kind, .meaning = meaning, .shape = &shape};
}

constexpr Field picked(std::string_view name, Field::Kind kind, std::span<const std::string_view> words,
                       std::string_view meaning) {
  return {.name = name, .kind = kind, .meaning = meaning, .choices = words};
}

constexpr std::array gpu_fields{
    required({"count", FieldKind::number, "GPUs in each node."}),
    Field{"type", FieldKind::text, "The name that jobs ask for, as in --gres=gpu:v100:1."},
    Field{"files", FieldKind::text,
          "The device files, one for each GPU. By default they count up from /dev/nvidia0."},
    Field{"cores", FieldKind::list, "The cores near the GPUs, which are dealt evenly over the items."},
    Field{"autodetect", FieldKind::text, "How slurmd finds the files and cores itself, such as nvml.",
          "AutoDetect"},
};
constexpr Names<9> gpu_keys{"Cores",         "Count", "CPUs",     "File", "Files",
                            "MultipleFiles", "Name",  "NodeName", "Type"};
constexpr Shape gpus_shape{"gpus", Scope::gres_line, gpu_fields, nullptr, gpu_keys};

constexpr std::array node_type_fields{
    Field{"cpus", FieldKind::number, "Logical processors in each node.", "CPUs"},
    Field{"sockets", FieldKind::number, "Sockets in each node.", "Sockets"},
    Field{"cores_per_socket", FieldKind::number, "Cores in each socket.", "CoresPerSocket"},
    Field{"threads_per_core", FieldKind::number, "Threads in each core.", "ThreadsPerCore"},
    Field{"memory", FieldKind::size, "The memory that jobs may use, such as 512GiB.", "RealMemory"},
    Field{"features", FieldKind::list, "Names that jobs can ask for with --constraint.", "Features"},
    Field{"weight", FieldKind::number, "Lighter nodes are used first.", "Weight"},
    nested("gpus", FieldKind::gpus, gpus_shape,
           "The GPUs of each node: 4, v100:4, a map, or a list of these."),
    Field{"machine_type", FieldKind::text,
          "A Google Cloud machine type, which supplies CPUs, memory and GPUs."},
};

constexpr std::array node_set_fields{
    Field{"nodes", FieldKind::text, "A host list. Without it, the set's name is the host list."},
    Field{"type", FieldKind::text, "A node type."},
    Field{"more_features", FieldKind::list, "Features that these nodes have besides those of their type."},
    Field{"static", FieldKind::number, "Cloud nodes that are always on."},
    Field{"dynamic", FieldKind::number, "Cloud nodes that are made on demand."},
    picked("capacity", FieldKind::choice, capacity_names,
           "How the cloud nodes are obtained. The default is on-demand."),
    Field{"reservation", FieldKind::text, "The reservation's name, for capacity: reservation."},
};
constexpr Shape node_set_shape{"node_set", Scope::node, node_set_fields, &node_type_shape};

constexpr Field members{"nodes", FieldKind::list, "Node sets and host lists."};

constexpr Names<2> sharings{"cores", "exclusive"};
constexpr std::array partition_fields{
    members,
    Field{"default", FieldKind::flag, "Jobs that name no partition go here.", "Default"},
    Field{"max_time", FieldKind::time_limit, "The longest that a job may run, such as 2d.", "MaxTime"},
    Field{"default_time", FieldKind::time_limit, "The time limit of a job that names none.", "DefaultTime"},
    picked("sharing", FieldKind::choice, sharings,
           "cores: jobs share nodes. exclusive: each job gets whole nodes."),
};

constexpr std::array typed_partition_fields{Field{"type", FieldKind::text, "A partition type."}};

constexpr std::array switch_fields{
    members, Field{"switches", FieldKind::list, "The switches below this one.", "Switches"}};
constexpr std::array member_fields{members};
constexpr Shape switch_shape{"switch", Scope::switch_line, switch_fields};
constexpr Shape block_shape{"block", Scope::block, member_fields};
constexpr Shape ring_shape{"ring", Scope::ring, member_fields};

constexpr Shape settings_shape{"settings", Scope::slurm};
constexpr Shape gres_file{"gres_line", Scope::gres};
constexpr Shape topology_file{"topology_line", Scope::topology};
constexpr Shape slurm_file{"slurm_line", Scope::slurm};

constexpr std::array gres_fields{nested("lines", FieldKind::lines, gres_file, "Further lines of gres.conf.")};
constexpr Shape gres_shape{"gres", Scope::gres, gres_fields};

constexpr std::array topology_fields{
    nested("switches", FieldKind::named, switch_shape, "The switches of a tree, by name."),
    nested("blocks", FieldKind::named, block_shape, "Blocks of nodes, by name."),
    Field{"block_sizes", FieldKind::list, "The sizes of the blocks that jobs are planned in.", "BlockSizes"},
    nested("rings", FieldKind::named, ring_shape, "Rings of nodes, by name."),
    nested("lines", FieldKind::lines, topology_file, "Further lines of topology.conf."),
    Field{"yaml", FieldKind::document, "The text of topology.yaml."},
};
constexpr Shape topology_shape{"topology", Scope::topology, topology_fields};

constexpr Names<4> constraints{"cores", "memory", "swap", "devices"};
constexpr std::array cgroup_fields{picked("constrain", FieldKind::choices, constraints,
                                          "What a job is held to. Turns the cgroup plugins on.")};
constexpr Shape cgroups_shape{"cgroups", Scope::cgroup, cgroup_fields};

constexpr Shape acct_gather_shape{"acct_gather", Scope::acct_gather};
constexpr Shape burst_buffer_shape{"burst_buffer", Scope::burst_buffer};
constexpr Shape mpi_shape{"mpi", Scope::mpi};
constexpr Shape oci_shape{"oci", Scope::oci};
constexpr Shape helpers_file{"helpers_line", Scope::helpers};
constexpr std::array helpers_fields{
    nested("lines", FieldKind::lines, helpers_file, "The Feature and NodeName lines.")};
constexpr Shape helpers_shape{"helpers", Scope::helpers, helpers_fields};
constexpr Shape job_container_file{"job_container_line", Scope::job_container};
constexpr std::array job_container_fields{
    Field{"base_path", FieldKind::text, "The folder that holds the jobs' private folders on every node.",
          "BasePath"},
    nested("lines", FieldKind::lines, job_container_file, "The BasePath and NodeName lines.")};
constexpr Shape job_container_shape{"job_container", Scope::job_container, job_container_fields};

constexpr std::array power_saving_fields{
    required({"resume_program", FieldKind::text, "The program that starts nodes.", "ResumeProgram"}),
    required({"suspend_program", FieldKind::text, "The program that stops nodes.", "SuspendProgram"}),
    Field{"resume_fail_program", FieldKind::text, "The program to run for nodes that did not start.",
          "ResumeFailProgram"},
    Field{"suspend_after", FieldKind::interval, "How long a node idles before it is stopped.", "SuspendTime"},
    Field{"resume_timeout", FieldKind::interval, "How long a node may take to start.", "ResumeTimeout"},
    Field{"suspend_timeout", FieldKind::interval, "How long a node may take to stop.", "SuspendTimeout"},
    Field{"keep_on", FieldKind::list,
          "Node sets and host lists that are never stopped, besides static nodes."},
};

constexpr std::array health_check_fields{
    required({"program", FieldKind::text, "The program that checks a node.", "HealthCheckProgram"}),
    Field{"interval", FieldKind::interval, "The time between checks. The default is 5m.",
          "HealthCheckInterval"},
    Field{"node_states", FieldKind::list, "The states in which a node is checked.", "HealthCheckNodeState"},
};

using accounting::Entity;
constexpr std::array of_qos{Entity::qos};
constexpr std::array of_account{Entity::account, Entity::association};
constexpr std::array of_member{Entity::association};
constexpr std::array of_user{Entity::user};
constexpr std::array of_reservation{Entity::reservation};

constexpr std::array account_member_fields{
    required({"name", FieldKind::text, "The user's name."}),
    Field{"partition", FieldKind::text, "The one partition for which these limits hold."},
};
constexpr Shape member_shape{.name = "member", .own_fields = account_member_fields, .entities = of_member};
constexpr std::array account_fields{
    Field{"parent", FieldKind::text, "The account above this one. The default is root."},
    nested("users", FieldKind::members, member_shape,
           "Its users: names, or maps with a name and the user's own limits here."),
};
constexpr Shape account_shape{.name = "account", .own_fields = account_fields, .entities = of_account};
constexpr Shape qos_shape{.name = "qos", .entities = of_qos};
constexpr Shape user_shape{.name = "user", .entities = of_user};
constexpr Shape reservation_shape{.name = "reservation", .entities = of_reservation};
constexpr std::array accounting_fields{
    Field{"cluster", FieldKind::text, "The cluster's name in the database. The default is the spec's name."},
    nested("qos", FieldKind::named, qos_shape,
           "Every QOS, by name. Without any, the spec says nothing of which exist."),
    nested("accounts", FieldKind::named, account_shape,
           "Accounts, by name. root holds the limits of the whole cluster."),
    nested("users", FieldKind::named, user_shape,
           "What a user has in all accounts, such as the default one, by name."),
};
constexpr Shape accounting_shape{"accounting", std::nullopt, accounting_fields};

constexpr std::array spec_fields{
    required({"version", FieldKind::version, "The version of this format."}),
    Field{"name", FieldKind::text, "The cluster's name."},
    Field{"slurm_version", FieldKind::release, "The Slurm release, such as 24.11."},
    Field{"controllers", FieldKind::list,
          "The hosts of slurmctld, the primary first: head or head(10.0.0.1)."},
    nested("settings", FieldKind::map, settings_shape, "Any top-level key of slurm.conf."),
    nested("node_types", FieldKind::named, node_type_shape, "Hardware, by name."),
    nested("node_sets", FieldKind::named, node_set_shape, "Nodes, by name, in the order of their lines."),
    nested("partition_types", FieldKind::named, partition_type_shape,
           "What several partitions have in common, by name."),
    nested("partitions", FieldKind::named, partition_shape,
           "Partitions, by name, in the order of their lines."),
    nested("lines", FieldKind::lines, slurm_file, "Further lines of slurm.conf."),
    nested("gres", FieldKind::map, gres_shape, "Further lines and settings of gres.conf."),
    nested("topology", FieldKind::map, topology_shape, "Switches, blocks or rings."),
    nested("cgroups", FieldKind::map, cgroups_shape, "The contents of cgroup.conf."),
    nested("acct_gather", FieldKind::map, acct_gather_shape, "The contents of acct_gather.conf."),
    nested("burst_buffer", FieldKind::map, burst_buffer_shape, "The contents of burst_buffer.conf."),
    nested("helpers", FieldKind::map, helpers_shape, "The contents of helpers.conf."),
    nested("job_container", FieldKind::map, job_container_shape, "The contents of job_container.conf."),
    nested("mpi", FieldKind::map, mpi_shape, "The contents of mpi.conf."),
    nested("oci", FieldKind::map, oci_shape, "The contents of oci.conf."),
    Field{"namespace", FieldKind::document, "The text of namespace.yaml."},
    Field{"plugstack", FieldKind::document, "The text of plugstack.conf."},
    Field{"resources", FieldKind::document, "The text of resources.yaml."},
    nested("power_saving", FieldKind::map, power_saving_shape, "Suspending idle nodes."),
    Field{"prolog", FieldKind::list, "Programs to run on each node before a job."},
    Field{"epilog", FieldKind::list, "Programs to run on each node after a job."},
    nested("health_check", FieldKind::map, health_check_shape, "A periodic check of each node."),
    nested("accounting", FieldKind::map, accounting_shape,
           "QOS, accounts and users: the contents of accounts.cfg."),
    nested("reservations", FieldKind::named, reservation_shape,
           "Reservations, by name: the contents of reservations.cfg."),
    Field{"extra_files", FieldKind::files,
          "Further files beside the spec to compare and ship: a path, or {path: PATH, mode: 0600}."},
    Field{"files_from", FieldKind::text,
          "The folder that holds the files which are not beside the spec, relative to .confc.yaml."},
    Field{"fleet", FieldKind::fleet, "How to reach the hosts, and where things are on them."},
    Field{"output", FieldKind::text, "Where confc compile writes without -o, relative to the spec."},
};

// Each under the spec's name, and then under Slurm's.
const std::vector<Field>& attribute_fields() {
  static const auto fields = [] {
    std::vector<Field> made;
    for (const accounting::AttributeFacts& facts : accounting::all_attributes()) {
      for (const std::string_view name : {facts.spec, facts.name, facts.command}) {
        if (!made.empty() && made.back().attribute == &facts && made.back().name == name) continue;
        made.push_back(
            {.name = name, .kind = FieldKind::attribute, .meaning = facts.meaning, .attribute = &facts});
      }
    }
    return made;
  }();
  return fields;
}

bool has_attribute(const Shape& shape, const Field& field) {
  return std::ranges::any_of(shape.entities,
                             [&](Entity entity) { return field.attribute->belongs_to(entity); });
}

bool admits(const Shape& shape, const Key& key) {
  return !key.opens && std::ranges::find(shape.reserved, key.name) == shape.reserved.end();
}

}  // namespace

constexpr Shape spec_shape{"spec", std::nullopt, spec_fields};
constexpr Shape node_type_shape{"node_type", Scope::node, node_type_fields};
constexpr Shape partition_type_shape{"partition_type", Scope::partition, partition_fields};
constexpr Shape partition_shape{"partition", Scope::partition, typed_partition_fields, &partition_type_shape};
constexpr Shape power_saving_shape{"power_saving", std::nullopt, power_saving_fields};
constexpr Shape health_check_shape{"health_check", std::nullopt, health_check_fields};

std::vector<const Field*> Shape::fields() const {
  std::vector<const Field*> all;
  for (const Shape* shape = this; shape != nullptr; shape = shape->base) {
    for (const Field& own : shape->own_fields) all.push_back(&own);
  }
  if (entities.empty()) return all;
  for (const Field& each : attribute_fields()) {
    if (has_attribute(*this, each)) all.push_back(&each);
  }
  return all;
}

std::vector<const Key*> Shape::keys() const {
  std::vector<const Key*> all;
  if (!scope) return all;
  for (const Key& known : keys_of(*scope)) {
    if (admits(*this, known)) all.push_back(&known);
  }
  return all;
}

const Field* Shape::field(std::string_view field_name) const {
  const auto found = std::ranges::find(own_fields, field_name, &Field::name);
  if (found != own_fields.end()) return &*found;
  for (const Field& each : entities.empty() ? std::span<const Field>{} : attribute_fields()) {
    if (each.name == field_name && has_attribute(*this, each)) return &each;
  }
  return base == nullptr ? nullptr : base->field(field_name);
}

const Key* Shape::key(std::string_view key_name) const {
  const Key* found = scope ? find_key(*scope, key_name) : nullptr;
  return found != nullptr && found->name == key_name && admits(*this, *found) ? found : nullptr;
}

std::vector<const Key*> line_openers(Scope file) {
  std::vector<const Key*> openers;
  for (const Key& key : keys_of(file)) {
    if (key.opens) openers.push_back(&key);
  }
  return openers;
}

}  // namespace confc::spec
