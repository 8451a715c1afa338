"""Namespaces and a throw-away root in which every name and address leads to loopback."""
import codecs
import ctypes
import os
import re
import resource
import signal
import socket
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path

from .common import ETC, MEMORY_LIBRARY, RUN, STUB, SUBMITTER_UID, TREE, put, wait_until
from .config import Config
from .people import People

LIBC = ctypes.CDLL(None, use_errno=True)
MS_RDONLY, MS_REMOUNT, MS_BIND, MS_REC, MS_PRIVATE = 1, 1 << 5, 1 << 12, 1 << 14, 1 << 18
CLONE_NEWNS, CLONE_NEWUTS, CLONE_NEWIPC = 1 << 17, 1 << 26, 1 << 27
CLONE_NEWPID, CLONE_NEWNET = 1 << 29, 1 << 30
PR_SET_PDEATHSIG = 1


def isolate() -> None:
    """Go on as PID 1 of new namespaces, so that the kernel ends every daemon when this program ends."""
    if LIBC.unshare(CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWPID):
        raise OSError(ctypes.get_errno(), "cannot make namespaces")
    mount("", "/", flags=MS_REC | MS_PRIVATE)
    if child := os.fork():
        os._exit(2 if os.waitpid(child, 0)[1] else 0)
    LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # A number in the files, such as MaxNodeCount, can make slurmctld ask for more than the machine has.
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def mount(source: str, target: str, kind: str = "", flags: int = 0, data: str = "") -> None:
    if LIBC.mount(os.fsencode(source), os.fsencode(target), kind.encode(), flags, data.encode()):
        raise OSError(ctypes.get_errno(), f"cannot mount {source} on {target}")


def answer_dns(server: socket.socket) -> None:
    """Resolve every name to loopback. /etc/hosts would be quadratic in the number of nodes."""
    while True:
        query, peer = server.recvfrom(512)
        question = query[12:query.index(0, 12) + 5]
        is_a = question[-4:-2] == b"\0\1"
        answer = bytes.fromhex("c00c 0001 0001 0000003c 0004 7f000001") if is_a else b""
        server.sendto(query[:2] + bytes([0x85, 0x80, 0, 1, 0, is_a, 0, 0, 0, 0]) + question + answer, peer)


def start_loopback() -> None:
    # The second address is for getaddrinfo(AI_ADDRCONFIG), which does not count 127.0.0.1.
    subprocess.run(
        ["ip", "-batch", "-"],
        check=True,
        text=True,
        input="link set lo up\n" "address add 127.0.0.2/8 dev lo\n",
    )


def enter_root(prefix: Path, runs_slurmd: bool) -> None:
    """Move into a tmpfs root that holds only libraries and Slurm, and no shell."""
    root = "/sys"  # Any existing directory that cannot hold an input serves as the mount point.
    # The size is a mere limit; it satisfies any TmpDisk.
    mount("tmpfs", root, "tmpfs", data="mode=755,size=1024T")
    tools = ["sbin/slurmctld", "sbin/slurmd", "sbin/slurmstepd", "sbin/slurmdbd", "bin/scontrol",
             "bin/sbatch", "bin/sdiag", "bin/sacctmgr", "bin/sshare"]
    shared = [
        "/lib",
        "/lib64",
        "/usr/lib",
        "/usr/lib64",
        "/usr/local/lib",
        "/etc/ld.so.cache",
        "/dev/null",
        "/dev/urandom",
        *(str(prefix / p) for p in ["lib", "lib64", *tools]),
    ]
    binds = {"/sbin/munged": f"{TREE}/usr/sbin/munged"}
    for suffix in "", "-wlm":  # Debian's plain names are links that lead out of the tree.
        binds |= {p: TREE + p + suffix for p in shared if os.path.exists(TREE + p + suffix)}
    for target, source in (binds | dict.fromkeys((STUB, "/bin/mail", "/usr/bin/mail"), TREE + STUB)).items():
        if os.path.isdir(source):
            os.makedirs(root + target, exist_ok=True)
        elif not os.path.lexists(root + target):
            put(root + target)
        mount(source, root + target, flags=MS_BIND)
        mount("", root + target, flags=MS_BIND | MS_REMOUNT | MS_RDONLY)
    if runs_slurmd:
        source, library = Path(__file__).with_name("memory.c"), root + MEMORY_LIBRARY
        subprocess.run(["cc", "-shared", "-fPIC", "-nostdlib", "-o", library, source], check=True)
    codecs.lookup("latin-1")  # Python cannot import anything after the chroot.
    os.chroot(root)
    for directory in ("/proc", "/tmp", "/run/munge", "/var/log", "/var/spool", f"{RUN}/state", f"{RUN}/cwd"):
        os.makedirs(directory, exist_ok=True)
    os.symlink("/run", "/var/run")
    os.chdir(RUN / "cwd")
    mount("proc", "/proc", "proc")


def write_identities(conf: Config, people: People) -> None:
    """Make this host the configuration's controller, with its users and groups."""
    host = re.split(r"[(,]", [*conf.values("SlurmctldHost|ControlMachine"), ""][0])[0] or "localhost"
    socket.sethostname(host[:64])
    users = dict.fromkeys(["root", *conf.values("Slurmd?User")], 0) | people.uids
    named = set(",".join(conf.values("AllowGroups")).split(",")).union(*people.groups.values())
    groups = ["submitter", *sorted(named - {"", "root"})]
    put("/etc/passwd", "".join(f"{name}:x:{uid}:{uid}::/tmp:\n" for name, uid in users.items()))
    put(
        "/etc/group",
        "root:x:0:\n"
        + "".join(f"{g}:x:{n}:{','.join(people.members(g))}\n" for n, g in enumerate(groups, SUBMITTER_UID)),
    )
    put("/etc/hosts", f"127.0.0.1 {host} localhost\n")
    put("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n")
    put("/etc/resolv.conf", "nameserver 127.0.0.1\n")


def start_services() -> None:
    put(ETC / "slurm.key", os.urandom(128).hex(), 0o600)
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind(("127.0.0.1", 53))
    threading.Thread(target=answer_dns, args=(server,), daemon=True).start()
    subprocess.Popen(
        [
            "/sbin/munged",
            "--foreground",
            "--force",
            f"--key-file={ETC}/slurm.key",
            f"--pid-file={RUN}/munged.pid",
            f"--seed-file={RUN}/seed",
        ],
        stderr=subprocess.DEVNULL,
    )
    wait_until((RUN / "munged.pid").exists)


def enter_sandbox(prefix: Path, conf: Config, people: People, servers: Callable[[], None] | None) -> None:
    """`servers` starts what must see the machine's own files, once it is cut off from the network."""
    isolate()
    start_loopback()
    if servers:
        servers()
    enter_root(prefix, runs_slurmd=bool(conf.values("Gres")))
    write_identities(conf, people)
    start_services()
