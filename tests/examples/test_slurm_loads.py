"""Gives each example's output and jobs to a real slurmctld."""
import json
import os
import subprocess
import sys
import unittest

from common import CONFC, IN_CI, REPOSITORY, SPECS, cannot_run

ORACLE = [sys.executable, "-B", REPOSITORY / "tests/oracle/slurm-oracle"]
NODE_FIELDS = ("name", "cpus", "sockets", "cores_per_socket", "threads_per_core", "real_memory", "weight")


def answer(*command, root=""):
    env = os.environ | {"SLURM_ROOT": root}
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def hardware(cluster):
    return sorted([node[field] for field in NODE_FIELDS] for node in cluster["nodes"])


class LoadTest(unittest.TestCase):
    def check_examples(self, root):
        for spec in SPECS:
            with self.subTest(example=spec.parent.name):
                loaded = answer(*ORACLE, "load", spec.parent / "output", root=root)
                self.assertEqual(loaded["verdict"], "accepted", loaded["errors"])
                self.assertEqual(hardware(loaded), hardware(answer(CONFC, "show", spec, "--format", "json")))
                placed = answer(*ORACLE, "place", spec.parent / "output", spec.parent / "jobs.txt", root=root)
                self.assertEqual(placed["gres_problems"], [])
                self.assertEqual([job for job in placed["jobs"] if job["state"] == "rejected"], [])

    def test_on_the_installed_release(self):
        self.check_examples("")

    @unittest.skipUnless(IN_CI or os.environ.get("CONFC_DEBIAN13"), "CONFC_DEBIAN13 is not set")
    def test_on_debian_13(self):
        self.check_examples(os.environ["CONFC_DEBIAN13"])


if __name__ == "__main__":
    if os.geteuid() != 0 or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode != 0:
        cannot_run("Slurm's sandbox needs root and namespaces")
    unittest.main()
