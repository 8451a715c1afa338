"""The families of scenarios.py for topologies, shared and sliced GPUs, and jobs with unusual shapes."""
from scenario import Group, Scenario, add_gpus, add_tree

USERS = ("ann", "bob", "cyd")


def racks(s: Scenario, size: int, count: int, prefix: str) -> tuple[Group, list[str]]:
    """A group of nodes, and the node list of each of its blocks. Some blocks have a spare node."""
    sizes = [size + s.chance(0.25) for _ in range(count)] if s.chance(0.3) else [size] * count
    lists = [f"{prefix}[{sum(sizes[:n]) + 1}-{sum(sizes[:n + 1])}]" for n in range(count)]
    return Group(prefix, sum(sizes), 2, s.pick(4, 8), s.pick(1, 1, 2), 64000), lists


def block_sizes(s: Scenario, size: int) -> list[int]:
    return [size * n for n in s.pick((), (1,), (1, 2), (1, 2, 4), (1, 4), (1, 2, 4, 8), (1, 8))]


def block_job(s: Scenario, size: int, g: Group) -> str:
    number = s.random.randint
    nodes = s.pick(1, 2, number(2, size), number(2, size), number(2, size), number(size, size * 5 // 2))
    segment = s.pick(1, 2, 2, 3, size // 2, size, size + s.pick(0, 0, 1, size))
    first = number(1, g.count - 3)
    if s.chance(0.3):
        whole = segment * s.pick(1, 2, 2, 3, 4) + s.chance(0.05)
        return " ".join([s.pick(*[f"-N {whole}"] * 5, f"-N {whole} --ntasks-per-node=3",
                                f"-N {whole} -n {whole * 3}"),
                         f"--segment={segment}",
                         s.sometimes(0.25, "--spread-segments", "--consolidate-segments",
                                     "--spread-segments --consolidate-segments"),
                         s.sometimes(0.04, f"-w {g.prefix}[{first}-{min(first + whole - 1, g.count)}]")])
    return s.pick(*[f"-N {nodes}"] * 6, f"-n {number(1, 9)}", f"-n {number(2, g.cpus * 2)}",
                  f"-N {nodes} --ntasks-per-node={number(2, g.cpus)}", f"-N {nodes}-{nodes + 3}",
                  f"-N {nodes} -n {nodes * number(2, g.cpus)}", f"-N {nodes + 1} -w {g.prefix}{first}",
                  f"-N {nodes} -x {g.prefix}[{first}-{first + 2}]", f"-c {number(2, 6)}",
                  f"-N {nodes} {s.pick('--contiguous', '--spread-job', '--segment=2')}")


def add_blocks(s: Scenario, size: int, count: int) -> None:
    group, lists = racks(s, size, count, "n")
    sizes = ",".join(map(str, block_sizes(s, size) or [size] * (group.count > size * count)))
    s.groups = [group]
    s.settings["TopologyPlugin"] = "topology/block"
    s.files["topology.conf"] = [f"BlockName=b{n} Nodes={nodes}" for n, nodes in enumerate(lists)]
    s.files["topology.conf"] += [f"BlockSizes={sizes}"] if sizes else []
    s.options = [lambda g: block_job(s, size, g)]


def blocks(s: Scenario) -> None:
    add_blocks(s, s.pick(4, 4, 6, 8, 18), s.pick(6, 7, 8, 12, 16, 20))
    s.groups[0].partition_keys.append(
        s.sometimes(0.3, "OverSubscribe=EXCLUSIVE", "ExclusiveTopo=YES", "LLN=YES"))
    s.options.append(lambda _: s.sometimes(0.55, *["--exclusive"] * 4, "--exclusive=topo"))


def mixed_blocks(s: Scenario) -> None:
    """Blocks of unequal nodes with weights, one node down, and nodes that are in no block."""
    size = s.pick(4, 6)
    add_blocks(s, size, s.pick(4, 5, 6))
    other, lists = racks(s, size, s.pick(3, 4, 6), "x")
    lines = s.files["topology.conf"]
    for n, nodes in enumerate(lists):
        lines.insert(s.random.randint(1, len(lines)), f"BlockName=x{n} Nodes={nodes}")
    s.groups += [other, Group("c", 6, 1, 8, 1, 32000)]
    for group in s.groups:
        group.node_keys.append(s.sometimes(0.5, "Weight=5", "Weight=10"))
    s.options.append(lambda _: s.sometimes(0.4, *["--exclusive"] * 4, "--exclusive=topo", "--mem=20G"))


def gpu_blocks(s: Scenario) -> None:
    add_blocks(s, 4, s.pick(4, 6))
    count = s.groups[0].count
    add_gpus(s, most_nodes=count)
    s.options = [lambda _: s.pick(
        "--gpus=2", "--gpus=6", "--gpus=12", "--gres=gpu:1", "-N 2 --gres=gpu:2", "-N 3 --gpus-per-node=4",
        "-N 4 --segment=2 --gpus-per-node=1", "-N 2 --segment=1 --gres=gpu:4 --exclusive", "-N 2 --gpus=3",
        "-n 6 --gpus-per-task=1", "-N 4 --segment=2 --gpus=8", "-N 2 --ntasks-per-node=2 --gpus-per-task=1",
        "-N 2", "-N 5 --gres=gpu:1")]


def topologies(s: Scenario) -> None:
    """topology.yaml, with a topology for each partition. Releases before 25.05 refuse it."""
    size = s.pick(4, 6)
    group, lists = racks(s, size, s.pick(8, 12), "n")
    s.groups = [group]
    half, last = len(lists) // 2, len(lists) - 1
    default = s.pick("racks", "fabric", "plain")
    bodies = {
        "racks": ["  block:", f"    block_sizes: {block_sizes(s, size) or [size]}", "    blocks:",
                  *(f"      - {{block: b{n}, nodes: '{nodes}'}}" for n, nodes in enumerate(lists))],
        "fabric": ["  tree:", "    switches:",
                   *(f"      - {{switch: s{n}, nodes: '{nodes}'}}" for n, nodes in enumerate(lists)),
                   f"      - {{switch: m0, children: 's[0-{half - 1}]'}}",
                   f"      - {{switch: m1, children: 's[{half}-{last}]'}}",
                   "      - {switch: top, children: 'm[0-1]'}"],
        "plain": ["  flat: true"]}
    s.files["topology.yaml"] = [line for name, body in bodies.items() for line in (
        f"- topology: {name}", f"  cluster_default: {str(name == default).lower()}", *body)]
    s.extra_lines += [f"PartitionName={name} Nodes=ALL Topology={name}" for name in bodies]
    s.options = [lambda g: block_job(s, size, g),
                 lambda _: s.sometimes(0.8, *(f"-p {name}" for name in bodies)),
                 lambda _: s.sometimes(0.5, *["--exclusive"] * 4, "--exclusive=topo", "--switches=1")]


def switches(s: Scenario) -> None:
    for group in s.groups:
        group.count += 8
        group.node_keys.append(s.sometimes(0.15, "Weight=5"))
    add_tree(s)
    s.settings["TopologyParam"] = s.sometimes(0.25, "TopoOptional")
    if s.chance(0.2):  # Leaves that nothing joins.
        s.files["topology.conf"].pop()
    s.options += [lambda _: s.sometimes(0.5, "--switches=1", "--switches=1@10",
                                        "--switches=2", "--switches=1@0"),
                  lambda _: s.sometimes(0.45, *["--exclusive"] * 5, "--exclusive=topo")]


def shards(s: Scenario) -> None:
    kind = s.pick("shard", "shard", "shard", "mps")
    each = 100 if kind == "mps" else s.pick(4, 8)
    add_gpus(s, most_nodes=4)
    s.settings["GresTypes"] += f",{kind}"
    if kind == "shard":
        s.settings["SelectTypeParameters"] += s.pick(
            "", "", "", ",MULTIPLE_SHARING_GRES_PJ", ",LL_SHARED_GRES")
    for g in s.groups[:2]:
        g.node_keys[0] += f",{kind}:{g.gpus * each}"
        line = f"NodeName={g.names} Name={kind}"
        s.files["gres.conf"] += [f"{line} Count={g.gpus * each}"] if s.chance(0.6) else [
            f"{line} Count={each} File=/dev/nvidia{n}" for n in range(g.gpus)]

    def slices(g: Group) -> str:
        count = each + 1 if s.chance(0.03) else s.random.randint(1, each)
        return s.pick(*[f"--gres={kind}:{count}"] * 6, f"--gres={kind}:{g.model}:{count}",
                      "--gres=gpu:1", "--gpus=2")

    s.options = [slices, lambda _: s.sometimes(0.6, "-c 2", "-n 2", "-N 2", "-n 3 -c 2", "-c 4"),
                 lambda _: s.sometimes(0.1, "--exclusive", "--gres-flags=enforce-binding")]


def mig(s: Scenario) -> None:
    """Several types of GPU on one node."""
    s.settings["GresTypes"] = "gpu"
    lines = s.files["gres.conf"] = []
    models = ["1g.10gb", "2g.20gb", "3g.40gb", "a100"]
    for g in s.groups:
        g.count, first, near = min(g.count, 5), 0, s.chance(0.5)
        counts = {model: s.pick(2, 2, 4, 6) for model in s.random.sample(models, s.pick(2, 2, 3))}
        g.model = s.pick(*counts)
        declared = s.random.sample(list(counts), len(counts)) if s.chance(0.3) else counts
        g.node_keys.append("Gres=" + ",".join(f"gpu:{model}:{counts[model]}" for model in declared))
        for n, (model, count) in enumerate(counts.items()):
            core = n % g.sockets * g.cores
            lines.append(f"NodeName={g.names} Name=gpu Type={model} "
                         f"File=/dev/nvidia[{first}-{first + count - 1}]"
                         + f" Cores={core}-{core + g.cores - 1}" * near)
            first += count
    s.options = [lambda g: s.pick(
        f"--gres=gpu:{g.model}:1", f"--gres=gpu:{g.model}:2", f"--gpus={g.model}:{s.pick(1, 3)}",
        "--gres=gpu:1", "--gres=gpu:1", f"--gres=gpu:{s.pick(2, 3)}", f"--gpus={s.pick(1, 2, 5)}",
        f"-n 2 --gpus-per-task={g.model}:1", "-n 2 --gpus-per-task=1", f"-N 2 --gpus-per-node={g.model}:1",
        f"--gres=gpu:{g.model}:1,gpu:{s.pick(*(m for m in models if m != g.model))}:1"),
        lambda _: s.sometimes(0.4, "-c 2", "-c 2", "--mem-per-gpu=2G", "--cpus-per-gpu=2")]


def gpu_tasks(s: Scenario) -> None:
    add_gpus(s)

    def tied(g: Group) -> str:
        each = s.pick(1, 2, 2, 3)
        gpus = s.pick("--gpus=1", "--gpus=2", "--gpus=2", "--gpus=5", "--gres=gpu:1", "--gres=gpu:2",
                      "-N 2 --gpus-per-node=2", "-N 2 --gpus=4", f"-n {each * 2}", f"--gpus={g.model}:2",
                      f"-N 1 -n {each * 3}")
        return f"{gpus} --ntasks-per-gpu={each}"

    def by_socket(g: Group) -> str:
        return (f"--sockets-per-node={min(g.sockets, s.pick(1, 2, 2))} --gpus-per-socket={s.pick(1, 1, 2)} "
                + s.pick("", "-n 2", "-n 2", "-n 4", "-N 2", "-N 2 -n 4", "--ntasks-per-socket=1 -n 2"))

    s.options = [lambda g: s.pick(tied(g), tied(g), by_socket(g), by_socket(g), "--gres=gpu:1"),
                 lambda _: s.sometimes(0.45, "-c 2", "-c 2", "-c 3", "--gres-flags=enforce-binding")]


def links(s: Scenario) -> None:
    """GPUs in linked pairs, which are not always neighbours."""
    gpus = s.pick(4, 8)
    s.settings["GresTypes"] = "gpu"
    lines = s.files["gres.conf"] = []
    for g in s.groups:
        g.count, stride, near = min(g.count, 5), s.pick(1, 2), s.chance(0.5)
        g.node_keys.append(f"Gres=gpu:{gpus}")
        for n in range(gpus):
            row = ",".join("-1" if m == n else "2" if m == n ^ stride else "0" for m in range(gpus))
            core = n * g.sockets // gpus * g.cores
            lines.append(f"NodeName={g.names} Name=gpu File=/dev/nvidia{n} Links={row}"
                         + f" Cores={core}-{core + g.cores - 1}" * near)
    s.options = [lambda _: s.pick("--gres=gpu:1", "--gres=gpu:2", "--gres=gpu:2", "--gres=gpu:3", "--gpus=2",
                                  "--gpus=3", "-n 2 --gpus-per-task=1", "--gpus-per-task=2 -n 1"),
                 lambda _: s.sometimes(0.3, "-c 2", "-c 4")]


def users(s: Scenario) -> None:
    for group in s.groups:
        group.partition_keys.append(s.sometimes(0.3, "ExclusiveUser=YES"))
    s.options += [lambda _: f"--uid={s.pick(*USERS)}",
                  lambda _: s.sometimes(0.4, *["--exclusive=user"] * 4, "--exclusive")]


def hetjobs(s: Scenario) -> None:
    """Only backfill starts a heterogeneous job, and the oracle runs it once. So that job comes last."""
    def component() -> str:
        index = s.random.randrange(len(s.groups))
        return " ".join([s.sometimes(0.7, f"-p p{index}"), s.size(s.groups[index]),
                         s.sometimes(0.3, "--exclusive", "--mem=2G", "--mem-per-cpu=700", "-t 30")])

    s.options = [s.size]
    s.most_jobs = 6
    s.last_job = " : ".join(component() for _ in range(s.pick(2, 2, 3)))


def shapes(s: Scenario) -> None:
    """Specialized cores, lists of node counts and arbitrary layouts."""
    s.settings["AllowSpecResourcesUsage"] = s.pick("YES", "YES", "")
    for group in s.groups:
        group.node_keys.append(s.sometimes(0.3, "CoreSpecCount=1"))

    def shape(g: Group) -> str:
        hosts = ",".join(f"{g.prefix}{s.random.randint(1, g.count)}" for _ in range(s.pick(2, 3, 5)))
        return s.pick(s.size(g), s.size(g), f"{s.size(g)} --core-spec={s.pick(0, 1, 2)}",
                      f"{s.size(g)} --thread-spec={s.pick(1, 2)}", f"-m arbitrary -w {hosts}",
                      f"-N {s.pick('1,3', '2,4,16', '1-5:2')} {s.pick('', '--exclusive')}")

    s.options = [shape]


def boards(s: Scenario) -> None:
    s.settings["SelectTypeParameters"] = s.pick("CR_CPU", "CR_Core", "CR_Core,CR_CORE_DEFAULT_DIST_BLOCK")
    for group in s.groups:
        group.sockets, group.boards, group.cores = s.pick(4, 4, 8), s.pick(2, 2, 4), s.pick(3, 4)
        group.count = 4
    s.options = [lambda g: f"-N 1 -n {s.random.randint(1, g.cpus // 3)}",
                 lambda _: s.sometimes(0.5, "-m block:block")]


def crowded_gpus(s: Scenario) -> None:
    """Small jobs leave GPU nodes unlike, so that the first choice for a job of several nodes often fails."""
    s.groups = s.groups[:1]
    g = s.groups[0]
    g.sockets, g.cores, g.threads, g.count = s.pick(1, 2), s.pick(4, 6), 1, 8
    add_gpus(s)

    def request(_) -> str:
        if s.chance(0.6):
            node = s.sometimes(0.7, f" -w {g.prefix}{s.random.randint(1, g.count)}")
            return f"-N 1 -n {s.random.randint(1, g.cpus // 2)}{node}" + s.sometimes(
                0.6, " --gres=gpu:1", " --gres=gpu:2")
        nodes = s.pick(2, 2, 3)
        gpus = s.pick("--gres=gpu:1", "--gres=gpu:2", f"--gpus={nodes}", f"--gpus={nodes + 2}")
        return f"-N {nodes} -n {s.random.randint(nodes + 1, g.cpus * nodes * 3 // 4)} {gpus}"
    s.options = [request]


FAMILIES = (blocks, mixed_blocks, gpu_blocks, topologies, switches, shards, mig, gpu_tasks, links, users,
            hetjobs, shapes, boards, crowded_gpus)
