"""Seeded clusters with accounts, QOS and reservations. A name such as qos-7 always gives the same files.

Slurm gets its accounts from setup.sacctmgr and confc from accounts.cfg; both are written from one model.
"""
import random
from dataclasses import dataclass, field

from scenario import HEADER

Fields = dict[str, str]

PARENTS = {"science": "root", "physics": "science", "chem": "science", "optics": "physics", "arts": "root"}
USERS = ("ann", "bob", "cy", "dee", "eli")
QOS = ("normal", "high", "low", "long")
# The few fields that a dump spells otherwise than a command.
DUMP_KEYS = {"MaxWall": "MaxWallDurationPerJob", "MaxJobsPerUser": "MaxJobsPU",
             "MaxJobsPerAccount": "MaxJobsPA", "MaxSubmitJobsPerUser": "MaxSubmitJobsPU",
             "MaxSubmitJobsPerAccount": "MaxSubmitJobsPA"}
MINUTES = ("cpu=600", "cpu=2000", "cpu=6000", "gres/gpu=300", "node=400", "billing=3000")
SHARED = ("cpu=12", "cpu=32", "cpu=64,gres/gpu=3", "node=1", "node=2", "node=3", "mem=40000", "gres/gpu=2",
          "gres/gpu:a100=2", "billing=40", "license/solver=2")
PER_JOB = ("cpu=4", "cpu=12", "node=1", "node=2", "mem=16000", "gres/gpu=1", "gres/gpu:a100=1", "billing=10")
COMMON_LIMITS = {
    "GrpJobs": ("2", "4"), "GrpSubmitJobs": ("4", "7"), "GrpTRES": SHARED, "GrpTRESMins": MINUTES,
    "GrpTRESRunMins": MINUTES, "GrpWall": ("100", "400"), "MaxTRESPerJob": PER_JOB,
    "MaxTRESPerNode": ("cpu=4", "cpu=8", "mem=16000", "gres/gpu=1"), "MaxTRESMinsPerJob": MINUTES,
    "MaxWall": ("45", "120", "900")}
ASSOCIATION_LIMITS = COMMON_LIMITS | {"MaxJobs": ("1", "3"), "MaxSubmitJobs": ("2", "4")}
QOS_LIMITS = COMMON_LIMITS | {
    "MaxJobsPerUser": ("1", "2"), "MaxJobsPerAccount": ("2", "3"), "MaxSubmitJobsPerUser": ("2", "3"),
    "MaxSubmitJobsPerAccount": ("3", "5"), "MaxTRESPerUser": SHARED, "MaxTRESPerAccount": SHARED,
    "MinTRESPerJob": ("cpu=4", "gres/gpu=1", "node=2")}


@dataclass
class Member:
    user: str
    account: str
    partition: str = ""
    fields: Fields = field(default_factory=dict)


