"""Fleets that run real Slurm daemons under real systemd."""

import json
import re
from shlex import quote
from typing import NamedTuple, Optional

from .base import Hosts, expand, wait_until
from .namespaces import NamespaceFleet
from .trees import release_of

# What Slurm needs to run in a container, and to react without its usual pauses.
LAB_SETTINGS = {
    "SlurmUser": "slurm",
    "StateSaveLocation": "/var/lib/slurm/slurmctld",
    "SlurmdSpoolDir": "/var/lib/slurm/slurmd",
    "SlurmctldPidFile": "/run/slurmctld.pid",
    "SlurmdPidFile": "/run/slurmd.pid",
    "ProctrackType": "proctrack/linuxproc",
    "TaskPlugin": "task/none",
    "MailProg": "/bin/true",
    "ReturnToService": "1",
    "DefMemPerCPU": "100",
    "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
}
CGROUP_CONF = "CgroupPlugin=cgroup/v1\n"  # without it slurmd does not start in a container

MARIADB = ("/usr/sbin/mariadbd --no-defaults --user=root --datadir=/tmp/database --innodb-log-file-size=8M "
           "--innodb-use-native-aio=0")
# Without the system tables there are no stored procedures, and slurmdbd then keeps no association while
# sacctmgr exits 0. With some client libraries, slurmdbd fails when it must create its database itself.
CREATE_DATABASE = f"""mkdir -p /run/mysqld /tmp/database/slurm_acct_db
{{ printf '%s mysql;\\n' 'CREATE DATABASE' USE; cat /usr/share/m*/m*_system_tables.sql; }} |
  {MARIADB} --bootstrap
"""
DATABASE_UNIT = f"""[Service]
Type=notify
ExecStart={MARIADB} --skip-grant-tables --socket=/run/mysqld/mysqld.sock --bind-address=127.0.0.1
"""


def slurm_conf(controllers: Hosts, nodes: str, *lines: str, **settings: Optional[str]) -> str:
    """A slurm.conf that runs on the fleet. Without a PartitionName among `lines` it has the partition `main`.
    `nodes` may be empty, and a setting of None is left out."""
    settings = {"ClusterName": "lab", **LAB_SETTINGS, "SelectType": "select/cons_tres", **settings}
    text = [f"SlurmctldHost={host}" for host in expand(controllers)]
    text += [f"{key}={value}" for key, value in settings.items() if value is not None]
    text += [f"NodeName={nodes} CPUs=2 RealMemory=1000"] if nodes else []
    text += lines
    if not any(line.startswith("PartitionName") for line in lines):
        text.append("PartitionName=main Nodes=ALL Default=YES State=UP")
    return "\n".join(text) + "\n"


class Job(NamedTuple):
    state: str
    partition: str
    nodes: str
    restarts: int


