"""The family of scenarios.py whose jobs are scripts with #PBS and #BSUB lines."""
from scenario import Group, Scenario, add_gpus


def pbs_lines(s: Scenario, g: Group) -> list[str]:
    size = s.pick("nodes=1", "nodes=2:ppn=2", "nodes=1:ppn=3:gpus=1", "nodes=1:ppn=2+1:ppn=1", "nodes=1:ib",
                  f"nodes={g.prefix}1+{g.prefix}2", f"nodes={g.prefix}2:ppn=2", "select=2:ncpus=4:mpiprocs=2",
                  "select=1:ncpus=3", "Select=1:NCPUS=4:MPIprocs=2", "select=1:ncpus=2:mem=2gb",
                  "select=1:ncpus=2:ngpus=1", "ncpus=2", "procs=4", "select=1:ncpus=2+1:ncpus=4")
    more = s.pick("walltime=00:20:00", "walltime=90", "mem=3gb", "mem=700MB", "pmem=1gb", "vmem=2gb",
                  "cput=15", "naccelerators=2", "NAccelerators=1", "naccelerators=0", "accelerator=True",
                  "file=1gb", "proc=fast,mem=2gb,walltime=10", "proc=big", "host=x,mem=1gb", "nice=5",
                  "mem=2gw")
    lines = [f"-l {size},{more}"] if s.chance(0.3) else [f"-l {size}", f"-l {more}"]
    lines.append(s.pick("-q p0", "-q p1", "-q p0@server", "-N name -j oe", "-V", "-m abe -M a@b", "-m x",
                        "-h", "-t 1-2", "-p 10", "-S /bin/sh", "-v A=1", "-W group_list=x", "-W umask=022",
                        "-W umask=9", "-r n", "-k oe", "-X", "-d /tmp"))
    return [f"#PBS {line}" for line in lines]


def bsub_lines(s: Scenario, g: Group) -> list[str]:
    choices = ["-n 2", "-n 2,5", "-n 3,", "-W 30", "-W 1:30", "-M 2000000", "-M 1G", "-x", "-q p1",
               "-cwd /tmp", f'-m "{g.prefix}1 {g.prefix}2"', '-J "a[1-3]"', "-o out.%J", "-R span[hosts=1]",
               "-P project"]
    return [f"#BSUB {line}" for line in s.random.sample(choices, s.pick(1, 2, 2, 3))]


def scripts(s: Scenario) -> None:
    add_gpus(s, most_nodes=4)
    s.settings["GresTypes"] += ",scratch"
    for g in s.groups:
        g.node_keys[0] += ",scratch:9"
        g.node_keys.append("TmpDisk=5000 Features=" + s.pick("fast", "fast,big", "big"))
        s.files["gres.conf"].append(f"NodeName={g.names} Name=scratch Count=9 Flags=CountOnly")

    def script(g: Group) -> str:
        parts = [s.pick(pbs_lines, pbs_lines, bsub_lines)(s, g)]
        parts += [[s.sometimes(0.5, "#SBATCH -N 2", "#SBATCH -n 3", "#SBATCH --gres=scratch:1",
                               "#SBATCH -C big", "#SBATCH --mem-per-cpu=300", "#SBATCH --ignore-pbs",
                               "#BSUB -n 2", "hostname")]]
        s.random.shuffle(parts)
        name = f"job{len(s.files)}.sh"
        s.files[name] = ["#!/bin/sh", *parts[0], *parts[1], "true"]
        return name

    s.options = [lambda _: s.sometimes(0.15, "-n 1", "-t 5", "--ignore-pbs"), script]