class Site:
    def __init__(self, name: str, release: str) -> None:
        self.random, self.release = random.Random(name), release
        self.cores, self.nodes = self.pick(4, 8, 8, 16), self.random.randint(4, 9)
        self.settings = {
            "SelectType": "select/cons_tres", "SelectTypeParameters": "CR_Core_Memory",
            "DefMemPerCPU": "2000", "AccountingStorageType": "accounting_storage/slurmdbd",
            "AccountingStorageHost": "db",
            "AccountingStorageEnforce": self.pick("limits", "limits,qos", "safe,qos"), "GresTypes": "gpu",
            "AccountingStorageTRES": "gres/gpu,gres/gpu:a100,license/solver", "Licenses": "solver:6",
            "PriorityType": self.pick("priority/basic", "priority/multifactor"),
            "EnforcePartLimits": self.pick("NO", "NO", "NO", "ANY", "ALL")}
        self.partitions: dict[str, Fields] = {
            "cpu": {"Default": "YES", "MaxTime": self.pick("600", "1-0"),
                    "DefaultTime": self.pick("", "60")},
            "gpu": {"Nodes": "g[1-2]", "MaxTime": self.pick("1-0", "UNLIMITED")},
            "debug": {"Nodes": "c[1-2]", "MaxTime": "120"}}
        self.qos: dict[str, Fields] = {name: {} for name in QOS}
        self.accounts: dict[str, Fields] = {name: {} for name in ("root", *PARENTS)}
        self.accounts["root"]["QOS"] = ",".join(QOS)
        self.members = [Member(user, account) for user in USERS
                        for account in self.random.sample(sorted(PARENTS), self.pick(1, 1, 2))]
        self.groups: Fields = {}
        self.reservations: dict[str, str] = {}
        self.extras = [""]  # Options that any job may get.
        self.qos_share = 0.3
        self.gpus = ["[0-3]"]  # The ends of the lines of gres.conf.
        self.threads = ""  # The end of each NodeName line.
        self.shapes: list[str] = []  # In place of the usual sizes.
        self.gpu_share = 0.0  # Of jobs that go to the GPU partition beyond the usual few.

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def sometimes(self, share: float, *choices: str) -> str:
        return self.pick(*choices) if self.chance(share) else ""

    def some(self, choices, most: int) -> list[str]:
        return self.random.sample(sorted(choices), self.random.randint(1, most))

    def limit(self, fields: Fields, limits: dict[str, tuple[str, ...]], most: int) -> None:
        fields |= {key: self.pick(*limits[key]) for key in self.some(limits, most)}

    def job(self) -> str:
        member = self.pick(*self.members)
        partition = self.pick("", "", "cpu", "cpu", "gpu", "debug", self.pick("cpu", "debug,cpu", "cpu,gpu"))
        size = self.pick("-n 1", "-n 1", "-n 2", "-n 4", "-c 8", "-n 12", "-N 2 --ntasks-per-node=4",
                         "-N 1-3", "-N 1 --exclusive", f"-N 2 -n {4 * self.cores}", "-n 4 --mem=24G")
        if self.gpu_share and self.chance(self.gpu_share):
            partition = "gpu"
            size = self.pick("-n 1", "-n 1", "-n 1", "-c 2", "-c 2", "-c 9", "-N 2")
            size += self.pick(" --gres=gpu:1", " --gres=gpu:1", " --gres=gpu:a100:1", " -G 2", "")
        elif partition == "gpu":
            size = self.pick("-n 1", "-c 4", "-N 2")
            size += self.pick(" --gres=gpu:1", " --gres=gpu:a100:2", " -G 3")
        if self.shapes:
            size = self.pick(*self.shapes)
            partition = "gpu" if "gpu" in size else partition
        account = self.sometimes(0.5, *[member.account] * 9, self.pick("ghost", *PARENTS))
        return " ".join(filter(None, [
            f"--uid={self.sometimes(0.03, 'stranger') or member.user}",
            self.groups.get(member.user, ""), account and f"-A {account}", partition and f"-p {partition}",
            self.sometimes(self.qos_share, *[f"--qos={name}" for name in QOS * 6], "--qos=ghost"), size,
            self.sometimes(0.75, "-t 30", "-t 30", "-t 90", "-t 90", "-t 300", "-t 1200"),
            self.sometimes(0.08, "-L solver:2"), self.pick(*self.extras)]))

    def script(self) -> list[str]:
        def words(fields: Fields) -> str:
            return " ".join(f"{key}={value}" for key, value in fields.items())

        lines = ["add qos " + ",".join(name for name in self.qos if name != "normal")]
        lines += [f"modify qos {name} set {words(fields)}" for name, fields in self.qos.items() if fields]
        lines.append(f"modify cluster scenario set {words(self.accounts['root'])}")
        lines += [f"add account {name} Parent={parent} {words(self.accounts[name])}"
                  for name, parent in PARENTS.items()]
        return lines + [f"add user {m.user} Account={m.account} {m.partition and 'Partition=' + m.partition} "
                        + words(m.fields) for m in self.members]

    def dump(self) -> list[str]:
        def line(kind: str, name: str, fields: Fields) -> str:
            return f"{kind} - '{name}'" + "".join(f":{DUMP_KEYS.get(k, k)}={v}" for k, v in fields.items())

        lines = [line("QOS", name, fields) for name, fields in self.qos.items()]
        lines += [line("Cluster", "scenario", self.accounts["root"]), "Parent - 'root'",
                  "User - 'root':DefaultAccount='root':AdminLevel='Administrator'"]
        for name, parent in PARENTS.items():
            lines += [f"Parent - '{parent}'", line("Account", name, self.accounts[name])]
        for m in self.members:
            default = next(first.account for first in self.members if first.user == m.user)
            where = {"Partition": m.partition} if m.partition else {}
            lines += [f"Parent - '{m.account}'",
                      line("User", m.user, where | {"DefaultAccount": default} | m.fields)]
        return lines

    def render(self, jobs: int) -> dict[str, str]:
        self.partitions["cpu"]["Nodes"] = f"c[1-{self.nodes}]"
        for key in "GrpTRESMins", "GrpTRESRunMins", "GrpWall":  # sacctmgr refuses them for the cluster.
            self.accounts["root"].pop(key, None)
        conf = HEADER + [f"{key}={value}" for key, value in self.settings.items() if value] + [
            f"NodeName=c[1-{self.nodes}] Sockets=2 CoresPerSocket={self.cores} "
            f"RealMemory={8000 * self.cores}{self.threads}",
            f"NodeName=g[1-2] Sockets=2 CoresPerSocket=8 RealMemory=128000 Gres=gpu:a100:4{self.threads}"]
        conf += [f"PartitionName={name} " + " ".join(f"{k}={v}" for k, v in keys.items() if v)
                 for name, keys in self.partitions.items()]
        files = {"slurm.conf": conf,
                 "gres.conf": [f"NodeName=g[1-2] Name=gpu Type=a100 File=/dev/nvidia{d}" for d in self.gpus],
                 "setup.sacctmgr": self.script(), "accounts.cfg": self.dump(),
                 "reservations.cfg": [f"ReservationName={n} {keys}" for n, keys in self.reservations.items()],
                 "jobs.txt": [self.job() for _ in range(jobs)]}
        return {name: "".join(f"{line}\n" for line in lines) for name, lines in files.items()}


