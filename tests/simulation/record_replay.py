"""Runs a workload on real daemons, and saves what sacct says of it as a replay for test_replays.py.

usage: CONFC_SLURM=TREE record_replay.py WORKLOAD RUN [SECONDS]    (a run takes 15 to 45 minutes)

The first job comes SECONDS late, and so at another point of slurmctld's cycles of backfill and priorities.
"""

import random
import sys
import time
from pathlib import Path
from typing import Callable, NamedTuple, Optional

import real_run  # noqa: F401 (puts the fleet's harness on the path)
from harness import slurm_conf, wait_until
from harness.slurm import SlurmFleet
from harness.trees import TREE

COLUMNS = "JobID,User,Account,QOS,Partition,State,Submit,Eligible,Start,End,Elapsed,Timelimit,NNodes,ReqTRES"


class Site(NamedTuple):
    nodes: str
    members: dict[str, list[str]]  # by account
    shares: list[int]  # of the accounts
    activity: list[int]  # of the users
    submitting_seconds: int
    stretch: int  # multiplies every job's length and time limit

    @property
    def users(self) -> list[str]:
        return [user for users in self.members.values() for user in users]


SMALL = Site("n[1-4]", {"physics": ["ann", "bob", "cy"], "chem": ["dee", "eli"], "arts": ["fay", "gus"]},
             [50, 30, 20], [9, 3, 1, 6, 2, 4, 2], 540, 1)
# With more users and longer jobs, the error is less a matter of one second's luck.
LARGE = Site("n[1-8]", {account: [f"{account}{at}" for at in range(4)]
                        for account in ("astro", "bio", "chem", "earth", "math")},
             [35, 25, 20, 12, 8], [9, 3, 1, 2, 6, 2, 4, 1, 7, 2, 2, 3, 5, 1, 3, 2, 4, 4, 1, 2], 1800, 4)


class Recipe(NamedTuple):
    settings: dict[str, Optional[str]]
    partition: str
    policy: list[str]  # sacctmgr commands
    options: Callable[[random.Random, str], str]  # of a user's job
    jobs: int
    site: Site = SMALL
    more_lines: tuple[str, ...] = ()


def sized_job(rng: random.Random, _user: str) -> str:
    return rng.choices(["-N1 -n1", "-N1 -n2", "-N1 -n4", "-N1 -n8", "-N2 -n16"], [30, 30, 22, 13, 5])[0]


def classed_job(rng: random.Random, user: str) -> str:
    qos = rng.choices(["normal", "scavenger", "urgent"], [70, 22, 8] if user < "e" else [90, 10, 0])[0]
    cpus = rng.choice([1, 2, 2, 4, 4, 6])
    return f"-N1 -n{cpus} --mem={cpus * rng.choice([50, 100, 160])} --qos={qos}"


def urgent_job(rng: random.Random, user: str) -> str:
    qos = "express" if rng.random() < (0.3 if user < "d" else 0.1) else "normal"
    cpus = rng.choice([1, 2, 3, 4, 6, 8])
    return f"-N1 -n{cpus} --mem={cpus * rng.choice([60, 120])} --qos={qos}"


def wide_job(rng: random.Random, _user: str) -> str:
    return rng.choices(["-N1 -n2", "-N1 -n4", "-N2 -n8", "-N1 -n8", "-N3 -n24"], [35, 30, 15, 15, 5])[0]


def job_of_two_partitions(rng: random.Random, _user: str) -> str:
    cpus = rng.choice([1, 2, 2, 4, 4, 6])
    where = rng.choices(["", "-p fast", "--qos=high"], [70, 20, 10])[0]
    return f"-N1 -n{cpus} --mem={cpus * rng.choice([50, 100, 160])} {where}"


