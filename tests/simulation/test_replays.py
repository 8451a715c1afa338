"""Holds simulations against real daemons. Each folder of replays/ has several runs of one workload.

The error is that in each user's mean wait, weighted by their jobs, as a share of the real mean wait.
"""

import csv
import json
import os
import subprocess
import unittest
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import mean

HERE = Path(__file__).resolve().parent
CONFC = os.environ.get("CONFC", str(HERE.parents[1] / "build" / "confc"))
MOST_ERROR = 0.2


def real_waits(run):
    waits = Counter()
    with run.open() as file:
        for row in csv.DictReader(file, delimiter="|"):
            waits[row["User"]] += int(row["Start"]) - int(row["Submit"])
    return waits


def simulated_waits(run):
    command = [CONFC, "simulate", run.parent, "--jobs", run, "--slurm-version", "24.11", "--format", "json"]
    waits = Counter()
    for job in json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["jobs"]:
        waits[job["user"]] += job["wait"]
    return waits


def error(truth, guess):
    return sum(abs(guess[user] - truth[user]) for user in truth) / truth.total()


class ReplayTest(unittest.TestCase):
    def test_users_wait_about_as_long_as_they_did(self):
        folders = sorted((HERE / "replays").iterdir())
        self.assertGreaterEqual(len(folders), 3)
        for folder in folders:
            runs = sorted(folder.glob("run*.sacct"))
            ours = mean(error(real_waits(run), simulated_waits(run)) for run in runs)
            theirs = ", ".join(f"{error(*pair):.1%}" for pair in combinations(map(real_waits, runs), 2))
            print(f"{folder.name}: {ours:.1%}; the real runs differ by {theirs}")
            with self.subTest(folder.name):
                self.assertLessEqual(ours, MOST_ERROR)


if __name__ == "__main__":
    unittest.main()