def add_billing(s: Site) -> None:
    for name in s.some(s.partitions, 3):
        s.partitions[name]["TRESBillingWeights"] = s.pick(
            "CPU=1.0,Mem=0.25G,GRES/gpu=8", "CPU=0.5,Mem=1G", "CPU=2,Node=3,License/solver=4")


def add_qos_flags(s: Site, fields: Fields) -> None:
    flags = [flag for flag, share in (("DenyOnLimit", 0.3), ("OverPartQOS", 0.3), ("PartitionTimeLimit", 0.2),
                                      ("PartitionMaxNodes", 0.15), ("PartitionMinNodes", 0.1),
                                      ("UsageFactorSafe", 0.15)) if s.chance(share)]
    fields |= {key: value for key, value in (
        ("Flags", ",".join(flags)), ("UsageFactor", s.sometimes(0.25, "0", "0.5", "2")),
        ("LimitFactor", s.sometimes(0.15, "0.5", "2"))) if value}


def associations(s: Site) -> None:
    for name in s.some(s.accounts, 3):
        s.limit(s.accounts[name], ASSOCIATION_LIMITS, 2)
    for member in list(s.members):
        if s.chance(0.3):
            s.limit(member.fields, ASSOCIATION_LIMITS, 2)
        if s.chance(0.15):
            s.members.append(Member(member.user, member.account, s.pick(*s.partitions)))
            s.limit(s.members[-1].fields, ASSOCIATION_LIMITS, 1)
    if s.chance(0.3):
        add_billing(s)
    s.extras += [""] * 12 + ["--array=1-3", "--hold"]


def qos(s: Site) -> None:
    s.qos_share = 0.75
    for fields in s.qos.values():
        s.limit(fields, QOS_LIMITS, 3)
        add_qos_flags(s, fields)
    if s.release >= "24.05" and s.chance(0.4):
        s.qos[s.pick(*QOS)][s.pick("MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerAccount")] = s.pick(*MINUTES)
    if s.chance(0.4):
        s.partitions["cpu"][s.pick("MaxNodes", "MaxNodes", "MinNodes")] = s.pick("1", "2")
    if s.chance(0.4):
        s.limit(s.accounts[s.pick(*s.accounts)], ASSOCIATION_LIMITS, 3)


def partition_qos(s: Site) -> None:
    s.qos_share = 0.6
    keys = s.some(QOS_LIMITS, 4)  # The same few limits everywhere, so that they override one another.
    for name in s.some(s.partitions, 3):
        s.partitions[name]["QOS"] = f"part_{name}"
        s.qos[f"part_{name}"] = {}
    for fields in s.qos.values():
        s.limit(fields, {key: QOS_LIMITS[key] for key in keys}, min(2, len(keys)))
        add_qos_flags(s, fields)
    s.limit(s.accounts[s.pick("root", "science")], ASSOCIATION_LIMITS, 3)
    if s.release >= "23.11" and s.chance(0.3):
        s.partitions["cpu"]["QOS"] = "share"
        s.qos["share"] = {"Flags": "Relative", s.pick("GrpTRES", "MaxTRESPerUser"):
                          s.pick("cpu=25", "node=40")}


