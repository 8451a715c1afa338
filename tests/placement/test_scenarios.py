"""Places and simulates the seeded scenarios without Slurm, so that there can be many, also under sanitizers.

$CONFC_SEEDS says how many of each family.
"""

import itertools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import policies
import scenarios

CONFC = os.environ.get("CONFC", str(Path(__file__).resolve().parents[2] / "build" / "confc"))
SEEDS = range(int(os.environ.get("CONFC_SEEDS", "4")))
RELEASES = ["20.11", "21.08", "22.05", "23.02", "23.11", "24.05", "24.11", "25.05", "25.11", "26.05"]


def files_of(family, seed, release):
    if family in policies.FAMILIES:
        return policies.generate(family, seed, scenarios.JOBS, release)
    return scenarios.generate(family, seed, scenarios.JOBS)


def over_time(jobs):
    return "".join(f"at={at // 3 * 40} runs={(10, 700, 100, 30)[at % 4]} {line}\n"
                   for at, line in enumerate(jobs.splitlines() * 2))


class ScenarioTest(unittest.TestCase):
    def jobs_of(self, *arguments):
        done = subprocess.run([CONFC, *arguments, "--format", "json"], capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertTrue(done.stdout, done.stderr)
        return json.loads(done.stdout)["jobs"]

    def check(self, folder, files, release):
        for name, text in {**files, "timed.txt": over_time(files["jobs.txt"])}.items():
            (folder / name).write_text(text)
        cluster = [folder, "--slurm-version", release]
        placed = self.jobs_of("place", *cluster, "--jobs", folder / "jobs.txt", "--why")
        self.assertEqual(len(placed), len(files["jobs.txt"].splitlines()))
        for job in placed:
            self.assertEqual(job["state"] == "running", bool(job.get("nodes")), job)
            self.assertEqual(job["state"] == "running", not job.get("reason"), job)
        for job in self.jobs_of("simulate", *cluster, "--jobs", folder / "timed.txt", "--skip-bad"):
            if job["state"] == "completed":
                self.assertTrue(job["submit"] <= job["start"] <= job["end"] and job["cpus"] > 0, job)

    def test_every_job_gets_an_answer(self):
        for seed, (nth, family) in itertools.product(SEEDS, enumerate([*scenarios.FAMILIES,
                                                                       *policies.FAMILIES])):
            release = RELEASES[(3 * seed + nth) % len(RELEASES)]
            with self.subTest(f"{family}-{seed}", release=release), tempfile.TemporaryDirectory() as folder:
                self.check(Path(folder), files_of(family, seed, release), release)


if __name__ == "__main__":
    unittest.main()
