"""Seeded clusters and job lists. A name such as gpus-7 always gives the same files."""
import hardware
import keys
import mixtures
from scenario import Scenario, add_gpus, add_tree
from scripts import scripts

JOBS = 24


def cores(s: Scenario) -> None:
    s.settings |= {"DefMemPerCPU": "", "SelectTypeParameters": s.pick(
        "CR_Core", "CR_CPU", "CR_Socket", "CR_Core,CR_ONE_TASK_PER_CORE",
        "CR_Core,CR_CORE_DEFAULT_DIST_BLOCK")}
    s.options.append(lambda _: s.sometimes(
        0.4, "--hint=nomultithread", "--threads-per-core=1", "--ntasks-per-core=1", "-m block:block",
        "-m cyclic", "--exclusive"))


def memory(s: Scenario) -> None:
    s.settings |= {"DefMemPerCPU": s.pick("", "500", "2000", "4000"), "SelectTypeParameters": s.pick(
        "CR_Core_Memory", "CR_Core_Memory", "CR_CPU_Memory", "CR_CPU_Memory", "CR_Socket_Memory",
        "CR_Core_Memory")}
    for group in s.groups:
        group.node_keys += [s.sometimes(0.3, "MemSpecLimit=2000"), s.sometimes(0.2, "CoreSpecCount=2")]
        group.partition_keys.append(s.sometimes(0.3, "DefMemPerNode=4000", "DefMemPerCPU=1500"))
    s.options += [lambda g: s.sometimes(0.6, "--mem=4G", f"--mem={g.memory // 3}", f"--mem={g.memory // 2}",
                                        "--mem=0", "--mem-per-cpu=500M", "--mem-per-cpu=6000"),
                  lambda _: s.sometimes(0.12, "--exclusive", "--exclusive", "--hint=nomultithread")]


def sharing(s: Scenario) -> None:
    s.settings["SelectTypeParameters"] = s.pick("CR_Core", "CR_Core", "CR_CPU", "CR_Core_Memory")
    for group in s.groups:
        group.count = s.random.randint(2, 7)
        group.partition_keys.append(
            "OverSubscribe=" + s.pick("NO", "YES", "YES:2", "FORCE", "FORCE:2", "FORCE:1", "EXCLUSIVE"))
    s.options.append(lambda _: s.sometimes(0.6, *["--oversubscribe"] * 4, "--exclusive"))


def linear(s: Scenario) -> None:
    s.settings |= {"SelectType": "select/linear", "SelectTypeParameters": s.pick("", "CR_Memory"),
                   "DefMemPerCPU": s.pick("", "", "500")}
    for group in s.groups:
        group.count += 10
        group.node_keys.append(s.sometimes(0.2, "Weight=5", "Weight=10"))
        group.partition_keys.append("OverSubscribe=" + s.pick("NO", "YES", "FORCE:2", "EXCLUSIVE"))
    s.options += [lambda _: s.sometimes(0.35, "--oversubscribe", "--oversubscribe", "--exclusive"),
                  lambda _: s.sometimes(0.25, "--mem=2G", "--mem=2G", "--mem-per-cpu=500")]


def features(s: Scenario) -> None:
    for group in s.groups:
        group.node_keys += [f"Weight={s.pick(1, 1, 10, 50)}",
                            f"Features={s.pick('amd', 'intel')},{s.pick('ib', 'eth')}"]
    s.options.append(lambda _: s.sometimes(
        0.6, "-C amd", "-C intel", "-C ib", "-C eth", "-C 'amd|ib'", "-C 'intel&ib'", "-C '[ib|eth]'",
        "-C '[amd|intel]'", "-C 'ib*1'", "-C '[amd*1&intel*1]'", "-C '(amd|intel)&ib'", "--prefer=eth"))


def preferences(s: Scenario) -> None:
    """--prefer on a cluster so small that the preferred nodes fill up."""
    for index, group in enumerate(s.groups):
        group.count = s.random.randint(2, 5)
        group.node_keys.append(f"Features={'fast' if index == 0 else 'slow'},{s.pick('ib', 'eth')}")
    s.options += [lambda _: s.sometimes(0.5, "--prefer=fast", "--prefer=slow", "--prefer=ib", "-C fast"),
                  lambda _: s.sometimes(0.25, "--exclusive")]


def counts(s: Scenario) -> None:
    """Counts of nodes, tasks and CPUs in any combination, which need not agree."""
    s.settings["SelectTypeParameters"] = s.pick("CR_Core_Memory", "CR_Core_Memory", "CR_CPU_Memory")
    number = s.random.randint
    s.options = [lambda _: s.sometimes(0.55, "-N 1", "-N 2", "-N 2", "-N 3", "-N 1-3", "-N 2-4"),
                 lambda _: s.sometimes(0.6, f"-n {number(1, 4)}", f"-n {number(2, 12)}"),
                 lambda _: s.sometimes(0.5, f"--ntasks-per-node={number(1, 4)}"),
                 lambda _: s.sometimes(0.4, f"-c {number(1, 3)}"),
                 lambda _: s.sometimes(0.3, f"--mincpus={number(2, 4)}", "--mem=2G", "--mem-per-cpu=1500")]


def gpus(s: Scenario) -> None:
    add_gpus(s)
    s.options += [lambda g: s.sometimes(
        0.85, "--gres=gpu:1", "--gres=gpu:1", "--gres=gpu:2", "--gres=gpu:4", f"--gres=gpu:{g.model}:1",
        f"--gres=gpu:{g.model}:2", "--gpus=3", f"--gpus={s.pick(2, 4, 6)}", "--gpus-per-task=1",
        f"--gpus-per-node={s.pick(1, 2, 4)}"), lambda _: s.sometimes(0.06, "--exclusive")]


