"""A seeded cluster with a list of jobs, which each family of scenarios.py shapes."""
import random
from collections.abc import Callable
from dataclasses import dataclass, field

HEADER = ["ClusterName=scenario", "SlurmctldHost=head", "SlurmUser=slurm",
          "StateSaveLocation=/var/spool/slurmctld", "ProctrackType=proctrack/linuxproc"]


@dataclass
class Group:
    """The nodes of one NodeName line, which are also one partition."""
    prefix: str
    count: int
    sockets: int
    cores: int
    threads: int
    memory: int
    gpus: int = 0
    model: str = ""
    boards: int = 1
    node_keys: list[str] = field(default_factory=list)
    partition_keys: list[str] = field(default_factory=list)

    @property
    def cpus(self) -> int:
        return self.sockets * self.cores * self.threads

    @property
    def socket_keys(self) -> str:
        if self.boards == 1:
            return f"Sockets={self.sockets}"
        return f"Boards={self.boards} SocketsPerBoard={self.sockets // self.boards}"

    @property
    def names(self) -> str:
        return f"{self.prefix}[1-{self.count}]"


class Scenario:
    def __init__(self, name: str) -> None:
        self.random = random.Random(name)
        self.settings = {"SelectType": "select/cons_tres", "SelectTypeParameters": "CR_Core_Memory",
                         "DefMemPerCPU": str(self.pick(500, 1000))}
        self.groups = [self.new_group(prefix) for prefix in self.random.sample("acgnx", self.pick(2, 3))]
        self.all_keys: list[str] = []
        self.extra_lines: list[str] = []
        self.files: dict[str, list[str]] = {}
        self.most_jobs = 1000
        self.last_job = ""
        # Each adds options to a job that is meant for the given group.
        self.options: list[Callable[[Group], str]] = [self.size, self.node_lists]

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def sometimes(self, share: float, *choices: str) -> str:
        return self.pick(*choices) if self.chance(share) else ""

    def new_group(self, prefix: str) -> Group:
        sockets, cores = self.pick(1, 2, 2, 2, 4), self.pick(4, 6, 8, 12, 16)
        return Group(prefix, self.random.randint(5, 12), sockets, cores, self.pick(1, 2),
                     sockets * cores * self.pick(2000, 4000, 8000))

    def size(self, group: Group) -> str:
        number = self.random.randint
        if self.chance(0.03):
            return self.pick("-N 200", f"-c {group.cpus * 8}", f"-N 1 -n {group.cpus + 1}", "-n 5000")
        nodes = number(2, 3)
        return self.pick(
            "-n 1", f"-n {number(2, 9)}", f"-n {number(1, group.cpus * 3 // 2)}", f"-c {number(2, 4)}",
            f"-N {nodes}", f"-N 1 -n {number(1, max(2, group.cpus // 2))}",
            f"-N {nodes} -n {number(nodes, 14)}", f"-N 1-{nodes} -n {number(3, 14)}",
            f"-n {number(2, 3)} -c {number(2, 4)}", f"-N {nodes} --ntasks-per-node={number(1, 4)}")

    def node_lists(self, group: Group) -> str:
        node = f"{group.prefix}{self.random.randint(1, group.count)}"
        return self.sometimes(0.13, f"-w {node}", f"-x {node}", f"-x {group.prefix}1")

    def job(self) -> str:
        index = self.random.randrange(len(self.groups))
        options = [f"-p p{index}" if self.chance(0.7) else ""]
        options += [option(self.groups[index]) for option in self.options]
        return " ".join(filter(None, options)) or "-n 1"

    def render(self, jobs: int) -> dict[str, str]:
        lines = HEADER + [f"{key}={value}" for key, value in self.settings.items() if value]
        for g in self.groups:
            lines.append(" ".join([f"NodeName={g.names} {g.socket_keys} CoresPerSocket={g.cores}",
                                   f"ThreadsPerCore={g.threads} RealMemory={g.memory}",
                                   *filter(None, g.node_keys)]))
        for index, g in enumerate(self.groups):
            lines.append(" ".join([f"PartitionName=p{index} Nodes={g.names}",
                                   *filter(None, g.partition_keys)]))
        lines.append(" ".join(["PartitionName=all Nodes=ALL Default=YES", *filter(None, self.all_keys)]))
        queue = [self.job() for _ in range(min(jobs, self.most_jobs))]  # A job may add a script to `files`.
        queue += [self.last_job] if self.last_job else []
        files = self.files | {"slurm.conf": lines + self.extra_lines, "jobs.txt": queue}
        return {name: "\n".join(text) + "\n" for name, text in files.items()}


def add_gpus(s: Scenario, most_nodes: int = 8) -> None:
    s.settings["GresTypes"] = "gpu"
    s.files["gres.conf"] = []
    for g in s.groups:
        g.count, g.gpus, g.model = min(g.count, most_nodes), s.pick(4, 4, 8), s.pick("a100", "v100")
        g.node_keys.append(f"Gres=gpu:{g.model}:{g.gpus}")
        g.partition_keys.append(s.sometimes(0.35, "DefCpuPerGPU=2", "DefMemPerGPU=4000"))
        line, each = f"NodeName={g.names} Name=gpu Type={g.model} File=/dev/nvidia", g.gpus // g.sockets
        s.files["gres.conf"] += [f"{line}[0-{g.gpus - 1}]"] if s.chance(0.35) else [
            f"{line}[{n * each}-{n * each + each - 1}] Cores={n * g.cores}-{n * g.cores + g.cores - 1}"
            for n in range(g.sockets)]


def add_tree(s: Scenario) -> None:
    s.settings["TopologyPlugin"] = "topology/tree"
    width = s.pick(3, 4, 4)
    leaves = [f"{g.prefix}[{first}-{min(first + width - 1, g.count)}]"
              for g in s.groups for first in range(1, g.count + 1, width)]
    lines = [f"SwitchName=s{index} Nodes={nodes}" for index, nodes in enumerate(leaves)]
    half, last = len(leaves) // 2, len(leaves) - 1
    s.files["topology.conf"] = lines + ([f"SwitchName=top Switches=s[0-{last}]"] if s.chance(0.6) else [
        f"SwitchName=m0 Switches=s[0-{half - 1}]", f"SwitchName=m1 Switches=s[{half}-{last}]",
        "SwitchName=top Switches=m[0-1]"])