def access(s: Site) -> None:
    s.qos_share = 0.6
    s.settings["AccountingStorageEnforce"] = s.pick("", "associations", "qos", "limits", "limits,qos")
    s.accounts["root"]["QOS"] = s.pick("normal", "normal,low")
    for name in s.some(PARENTS, 3):
        allowed = s.some(QOS, 3)
        s.accounts[name]["QOS"] = ",".join(allowed)
    for member in s.members:
        if s.chance(0.25):
            member.fields |= {"QOS": "high,long", "DefaultQOS": s.pick("high", "long")}
        member.partition = s.sometimes(0.1, "cpu")
    for name in s.some(s.partitions, 3):
        for key in s.some(("AllowAccounts", "DenyAccounts", "AllowQos", "DenyQos", "AllowGroups"), 2):
            choices = PARENTS if "Accounts" in key else QOS if "Qos" in key else ("staff", "guests")
            s.partitions[name][key] = ",".join(s.some(choices, 2))
    s.groups = {user: "--gid=" + s.pick("staff", "guests", "others") for user in USERS if s.chance(0.7)}
    if s.chance(0.4):
        s.limit(s.accounts["science"], ASSOCIATION_LIMITS, 2)


def priority(s: Site) -> None:
    s.qos_share, s.nodes = 0.7, s.pick(3, 4)
    s.settings |= {
        "PriorityType": "priority/multifactor", "PriorityFavorSmall": s.sometimes(0.2, "YES"),
        "PriorityWeightTRES": s.sometimes(0.5, "CPU=1000,Mem=2000,GRES/gpu=3000", "Node=500,Billing=700"),
        "PriorityFlags": s.sometimes(0.6, "NO_FAIR_TREE", "DEPTH_OBLIVIOUS", "NO_NORMAL_ALL", "MAX_TRES",
                                     "SMALL_RELATIVE_TO_TIME", "NO_NORMAL_QOS,NO_FAIR_TREE")}
    s.settings |= {f"PriorityWeight{factor}": s.pick("0", "700", "1000", "10000")
                   for factor in ("Fairshare", "QOS", "Assoc", "Partition", "JobSize")}
    for fields in (*s.qos.values(), *s.random.sample(list(s.accounts.values())[1:], 2), s.members[0].fields):
        fields["Priority"] = s.pick("1", "7", "20", "100")
    for fields in (*list(s.accounts.values())[1:], *(member.fields for member in s.members)):
        fields["Fairshare"] = s.pick("1", "1", "10", "40", "0", "parent")
    s.partitions["debug"] |= {"PriorityJobFactor": "10", "PriorityTier": s.sometimes(0.3, "2")}
    add_billing(s)
    s.extras += [""] * 4 + ["--nice=300"]


def reservations(s: Site) -> None:
    s.nodes = s.random.randint(6, 9)
    s.settings["AccountingStorageEnforce"] = s.pick("", "limits", "limits,qos")
    places = [f"Nodes=c[{s.nodes - 1}-{s.nodes}]", "Nodes=c[2-3]", "Nodes=g1", "NodeCnt=1",
              "Nodes=c4 CoreCnt=4", "Licenses=solver:4 Flags=ANY_NODES"]
    for name, place in zip("abc", s.random.sample(places, s.pick(1, 2, 3))):
        people = s.pick("Users=ann,bob", "Users=-cy", f"Accounts={s.pick(*PARENTS)}", "Accounts=-arts",
                        "Accounts=science")
        flags = "" if "Flags" in place else s.sometimes(0.5, "Flags=FLEX", "Flags=MAGNETIC", "Flags=DAILY",
                                                        "Flags=MAINT", "Flags=IGNORE_JOBS")
        start = s.pick("now", "now", "now", "now+1hours")
        s.reservations[name] = f"StartTime={start} Duration={s.pick(100, 600)} {people} {place} {flags}"
        s.extras += [f"--reservation={name}", "", ""]
    if s.chance(0.4):
        s.reservations["maint"] = f"StartTime=now+{s.pick(80, 200)}minutes Duration=60 Users=root " + s.pick(
            "Nodes=ALL Flags=MAINT", "Nodes=c[1-2] Flags=MAINT", "Nodes=c1 Flags=TIME_FLOAT,OVERLAP")
    if s.chance(0.15):
        s.partitions["debug"]["ReqResv"] = "YES"
    if s.chance(0.15):
        s.qos["long"]["Flags"] = "RequiresReservation"


