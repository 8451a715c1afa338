"""Gives each example's output and jobs to a real slurmctld."""
import json
import subprocess
import sys
import unittest

from common import CONFC, REPOSITORY, SPECS, required_release

ORACLE = [sys.executable, "-B", REPOSITORY / "tests/oracle/slurm-oracle"]
NODE_FIELDS = ("name", "cpus", "sockets", "cores_per_socket", "threads_per_core", "real_memory", "weight")


def answer(*command):
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def hardware(cluster):
    return sorted([node[field] for field in NODE_FIELDS] for node in cluster["nodes"])


class LoadTest(unittest.TestCase):
    def test_each_example(self):
        for spec in SPECS:
            with self.subTest(example=spec.parent.name):
                loaded = answer(*ORACLE, "load", spec.parent / "output")
                if spec.parent.name == "gpu-cloud" and required_release() < "23.11":  # which brought blocks
                    self.assertIn("topology/block", str(loaded["errors"]))
                    continue
                self.assertEqual(loaded["verdict"], "accepted", loaded["errors"])
                self.assertEqual(hardware(loaded), hardware(answer(CONFC, "show", spec, "--format", "json")))
                placed = answer(*ORACLE, "place", spec.parent / "output", spec.parent / "jobs.txt")
                self.assertEqual(placed["gres_problems"], [])
                self.assertEqual([job for job in placed["jobs"] if job["state"] == "rejected"], [])


if __name__ == "__main__":
    required_release()
    unittest.main()
