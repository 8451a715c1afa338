"""The base of fleet tests. $CONFC names the binary, and $CONFC_SLURM the tree that has Slurm."""

import os
import re
import sys
import unittest
from typing import Iterable, NoReturn, Optional

from .base import Completed, Hosts
from .loopback import LoopbackFleet
from .namespaces import NamespaceFleet, missing_for_namespaces
from .slurm import SlurmFleet, slurm_conf
from .trees import TREE, is_nearest_to, missing_for_slurm, release_of

CANNOT_RUN = "cannot run: "
RELEASE = release_of(TREE) or ""
EVERYTHING = os.environ.get("CONFC_ALL") == "1"

# Marks a case that runs only under `./dev test --all`.
slow = unittest.skipUnless(EVERYTHING, "runs with CONFC_ALL=1")


def usually_on(release: str):
    """Marks a case that `./dev test` runs on one tree only, whose release is the nearest to this one."""
    return unittest.skipUnless(EVERYTHING or is_nearest_to(release), "runs on this release with CONFC_ALL=1")


class FleetTest(unittest.TestCase):
    """Each case makes its own fleet, which takes about a second, so that none depends on another."""

    maxDiff = None
    release = RELEASE

    def cannot_run(self, reason: str) -> NoReturn:
        if os.environ.get("CI") == "true":
            self.fail(CANNOT_RUN + reason)
        self.skipTest(CANNOT_RUN + reason)

    def _require_namespaces(self, kind: str) -> None:
        reason = (missing_for_slurm() if kind == "systemd" else None) or missing_for_namespaces(kind, TREE)
        if reason:
            self.cannot_run(reason)

    def boot(self, hosts: Hosts) -> SlurmFleet:
        """Hosts with systemd, sshd and munge, on which Slurm is still to be started."""
        self._require_namespaces("systemd")
        self.fleet = self.enterContext(SlurmFleet(hosts, TREE))
        return self.fleet

    def cluster(self, conf: Optional[str] = None, nodes: str = "n[1-2]", others: str = "ctl") -> SlurmFleet:
        """A running cluster. `others` are the hosts without slurmd, the controller first."""
        self.conf = conf or slurm_conf("ctl", nodes)
        self.boot(f"{others},{nodes}").start(self.conf, nodes)
        return self.fleet

    def stubs(self, hosts: Hosts) -> NamespaceFleet:
        """Hosts with sshd and a systemctl that only logs."""
        self._require_namespaces("stub")
        self.fleet = self.enterContext(NamespaceFleet(hosts, "stub", TREE))
        return self.fleet

    def loopback(self, hosts: Hosts) -> LoopbackFleet:
        self.fleet = self.enterContext(LoopbackFleet(hosts))
        return self.fleet

    def confc(self, *arguments: str, status: int = 0, input: str = "") -> str:
        """Runs confc, checks its exit status, and returns its standard output and error."""
        done = self.fleet.confc(*arguments, input=input)
        self.assert_status(done, status)
        return done.stdout + done.stderr

    def apply(self, conf: str, *options: str, status: int = 0) -> str:
        return self.confc("apply", self.fleet.save("slurm.conf", conf), "--yes", *options, status=status)

    def assert_status(self, done: Completed, status: int) -> None:
        if done.returncode != status:
            logs = self.fleet.logs() if isinstance(self.fleet, SlurmFleet) else ""
            self.fail(f"exit status {done.returncode}, not {status}\n{done.stdout}{done.stderr}{logs}")

    def assert_says(self, output: str, *patterns: str) -> None:
        """Each regular expression must match, wherever the lines were wrapped."""
        for pattern in patterns:
            if not re.search(pattern, " ".join(output.split())):
                self.fail(f"{pattern!r} is not in:\n{output}")

    def assert_holds(self, conf: str, hosts: Optional[Hosts] = None) -> None:
        for host, text in self.fleet.on_each('cat "${SLURM_CONF:-/etc/slurm/slurm.conf}"', hosts).items():
            self.assertEqual(text, conf, f"slurm.conf on {host}")

    def assert_running(self, jobs: Iterable[int]) -> None:
        """The jobs run, were never requeued, and their processes are alive."""
        known = self.fleet.jobs()
        for job in jobs:
            self.assertEqual((job, known[job].state, known[job].restarts), (job, "RUNNING", 0))
            self.assertTrue(self.fleet.job_has_process(job), f"job {job} has no process")


def main() -> NoReturn:
    """Runs the calling file's cases. Exits with 77, a skip, when some could not run or none did."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    left_out = {reason for _, reason in result.skipped if reason.startswith(CANNOT_RUN)}
    for reason in sorted(left_out):
        print(f"Left out the cases on real daemons, which {reason}", file=sys.stderr)
    sys.exit(77 if left_out or len(result.skipped) == result.testsRun else 0)
