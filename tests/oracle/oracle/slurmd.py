"""Registers GRES nodes with a real slurmd on made-up hardware."""
import os
import re
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from .common import ETC, MEMORY_LIBRARY, RUN, Json, Record, problems, put
from .controller import Controller
from .sandbox import MS_BIND, mount


def fake_hardware(controller: Controller, sockets: int, cores: int, threads: int) -> None:
    """slurmd asks hwloc, or reads /proc and /sys if it was built without."""
    controller.env["HWLOC_SYNTHETIC"] = f"package:{sockets} core:{cores} pu:{threads}"
    put(
        RUN / "cpuinfo",
        "".join(
            f"processor : {n}\nphysical id : {n // threads // cores}\ncore id : {n // threads % cores}\n"
            f"siblings : {cores * threads}\ncpu cores : {cores}\n\n"
            for n in range(sockets * cores * threads)
        ),
    )
    put("/sys/devices/system/cpu/online", f"0-{sockets * cores * threads - 1}\n")
    mount(f"{RUN}/cpuinfo", "/proc/cpuinfo", flags=MS_BIND)


def register(controller: Controller, index: int, node: Record, lines: list[Record]) -> Json:
    """Run a real slurmd on synthetic hardware until it has reported the node's GRES."""
    name, gres, home = node["NodeName"], re.sub(r"\(.*?\)", "", node["Gres"]), RUN / "nodes" / str(index)
    files = [(r.get("name"), r[k]) for r in lines for k in ("file", "files", "multiplefiles") if k in r]
    guessed, first = "", 0
    if controller.may_guess and "gpu" not in dict(files):  # Nothing to detect: trust slurm.conf.
        for model, count in re.findall(r"(?:^|,)gpu(?::(?!\d+\b(?:,|$))([^:,]+))?(?::(\d+))?", gres):
            files.append(("gpu", f"/dev/nvidia[{first}-{first + int(count or 1) - 1}]"))
            guessed += f"Name=gpu File={files[-1][1]} {'Type=' + model if model else ''}\n"
            first += int(count or 1)
    for device in (Path(d) for _, pattern in files for d in controller.expand(pattern)):
        with suppress(OSError):  # It exists already, or slurmd will say that it does not.
            device.parent.mkdir(parents=True, exist_ok=True)
            os.mknod(device, stat.S_IFCHR, os.makedev(1, 3))
    controller.gres.write(home)
    put(home / "gres.conf", "".join(raw for raw, _ in controller.gres.files.get("gres.conf", [])) + guessed)
    put(home / "cgroup.conf", f"CgroupPlugin={'cgroup/v1' if controller.version < '24.05' else 'disabled'}\n")
    shutil.copy(ETC / "slurm.key", home)
    copied = ("ClusterName", "SlurmctldPort", "AuthType", "CredType", "GresTypes", "SelectType")
    put(
        home / "slurm.conf",
        "".join(f"{k}={v}\n" for k in copied if (v := controller.conf.get(k)))
        + (
            f"SlurmctldHost=localhost\nSlurmdPort={100 + index % 900}\nSlurmdSpoolDir={home}\n"
            f"SlurmdPidFile={home}/pid\nProctrackType=proctrack/pgid\nNodeName={name} CPUs={node['CPUTot']} "
            f"Sockets={node['Sockets']} CoresPerSocket={node['CoresPerSocket']} "
            f"ThreadsPerCore={node['ThreadsPerCore']} Gres={gres}\n"
        ),
    )
    daemon, log = controller.spawn(
        "sbin/slurmd",
        "_registration_engine complete|Unable to register",
        "-vvvv",
        "-N",
        name,
        SLURM_CONF=f"{home}/slurm.conf",
        LD_PRELOAD=MEMORY_LIBRARY,
    )
    result = {
        "node": name,
        "slurmd_started": daemon.poll() is None,
        "gpus_guessed": bool(guessed),
        "errors": problems(log().replace(f"{home}/", f"{ETC}/")),
    }
    daemon.kill()
    daemon.wait()
    return result


def register_gres(controller: Controller, nodes: list[Record], one_per_kind: bool) -> list[Json]:
    """slurmctld learns gres.conf (devices, cores, links) only from each node's slurmd."""
    controller.gres.edit(
        "AutoDetect", lambda v: "off" if re.fullmatch("nvml|nvidia|rsmi|oneapi|nrt", v.lower()) else v
    )
    records = [r for r in controller.gres.records() if r]
    kinds: dict[str, list[tuple[Record, list[Record]]]] = {}
    for node in (n for n in nodes if n["Gres"] != "(null)"):
        lines = [
            r for r in records if "nodename" not in r or node["NodeName"] in controller.expand(r["nodename"])
        ]
        shape = [node[k] for k in ("Gres", "CPUTot", "Sockets", "CoresPerSocket", "ThreadsPerCore")]
        kinds.setdefault(repr((shape, lines)), []).append((node, lines))
    results: list[Json] = []
    for kind in kinds.values():
        fake_hardware(
            controller, *(int(kind[0][0][k]) for k in ("Sockets", "CoresPerSocket", "ThreadsPerCore"))
        )
        chosen = list(enumerate(kind[:1] if one_per_kind else kind, len(results)))
        with ThreadPoolExecutor(4) as pool:
            results += pool.map(lambda job: register(controller, job[0], *job[1]), chosen)
    after = {n["NodeName"]: n for n in controller.show("node")} if results else {}
    for result in results:
        node = after[result["node"]]
        result.update(
            gres=node["Gres"],
            usable=result["slurmd_started"] and "INVALID_REG" not in node["State"],
            reason=re.sub(r" \[\S+@.*", "", node.get("Reason", "")) or None,
        )
    return results