def bindings(s: Scenario) -> None:
    add_gpus(s)
    s.settings["GresTypes"] = "gpu,scratch"
    s.groups[0].node_keys[0] += ",scratch:100"
    s.options += [lambda _: s.pick("--gres=gpu:1", "--gres=gpu:2", "--gpus=2", "--gpus-per-task=1",
                                   "--gres=gpu:1,scratch:30", "--gpus-per-node=2"),
                  lambda _: s.sometimes(0.6, "--gres-flags=enforce-binding", "--gres-flags=disable-binding",
                                        "--cpus-per-gpu=2", "--mem-per-gpu=3G", "--hint=nomultithread",
                                        "--mem=2G", "-m block:block")]


def limits(s: Scenario) -> None:
    s.settings["EnforcePartLimits"] = s.pick("", "NO", "ALL", "ANY")
    for group in s.groups:
        group.partition_keys += s.random.sample(
            ["MaxTime=4:00:00", "DefaultTime=30", "MaxNodes=3", "MinNodes=2", "MaxCPUsPerNode=8",
             "MaxMemPerCPU=3000", "MaxMemPerNode=7000"], 3)
    s.options += [lambda _: s.sometimes(0.4, "-t 30", "-t 2:00:00", "-t 1-0"),
                  lambda _: s.sometimes(0.35, "--mem=8G", "--mem-per-cpu=5000")]


def packing(s: Scenario) -> None:
    s.settings["SelectTypeParameters"] += s.pick("", ",CR_LLN", ",CR_Pack_Nodes")
    s.settings["SchedulerParameters"] = s.sometimes(0.4, "pack_serial_at_end")
    for group in s.groups:
        group.partition_keys.append(s.sometimes(0.3, "LLN=YES"))


def topology(s: Scenario) -> None:
    add_tree(s)
    for group in s.groups:
        group.node_keys.append(s.sometimes(0.15, "Weight=5"))


def layouts(s: Scenario) -> None:
    s.settings["SelectTypeParameters"] = s.pick("CR_Core_Memory", "CR_Core", "CR_CPU")
    s.options.append(lambda _: s.sometimes(
        0.7, "--ntasks-per-socket=2", "--sockets-per-node=2", "--cores-per-socket=2", "--overcommit",
        "--contiguous", "--spread-job", "--use-min-nodes", "--mincpus=4", "-m plane=2", "-m cyclic:block",
        "--ntasks-per-core=2", "--exclusive=user"))


def queue(s: Scenario) -> None:
    for group in s.groups:
        group.count = s.random.randint(3, 6)
        group.partition_keys += [s.sometimes(0.5, "PriorityTier=2", "PriorityTier=5"),
                                 s.sometimes(0.12, "State=DOWN", "State=DRAIN", "MaxTime=10")]
    s.settings["Licenses"] = "solver:3"
    s.options.append(lambda _: s.sometimes(0.45, "-p p0,p1", "-p p1,p0", "-p all,p0", "--exclusive", "--hold",
                                           "-t 20", "-L solver:2", "--array=1-3"))


def partitions(s: Scenario) -> None:
    """Jobs that name several partitions, of which some cannot take them."""
    for group in s.groups:
        group.count = s.random.randint(3, 5)
        group.partition_keys += [s.sometimes(0.3, "PriorityTier=2"),
                                 s.sometimes(0.5, "State=DOWN", "State=DOWN", "MaxTime=10", "MaxNodes=2")]
    s.settings["EnforcePartLimits"] = s.sometimes(0.35, "ANY", "ALL")
    s.options = [lambda g: s.pick(s.size(g), s.size(g), "-n 1", "-N 2 --exclusive", f"-N {g.count + 1}"),
                 lambda g: s.sometimes(0.2, f"-w {g.prefix}{s.random.randint(1, g.count)}"),
                 lambda _: s.sometimes(0.65, "-p p0,p1", "-p p1,p0", "-p all,p0", "-p p1,all"),
                 lambda _: s.sometimes(0.4, "-t 20", "-t 20", "--array=1-2")]


def states(s: Scenario) -> None:
    s.settings |= {"SuspendTime": "600", "SuspendProgram": "/bin/true", "ResumeProgram": "/bin/true"}
    s.groups[s.pick(0, 1)].node_keys.append("State=CLOUD")
    for group in (g for g in s.groups if not g.node_keys):
        node = f"{group.prefix}{s.random.randint(1, group.count)}"
        s.extra_lines.append(f"DownNodes={node} State={s.pick('DOWN', 'DRAIN')} Reason=broken")
        group.node_keys.append(s.sometimes(0.4, "Weight=10"))


def plugins(s: Scenario) -> None:
    """select/cons_res, and select/linear on a tree. Newer releases refuse both."""
    if s.chance(0.6):
        s.settings["SelectType"] = "select/cons_res"
        s.options.append(lambda _: s.sometimes(0.3, "--exclusive", "--mem=4G", "--hint=nomultithread"))
    else:
        linear(s)
        add_tree(s)


FAMILIES = {f.__name__: f for f in (cores, memory, sharing, linear, features, gpus, bindings, limits, packing,
                                    topology, layouts, queue, partitions, states, plugins, scripts,
                                    preferences, counts, *mixtures.FAMILIES, *hardware.FAMILIES,
                                    *keys.FAMILIES)}


def generate(family: str, seed: int, jobs: int = JOBS) -> dict[str, str]:
    scenario = Scenario(f"{family}-{seed}")
    FAMILIES[family](scenario)
    return scenario.render(jobs)