def reserved_gpus(s: Site) -> None:
    """Reservations of some of a node's GPUs, which releases before 23.11 refuse."""
    s.settings["AccountingStorageEnforce"] = s.pick("", "limits")
    s.gpu_share = 0.85
    s.gpus = s.pick(s.gpus, ["[0-1] Cores=0-7", "[2-3] Cores=8-15"],
                    [f"{n} Cores={n // 2 * 8}-{n // 2 * 8 + 7}" for n in range(4)])
    places = ["Nodes=g1 TRES=gres/gpu=2,cpu=6", "Nodes=g2 TRES=gres/gpu:a100=1,cpu=4",
              "Nodes=g[1-2] TRES=gres/gpu=3", "PartitionName=gpu TRES=gres/gpu=1",
              "PartitionName=gpu NodeCnt=2 TRESPerNode=gres/gpu=1",
              "PartitionName=gpu NodeCnt=1 TRESPerNode=gres/gpu:a100=2,cpu=6", "NodeCnt=2 TRESPerNode=cpu=2"]
    for name, place in zip("ab", s.random.sample(places, s.pick(1, 1, 2))):
        start = s.pick("now", "now", "now", "now+1hours")
        s.reservations[name] = (f"StartTime={start} Duration=600 Users=-cy {place} "
                                + s.sometimes(0.2, "Flags=FLEX", "Flags=MAGNETIC"))
        s.extras += [f"--reservation={name}", ""]


def corners(s: Site) -> None:
    """Settings and options that few sites use, on top of one of the others."""
    s.pick(associations, qos, partition_qos, priority, reservations)(s)
    s.extras += [""] * 6 + ["-w c3", "-x c1", "--nice=-5", "--priority=5", "--mem=0", "--array=1-4%2",
                            "--mem-per-cpu=3000", "--begin=now+1hour", "--reservation=ghost",
                            "-w c1", "-w c2", "-t 90 --time-min=20"]
    if s.release >= "24.11":
        s.extras += ["--qos=low,high", "--qos=normal,long"]
    s.settings["SchedulerParameters"] = s.sometimes(0.25, "assoc_limit_stop")
    s.settings["SelectTypeParameters"] = s.pick("CR_Core_Memory", "CR_Core", "CR_CPU_Memory")
    if s.chance(0.3):
        s.qos["low"]["MinPrioThresh"] = "5000"
    if s.chance(0.3):
        s.settings["AccountingStorageTRES"] = "gres/gpu:a100"
        for fields in (*s.qos.values(), *s.accounts.values(), *(member.fields for member in s.members)):
            for key in [key for key, value in fields.items() if "gres/gpu=" in value or "license" in value]:
                del fields[key]
        s.settings["PriorityWeightTRES"] = ""
        for keys in s.partitions.values():
            keys.pop("TRESBillingWeights", None)
    if s.chance(0.3):
        s.settings |= {"PreemptType": "preempt/qos", "PreemptMode": "CANCEL", "PreemptExemptTime": "10:00:00"}
        s.qos["high"]["Preempt"] = "normal,low,long"


def campus(s: Site) -> None:
    """Several of the others at once."""
    for family in s.random.sample([associations, qos, partition_qos, priority, reservations], 3):
        family(s)


def amounts(s: Site) -> None:
    """Limits and priorities where threads, defaults and MaxMemPerCPU change what a job takes."""
    s.pick(associations, qos, qos, partition_qos, priority)(s)
    s.threads = s.sometimes(0.6, " ThreadsPerCore=2")
    s.settings["DefMemPerCPU"] = s.pick("2000", "1000", "")
    s.partitions["gpu"] |= s.pick({}, {"DefCpuPerGPU": "4"}, {"DefMemPerGPU": "8000"})
    s.partitions["cpu"] |= s.pick({}, {"MaxMemPerCPU": "3000"}, {"OverSubscribe": "EXCLUSIVE"})
    s.shapes = ["-n 1", "-n 3", "-c 3 --mem=8G", "-n 2 --mem-per-cpu=6G", "-N 1 --mem=0",
                "-n 4 --hint=nomultithread", "--ntasks-per-node=3", "-N 2 -c 2 --mem=10G", "--gres=gpu:1",
                "-n 2 --gpus-per-task=1", "--gpus=2 --cpus-per-gpu=3", "--gres=gpu:2 --mem-per-gpu=10G",
                "--gres=gpu:1 --exclusive", "-N 2 --gpus-per-node=a100:1", "--gpus=1 --mem=20G"]


FAMILIES = {f.__name__.replace("_", "-"): f
            for f in (associations, qos, partition_qos, access, priority, reservations, reserved_gpus,
                      corners, campus, amounts)}


def generate(family: str, seed: int, jobs: int, release: str) -> dict[str, str]:
    site = Site(f"{family}-{seed}", release)
    FAMILIES[family](site)
    return site.render(jobs)