class SlurmFleet(NamespaceFleet):
    """Boots the hosts with Slurm stopped. Slurm's commands run on the first host."""

    def __init__(self, hosts: Hosts, root: str = "/") -> None:
        super().__init__(hosts, "systemd", root)
        self.controller = self.hosts[0]
        self.on_each("install -d -o slurm /var/lib/slurm/slurmctld /var/lib/slurm/slurmd; "
                     "systemctl start systemd-journald munge")
        self.release = release_of(root)

    def install(self, conf: str, hosts: Optional[Hosts] = None) -> None:
        """Puts a slurm.conf and the fleet's cgroup.conf on the hosts, by default on all."""
        script = f"cd /etc/slurm; cat >slurm.conf; printf %s {quote(CGROUP_CONF)} >cgroup.conf"
        self.on_each(script, hosts, conf)

    def start(self, conf: str, nodes: Hosts, files_on: Optional[Hosts] = None) -> None:
        """Installs `conf`, starts its controllers and slurmd on `nodes`, and waits for those to be idle."""
        self.install(conf, files_on)
        for host in re.findall(r"(?m)^SlurmctldHost=([\w.-]+)", conf):
            self.on(host, "systemctl start slurmctld")
            wait_until(lambda: re.search(f"at {host} is UP", self.slurm("scontrol ping", check=False)),
                       f"slurmctld answers on {host}")
        self.on_each("systemctl start slurmd", nodes)
        self.await_nodes(nodes, "idle")

    def make_configless(self, hosts: Hosts, options: str = "") -> None:
        """Their slurmd will fetch its files from the controller. The option -Z makes a dynamic node."""
        options = f"--conf-server {self.controller} {options}"
        self.write(hosts, "/etc/default/slurmd", f'SLURMD_OPTIONS="{options}"')
        self.override_unit(hosts, "slurmd", "[Unit]\nConditionPathExists=\n")

    def override_unit(self, hosts: Hosts, unit: str, text: str) -> None:
        folder = f"/etc/lab/{unit}.service.d"
        self.on_each(f"mkdir -p {folder}; cat >>{folder}/test.conf; systemctl daemon-reload", hosts, text)

    def start_accounting(self, host: str, password: str = "") -> None:
        """Starts MariaDB and slurmdbd. The host must hold a slurm.conf that names it."""
        self.on(host, CREATE_DATABASE)
        grants = "--init-file=/tmp/grants.sql" if password else "--skip-grant-tables"
        self.write(host, "/tmp/grants.sql",
                   f"GRANT ALL ON *.* TO root@'127.0.0.1' IDENTIFIED BY '{password}';\n")
        self.write(host, "/etc/lab/database.service", DATABASE_UNIT.replace("--skip-grant-tables", grants))
        self.write(host, "/etc/slurm/slurmdbd.conf",
                   f"DbdHost={host}\nSlurmUser=slurm\nPidFile=/tmp/slurmdbd.pid\nStorageHost=127.0.0.1\n"
                   "StorageType=accounting_storage/mysql\nStorageUser=root\n"
                   + (f"StoragePass={password}\n" if password else ""), "600")
        self.on(host, "chown slurm /etc/slurm/slurmdbd.conf; systemctl start database")
        self.restart_slurmdbd(host)

    def restart_slurmdbd(self, host: str) -> None:
        self.on(host, "systemctl restart slurmdbd")
        wait_until(lambda: self.succeeds(host, "sacctmgr -n show qos"), "slurmdbd answers")

    def database(self) -> str:
        """All that slurmdbd keeps of QOS, accounts, users and associations, without the ids, in order."""
        limits = ("Priority,GrpJobs,GrpJobsAccrue,GrpSubmit,GrpTRES,GrpTRESMins,GrpTRESRunMins,"
                  "GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MinPrioThresh")
        lists = [f"assoc WOPLimits WithRawQOS format=Cluster,Account,User,Partition,ParentName,Share,"
                 f"{limits},MaxJobs,MaxJobsAccrue,MaxSubmit,QOS,DefaultQOS",
                 f"qos format=Name,Description,Flags,{limits},GraceTime,Preempt,PreemptMode,"
                 "PreemptExemptTime,UsageFactor,UsageThres,LimitFactor,MinTRES,MaxTRESPU,MaxTRESPA,"
                 "MaxTRESRunMinsPU,MaxJobsPU,MaxJobsPA,"
                 "MaxSubmitPU,MaxSubmitPA,MaxJobsAccruePU,MaxJobsAccruePA",
                 "account format=Account,Description,Organization",
                 "user WithCoord format=User,DefaultAccount,DefaultWCKey,AdminLevel,Coord",
                 "wckey format=User,WCKey"]
        return self.slurm("\n".join(f"sacctmgr -nP show {each} >/tmp/list; sort /tmp/list" for each in lists))

    def slurm(self, script: str, check: bool = True) -> str:
        return self.on(self.controller, script, check)

    def submit(self, options: str = "", until: Optional[str] = "RUNNING") -> int:
        """Submits a job that never ends by itself, and waits for it to reach a state."""
        job = int(self.slurm(f"sbatch --parsable -D /tmp -o /dev/null {options} --wrap 'sleep infinity'"))
        if until:
            wait_until(lambda: self.jobs()[job].state == until, f"job {job} is {until}")
        if until == "RUNNING":
            wait_until(lambda: self.job_has_process(job), f"job {job} has started")
        return job

    def jobs(self) -> dict[int, Job]:
        """Every job that the controller remembers, ended ones too."""
        fields = "JobID:|,State:|,Partition:|,NodeList:|,RestartCnt:"
        rows = [line.split("|") for line in self.slurm(f"squeue -ah -t all -O '{fields}'").splitlines()]
        return {int(row[0]): Job(row[1], row[2], row[3], int(row[4])) for row in rows}

    def job_has_process(self, job: int) -> bool:
        """Asks the job's first node, since a controller may believe in a job that is gone."""
        nodes = expand(self.jobs()[job].nodes)
        search = f"for pid in $(pgrep -x sleep); do grep -xz SLURM_JOB_ID={job} /proc/$pid/environ || :; done"
        return bool(nodes and self.on(nodes[0], search))

    def nodes(self) -> dict[str, str]:
        """Each node's state as sinfo prints it, such as "idle" or "down*"; none while Slurm is silent."""
        return dict(line.split() for line in self.slurm("sinfo -ahN -o '%N %T'", check=False).splitlines())

    def settled_nodes(self) -> dict[str, str]:
        """The states once every node responds. After an undrain or a resume, Slurm marks a node with `*`
        until it has registered again, about a second later."""
        def without_mark() -> dict[str, str]:
            states = self.nodes()
            return {} if any(state.endswith("*") for state in states.values()) else states

        return wait_until(without_mark, "every node responds")

    def await_nodes(self, nodes: Hosts, *states: str) -> None:
        try:
            wait_until(lambda: set(map(self.nodes().get, expand(nodes))) <= set(states),
                       f"{nodes} are {states}")
        except AssertionError as error:
            raise AssertionError(f"{error}: {self.nodes()}\n{self.logs()}") from None

    def main_pid(self, host: str, unit: str) -> int:
        """0 for a unit that does not run."""
        return int(self.on(host, f"systemctl show --value -p MainPID {unit}"))

    def unit_events(self, host: str, unit: str) -> list[tuple[int, str]]:
        """From the journal: (microseconds, "Stopping", "Stopped", "Starting" or "Started"). The hosts share
        one clock."""
        lines = self.on(host, f"journalctl --sync; journalctl -q -o json _PID=1 UNIT={unit}.service")
        entries = [json.loads(line) for line in lines.splitlines()]
        events = [(int(each["_SOURCE_REALTIME_TIMESTAMP"]), each["MESSAGE"].split()[0]) for each in entries]
        return [event for event in events if event[1] in ("Stopping", "Stopped", "Starting", "Started")]

    def logs(self) -> str:
        """The end of each host's Slurm logs, to explain a failure."""
        script = "journalctl -q --no-pager -n 25 -u 'slurm*' -u 'sackd*' -u database || :"
        return "".join(f"--- {host}\n{text}" for host, text in self.on_each(script).items())
