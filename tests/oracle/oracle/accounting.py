"""MariaDB and slurmdbd in the sandbox, and what only a cluster with accounts can be asked."""
import os
import re
import shlex
import struct
import subprocess
import time
from pathlib import Path

from .common import ETC, RUN, Json, Verdict, put, wait_until
from .controller import Controller
from .sandbox import mount

SHARE_FIELDS = ("account", "user", "partition", "normalized_shares", "effective_usage", "fair_share")


def start_database() -> None:
    """Call it once loopback is up and before the root changes, as the server stays outside that."""
    mount("tmpfs", "/mnt", "tmpfs")
    os.makedirs("/mnt/slurm_acct_db")  # The empty folder is the database.
    # In a shared /tmp, a server that starts deletes the temporary tables of every other.
    server = ["/usr/sbin/mariadbd", "--no-defaults", "--user=root", "--datadir=/mnt", "--tmpdir=/mnt",
              "--innodb-log-file-size=8M", "--innodb-use-native-aio=0"]
    # Without the system tables there are no stored procedures, and slurmdbd silently keeps no association.
    tables = Path("/usr/share/mysql/mysql_system_tables.sql").read_text()
    subprocess.run([*server, "--bootstrap"], input=f"CREATE DATABASE mysql;\nUSE mysql;\n{tables}", text=True,
                   check=True, capture_output=True)
    subprocess.Popen([*server, "--skip-grant-tables", "--socket=/mnt/socket", "--bind-address=127.0.0.1"],
                     stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_until(Path("/mnt/socket").exists)


def register_tres(controller: Controller) -> None:
    """Limits can name only the TRES that a controller has reported, and the real one needs its QOS first."""
    kept = ("ClusterName", "SlurmctldHost", "GresTypes", "Licenses", "SelectType", "AccountingStorageType",
            "AccountingStorageHost", "AccountingStorageTRES")
    put(RUN / "first/slurm.conf", "".join(f"{k}={v}\n" for k in kept if (v := controller.conf.get(k)))
        + f"StateSaveLocation={RUN}/state\nSlurmctldPidFile={RUN}/first/pid\n"
        + "NodeName=n\nPartitionName=p Nodes=n\n")
    first, _ = controller.spawn("sbin/slurmctld", "Running as primary", "-c", "-v",
                                SLURM_CONF=f"{RUN}/first/slurm.conf")
    wait_until(lambda: first.poll() is not None
               or re.match(".* UP", controller.run("bin/scontrol", "ping").stdout))
    first.terminate()
    first.wait()


def start_slurmdbd(controller: Controller, script: str) -> None:
    """Starts slurmdbd and gives sacctmgr the script, a command a line. One that fails ends the run."""
    controller.conf.write(ETC)
    put(ETC / "slurmdbd.conf", f"DbdHost=localhost\nSlurmUser=root\nPidFile={RUN}/dbd.pid\nStorageUser=root\n"
        "StorageType=accounting_storage/mysql\nStorageHost=127.0.0.1\n", 0o600)
    controller.spawn("sbin/slurmdbd", r"version \S+ started")
    wait_until(lambda: not controller.run("bin/sacctmgr", "-n", "show", "qos").returncode)
    controller.run("bin/sacctmgr", "-i", "add", "cluster", controller.conf.get("ClusterName"))
    register_tres(controller)
    for words in filter(None, (shlex.split(line, comments=True) for line in script.splitlines())):
        done = controller.run("bin/sacctmgr", "-i", *words)
        if done.returncode:
            raise Verdict("rejected", [f"sacctmgr {shlex.join(words)}: {done.stderr or done.stdout}".strip()])


def write_usage(controller: Controller, usage: str) -> None:
    """sacctmgr can only reset usage, so it goes into slurmctld's state. A line is ACCOUNT USER SECONDS."""
    def text(value: str) -> bytes:
        return struct.pack(">I", len(value) + 1) + value.encode() + b"\0"

    shown = controller.run("bin/sacctmgr", "-nP", "show", "assoc", "format=account,user,partition,id").stdout
    ids = {(account, user): int(number) for account, user, partition, number in
           (line.split("|") for line in shown.splitlines()) if not partition}
    path = RUN / "state/assoc_usage"
    data = path.read_bytes()[:2] + struct.pack(">Q", int(time.time()))  # The protocol's version comes first.
    for account, user, seconds in (line.split() for line in usage.splitlines()):
        data += struct.pack(">I", ids[account, user]) + text(seconds) + text(f"1={seconds}") + bytes(4)
    path.write_bytes(data)


def shares(controller: Controller) -> list[Json]:
    columns = "Account,User,Partition,NormShares,EffectvUsage,FairShare"
    shown = controller.run("bin/sshare", "-anPm", "-o", columns).stdout
    # That algorithm reads what was worked out for a user's siblings the time before.
    if "DEPTH_OBLIVIOUS" in controller.settings["PriorityFlags"]:
        hours, minutes, _ = map(int, controller.settings["PriorityCalcPeriod"].split(":"))
        time.sleep(3600 * hours + 60 * minutes + 2)
        shown = controller.run("bin/sshare", "-anPm", "-o", columns).stdout
    return [dict(zip(SHARE_FIELDS, line.strip().split("|"))) for line in shown.splitlines()]
