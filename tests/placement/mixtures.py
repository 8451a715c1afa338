"""The families of scenarios.py that combine unequal nodes, settings and options."""
from scenario import Scenario, add_gpus, add_tree


def unequal(s: Scenario) -> None:
    """Jobs that name several partitions, where only some have the nodes for them."""
    s.groups = s.groups[:2]
    small, large = sorted(s.groups, key=lambda g: g.cpus)
    small.node_keys.append("Features=old")
    large.node_keys += ["Features=new", "Gres=gpu:2"]
    s.settings |= {"GresTypes": "gpu", "EnforcePartLimits": s.sometimes(0.3, "ANY", "ALL")}
    for group in s.groups:
        group.count = s.random.randint(3, 5)
        group.partition_keys += [s.sometimes(0.25, "PriorityTier=2"),
                                 s.sometimes(0.15, "State=DOWN", "MaxTime=10")]
    s.files["gres.conf"] = [f"NodeName={large.names} Name=gpu File=/dev/nvidia[0-1]"]
    s.options = [lambda g: s.pick("-n 1", "-n 2", f"-c {small.cpus + 1}", f"-N 1 -n {small.cpus + 1}",
                                  "-C new", "-C old", "--gres=gpu:1", "--gpus=2", f"--mem={small.memory + 1}",
                                  "--exclusive", f"-n {g.cpus}"),
                 lambda _: s.sometimes(0.7, "-p p0,p1", "-p p1,p0"), lambda _: s.sometimes(0.2, "-t 20")]


def gpu_totals(s: Scenario) -> None:
    """--gpus with few tasks, on nodes of unequal Weight."""
    add_gpus(s, most_nodes=4)
    for group in s.groups:
        group.node_keys.append(s.sometimes(0.6, "Weight=5", "Weight=10"))
    s.options = [lambda _: s.pick("--gres=gpu:1", "--gres=gpu:2", *[f"--gpus={s.random.randint(1, 7)}"] * 4),
                 lambda _: s.sometimes(0.75, "-n 1", "-n 1", "-n 2", "-n 3", "-N 1", "-N 2", "-N 1-2"),
                 lambda _: s.sometimes(0.4, "-c 2", "-c 4", "--cpus-per-gpu=2", "--exclusive", "--mem=4G")]


def everyday(s: Scenario) -> None:
    """Common settings and options in any combination, on a cluster with one group of GPU nodes."""
    plain, s.groups = s.groups[1:], s.groups[:1]
    add_gpus(s)
    s.groups += plain
    s.settings["SelectTypeParameters"] = s.pick("CR_Core_Memory", "CR_Core_Memory", "CR_CPU_Memory")
    for group in s.groups:
        group.node_keys += [s.sometimes(0.5, "Weight=10", "Weight=20"), f"Features={s.pick('ib', 'eth')}"]
        group.partition_keys.append(s.sometimes(0.35, "MaxMemPerCPU=4000", "PriorityTier=2", "MaxNodes=3"))
    if s.chance(0.3):
        add_tree(s)
    number = s.random.randint
    s.options = [lambda _: s.sometimes(0.55, "-N 1", "-N 1", "-N 2", "-N 2", "-N 3", "-N 1-2"),
                 lambda _: s.sometimes(0.65, "-n 1", f"-n {number(2, 8)}",
                                       f"--ntasks-per-node={number(1, 4)}"),
                 lambda _: s.sometimes(0.5, f"-c {number(1, 4)}", "-c 2", "-c 8"),
                 lambda _: s.sometimes(0.5, "--mem=4G", "--mem=20G", "--mem-per-cpu=2G", "--mem-per-cpu=6G"),
                 lambda g: s.sometimes(0.9 * bool(g.gpus), "--gres=gpu:1", "--gres=gpu:2", "--gpus=1",
                                       "--gpus=2", "--gpus-per-node=2", "--gpus-per-task=1"),
                 lambda _: s.sometimes(0.3, "--exclusive", "--hint=nomultithread", "-C ib", "-p p0,p1",
                                       "-p p1,all"),
                 s.node_lists]


def medley(s: Scenario) -> None:
    """The same, with one rarer option on most jobs."""
    everyday(s)
    of_gpus = ["--cpus-per-gpu=2", "--mem-per-gpu=4G", "--gres-flags=enforce-binding", "--ntasks-per-gpu=2"]
    s.options.append(lambda g: s.sometimes(
        0.8, "--ntasks-per-socket=2", "--ntasks-per-core=1", "--threads-per-core=1", "--mincpus=4",
        "--contiguous", "-m block:block", "-m cyclic", "--use-min-nodes", "--oversubscribe",
        "--exclusive=user", "--switches=1", "--sockets-per-node=1", "-C 'ib|eth'", "--mem=0",
        *of_gpus * 2 * bool(g.gpus)))


def tuning(s: Scenario) -> None:
    """Settings that change how the queue is walked or GPUs are bound. Releases before 23.11 refuse some."""
    add_gpus(s, most_nodes=4)
    s.settings |= {
        "Licenses": "solver:3", "PriorityType": "priority/multifactor", "PriorityWeightPartition": "1000",
        "SchedulerParameters": s.pick("", "bf_min_age_reserve=600", "bf_min_prio_reserve=600", "bf_licenses")}
    s.settings["SelectTypeParameters"] += s.pick("", ",ENFORCE_BINDING_GRES")
    s.groups[0].partition_keys.append("PriorityJobFactor=4")
    s.options.append(lambda _: s.sometimes(
        0.8, "--exclusive", "--exclusive", "-L solver:2", "--gres=gpu:1", "--gpus=2", "--gres=gpu:2",
        "--gres=gpu:1 --gres-flags=disable-binding"))


FAMILIES = (unequal, gpu_totals, everyday, medley, tuning)