RECIPES = {
    "departments": Recipe(
        {"SelectTypeParameters": "CR_Core", "PriorityWeightFairshare": "10000", "PriorityWeightAge": "4000",
         "PriorityWeightJobSize": "1000", "PriorityMaxAge": "30", "PriorityDecayHalfLife": "20",
         "SchedulerParameters": None},
        "", ["modify account astro set GrpTRES=cpu=28", "modify qos normal set MaxJobsPU=6"],
        sized_job, 400, LARGE),
    "two-partitions": Recipe(
        {"SelectTypeParameters": "CR_Core_Memory", "PriorityFlags": "NO_FAIR_TREE",
         "PriorityWeightFairshare": "8000", "PriorityWeightAge": "5000", "PriorityWeightQOS": "3000",
         "PriorityWeightPartition": "1000", "PriorityMaxAge": "20", "PriorityDecayHalfLife": "15",
         "SchedulerParameters": "bf_interval=20,bf_max_job_user=10"},
        "TRESBillingWeights=CPU=1,Mem=4G",
        ["add qos high Priority=10 UsageFactor=2 MaxJobsPU=2", "modify account bio set GrpTRESRunMins=cpu=90",
         "modify account astro,bio,chem,earth,math set QOS=normal,high DefaultQOS=normal"],
        job_of_two_partitions, 440, LARGE, ("PartitionName=fast Nodes=n[6-8] PriorityJobFactor=3",)),
    "express": Recipe(
        {"SelectTypeParameters": "CR_Core_Memory", "PriorityWeightFairshare": "6000",
         "PriorityWeightAge": "3000", "PriorityWeightQOS": "5000", "PriorityMaxAge": "8",
         "PriorityDecayHalfLife": "6", "SchedulerParameters": "bf_interval=20,bf_resolution=20"},
        "", ["add qos express Priority=10 UsageFactor=3 MaxJobsPU=1",
             "modify qos normal set MaxTRESPerUser=cpu=14", "modify account arts set GrpJobs=3",
             "modify account physics,chem,arts set QOS=normal,express DefaultQOS=normal"],
        urgent_job, 230),
    "wide": Recipe(
        {"SelectTypeParameters": "CR_Core", "PriorityFlags": "DEPTH_OBLIVIOUS",
         "PriorityWeightFairshare": "8000", "PriorityWeightAge": "6000", "PriorityWeightJobSize": "1500",
         "PriorityMaxAge": "10", "PriorityDecayHalfLife": "4",
         "SchedulerParameters": "bf_interval=10,bf_resolution=30"},
        "", ["modify user ann set MaxJobs=4"], wide_job, 170),
    "limits": Recipe(
        {"SelectTypeParameters": "CR_Core", "PriorityWeightFairshare": "5000", "PriorityWeightAge": "4000",
         "PriorityWeightJobSize": "3000", "PriorityMaxAge": "6", "PriorityDecayHalfLife": "5",
         "SchedulerParameters": "bf_interval=10,bf_resolution=10,bf_max_job_user=4"},
        "", ["modify account physics set GrpTRES=cpu=20", "modify qos normal set MaxJobsAccruePU=3",
             "modify user fay set MaxJobs=2"],
        sized_job, 260),
    "preemption": Recipe(
        {"SelectTypeParameters": "CR_Core_Memory", "PriorityFlags": "NO_FAIR_TREE",
         "PriorityWeightFairshare": "10000", "PriorityWeightAge": "2000", "PriorityWeightQOS": "1000",
         "PriorityMaxAge": "10", "PriorityDecayHalfLife": "8", "PreemptType": "preempt/qos",
         "PreemptMode": "CANCEL", "SchedulerParameters": "bf_interval=15,bf_resolution=30"},
        "TRESBillingWeights=CPU=1,Mem=8G",
        ["add qos scavenger UsageFactor=0.25 Priority=1", "add qos urgent Priority=50 Preempt=scavenger",
         "modify qos normal set Priority=10", "modify account chem set GrpTRESRunMins=cpu=18",
         "modify account physics,chem,arts set QOS=normal,scavenger,urgent DefaultQOS=normal"],
        classed_job, 280),
}


def conf_of(recipe: Recipe) -> str:
    return slurm_conf(
        "ctl", "", f"NodeName={recipe.site.nodes} Sockets=1 CoresPerSocket=8 RealMemory=1000",
        f"PartitionName=main Nodes=ALL Default=YES {recipe.partition}".rstrip(), *recipe.more_lines,
        SlurmdParameters="config_overrides", AccountingStorageType="accounting_storage/slurmdbd",
        AccountingStorageHost="ctl", AccountingStorageEnforce="associations,limits,qos",
        PriorityType="priority/multifactor", PriorityCalcPeriod="1", **recipe.settings)


def submissions(name: str) -> list[tuple[float, str]]:
    """The same for every run: some users submit far more than others."""
    rng = random.Random(name)
    site = RECIPES[name].site
    jobs = []
    for _ in range(RECIPES[name].jobs):
        user = rng.choices(site.users, site.activity)[0]
        seconds = rng.choice([rng.randint(least * site.stretch, most * site.stretch)
                              for least, most in ((5, 20), (10, 55))])
        options = f"{RECIPES[name].options(rng, user)} -t {rng.choice([1, 1, 2, 3]) * site.stretch}"
        sbatch = f"sbatch -Q -D /tmp -o /dev/null {options} --wrap 'sleep {seconds}'"
        uid = 2001 + site.users.index(user)
        jobs.append((rng.uniform(0, site.submitting_seconds),
                     f"setpriv --reuid {uid} --regid {uid} --clear-groups {sbatch}"))
    return sorted(jobs)


def prepare(fleet: SlurmFleet, recipe: Recipe) -> None:
    site = recipe.site
    fleet.on_each("; ".join(f"useradd -u {2001 + at} -U {user}" for at, user in enumerate(site.users)))
    fleet.install(conf_of(recipe), "ctl")
    fleet.start_accounting("ctl")
    commands = ["add cluster lab"]
    for (account, users), shares in zip(site.members.items(), site.shares):
        commands += [f"add account {account} Fairshare={shares}",
                     f"add user {','.join(users)} Account={account}"]
    fleet.slurm("\n".join(f"sacctmgr -i {command}" for command in commands + recipe.policy))
    fleet.start(conf_of(recipe), site.nodes)


def record(name: str, run: str, delay: str = "0") -> None:
    folder = Path(__file__).parent / "replays" / name
    folder.mkdir(exist_ok=True)
    with SlurmFleet(f"ctl,{RECIPES[name].site.nodes}", TREE) as fleet:
        prepare(fleet, RECIPES[name])
        began = time.monotonic() + int(delay)
        for second, command in submissions(name):
            time.sleep(max(began + second - time.monotonic(), 0))
            fleet.slurm(command)
        while fleet.slurm("squeue -h"):
            time.sleep(10)
        sacct = f"SLURM_TIME_FORMAT=%s sacct -aXP -S now-1days -o {COLUMNS}"
        wait_until(lambda: "Unknown" not in fleet.slurm(sacct), "slurmdbd has the end of every job")
        (folder / f"run{run}.sacct").write_text(fleet.slurm(sacct))
        (folder / "slurm.conf").write_text(conf_of(RECIPES[name]))
        fleet.confc("pull", "--controller", "ctl", "-o", "pulled").check_returncode()
        (folder / "accounts.cfg").write_text((fleet.work / "pulled" / "accounts.cfg").read_text())


if __name__ == "__main__":
    record(*sys.argv[1:])
