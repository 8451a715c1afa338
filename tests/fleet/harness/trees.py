"""Which Slurm the tests run. A tree is the root folder of a Debian system that has Slurm under /usr."""

import functools
import os
import re
import shutil
import subprocess
import sys
from typing import NoReturn, Optional

from .base import SYSTEM_PATH

TREE = os.path.abspath(os.environ.get("CONFC_SLURM") or "/")
# CTest runs each suite once on every one of these, so they can share out its cases.
ALL_TREES = [tree for tree in os.environ.get("CONFC_SLURM_TREES", "").split(":") if tree] or [TREE]


@functools.cache
def release_of(tree: str) -> Optional[str]:
    """Such as "24.11", so that releases compare as text. None when the tree's slurmd does not run."""
    try:
        done = subprocess.run(["chroot", tree, "/usr/sbin/slurmd", "-V"], capture_output=True, text=True,
                              env={"PATH": SYSTEM_PATH})
    except OSError:
        return None
    found = re.match(r"slurm\S* (\d\d\.\d\d)\.", done.stdout)
    return found[1] if found else None


def is_nearest_to(release: str) -> bool:
    """Whether no other tree of this run has a release that came out closer to that one."""
    def months(name: str) -> int:
        return 12 * int(name[:2]) + int(name[3:])

    def distance(name: str) -> tuple[int, str]:
        return abs(months(name) - months(release)), name

    own = release_of(TREE)
    return not own or own == min(filter(None, map(release_of, [TREE, *ALL_TREES])), key=distance)


def missing_for_slurm(tree: str = TREE) -> Optional[str]:
    """Why the tree's Slurm cannot be run here; None when it can."""
    if os.geteuid() != 0:
        return "Slurm's sandbox needs root"
    for program in "unshare", "ip":
        if not shutil.which(program, path=SYSTEM_PATH):
            return f"{program} is not installed"
    if subprocess.run(["unshare", "-nmuipf", "true"], capture_output=True).returncode != 0:
        return "namespaces are not available"
    return None if release_of(tree) else f"no slurmd runs in {tree}; $CONFC_SLURM is the path of a tree"


def cannot_run(reason: str) -> NoReturn:
    """Ends a test program as skipped, or as failed under CI."""
    print(f"cannot run: {reason}", file=sys.stderr)
    sys.exit(1 if os.environ.get("CI") == "true" else 77)


def required_release() -> str:
    """The release of the tree, for a program that can do nothing without it."""
    if reason := missing_for_slurm():
        cannot_run(reason)
    return release_of(TREE)
