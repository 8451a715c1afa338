"""The families of scenarios.py for the keys of nodes, partitions and gres.conf that the others leave out."""
from hardware import add_blocks
from scenario import Scenario, add_gpus, add_tree


def node_keys(s: Scenario) -> None:
    s.settings["SelectTypeParameters"] = s.pick("CR_Core_Memory", "CR_Core_Memory", "CR_CPU_Memory")
    s.settings["SchedulerParameters"] = s.sometimes(0.3, "spec_cores_first")
    for g in s.groups:
        g.node_keys += [s.sometimes(0.75, f"CPUs={g.sockets * g.cores}", "CpuSpecList=0-1", "CoreSpecCount=1",
                                    f"CpuSpecList=0,{g.cpus - 1}"),
                        s.sometimes(0.6, "TmpDisk=1000", "TmpDisk=5000")]
    s.extra_lines += [f"NodeSet=some Nodes={s.groups[0].prefix}[2-4],{s.groups[1].prefix}[1-3]",
                      "PartitionName=set Nodes=some"]
    s.options += [lambda _: s.sometimes(0.5, "--tmp=500", "--tmp=2G", "--exclusive", "--hint=nomultithread",
                                        "--mem-per-cpu=3G", "--threads-per-core=2", "--mem=4G"),
                  lambda _: s.sometimes(0.2, "-p set")]


def partition_keys(s: Scenario) -> None:
    """Releases before 23.02 refuse MaxCPUsPerSocket."""
    s.settings |= {"DisableRootJobs": s.sometimes(0.3, "YES"),
                   "EnforcePartLimits": s.sometimes(0.3, "ANY", "ALL")}
    for index, g in enumerate(s.groups):
        other = f"p{(index + 1) % len(s.groups)}"  # A loop that leaves out the job's partition hangs Slurm.
        g.partition_keys += s.random.sample(
            [f"MaxCPUsPerSocket={s.pick(2, 4, 6)}", f"MaxCPUsPerNode={s.pick(6, 8, 12)}",
             "SelectTypeParameters=" + s.pick("CR_Core", "CR_Socket", "CR_Socket_Memory"),
             f"State={s.pick('DRAIN', 'INACTIVE')} Alternate={s.pick('all', other, other)}",
             f"DisableRootJobs={s.pick('YES', 'NO')}", s.pick("RootOnly=YES", "Hidden=YES", "Priority=3")], 2)
        g.node_keys.append(s.sometimes(0.2, "CoreSpecCount=1"))
    s.options += [lambda _: s.sometimes(0.3, "--uid=root"),
                  lambda _: s.sometimes(0.3, "--exclusive", "--mem=4G", "-p p0,p1", "-p p1,all")]


def resources(s: Scenario) -> None:
    """Generic resources beside GPUs."""
    add_gpus(s, most_nodes=4)
    s.settings["GresTypes"] += ",scratch,bandwidth,nic"
    lines = s.files["gres.conf"]
    for g in s.groups:
        line = f"NodeName={g.names} Name="
        if s.chance(0.8):
            g.node_keys[0] += f",scratch:{s.pick('', 'no_consume:')}100"
            lines.append(f"{line}scratch Count=100 Flags=CountOnly{s.sometimes(0.5, ',Explicit')}")
        if s.chance(0.7):
            g.node_keys[0] += ",bandwidth:fast:4G,bandwidth:slow:2G"
            lines += [f"{line}bandwidth Type=fast Count=4G Flags=CountOnly",
                      f"{line}bandwidth Type=slow Count=2G Flags=CountOnly"]
        if s.chance(0.6):
            g.node_keys[0] += ",nic:2"
            lines.append(f"{line}nic File=/dev/nvidia[14-15]")
    s.options = [lambda _: s.pick("-n 1", "-n 1", "-c 2", "-n 4", "-N 2", "-N 2 -n 6"),
                 lambda _: s.sometimes(0.85, *(f"--gres={gres}" for gres in (
                     "scratch:40", "scratch:70", "scratch:101", "bandwidth:1G", "bandwidth:fast:3G",
                     "bandwidth:slow:1G", "nic:1", "nic:1,gpu:1", "gpu:2,scratch:30", "gpu:1", "none"))),
                 lambda _: s.sometimes(0.2, "--exclusive")]


def ranks(s: Scenario) -> None:
    """Leaves or blocks that are not in the order of their nodes' names."""
    if s.chance(0.5):
        add_tree(s)
        kind = "Switch"
    else:
        add_blocks(s, s.pick(4, 6), s.pick(6, 8))
        kind = "Block"
    lines = s.files["topology.conf"]
    leaves = [line.split(" Nodes=") for line in lines if " Nodes=" in line]
    shuffled = s.random.sample([nodes for _, nodes in leaves], len(leaves))
    lines[:len(leaves)] = [f"{name} Nodes={nodes}" for (name, _), nodes in zip(leaves, shuffled)]
    s.settings["TopologyParam"] = s.sometimes(0.7, f"{kind}AsNodeRank")
    s.options.append(lambda _: s.sometimes(0.4, "--exclusive"))


FAMILIES = (node_keys, partition_keys, resources, ranks)
