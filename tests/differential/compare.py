#!/usr/bin/env python3
"""Make one mistake at a time in the examples, and compare `confc lint` with a real Slurm.
$CONFC_SLURM names the tree that has it; by default it is this machine's. Any disagreement fails.

Measures, each a share of the cases that it applies to:
  accepts    slurmctld started, and lint says that nothing stops it
  rejects    slurmctld did not start, and lint says so
  complains  slurmctld logged a new error, and lint has a new warning or error
  gres       lint says that slurmd is stopped exactly when a node with GRES was unusable
  model      `confc show` has the nodes and partitions that scontrol showed
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from mutations import Files, mutate, read_keys

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "fleet"))

from harness.oracle import ask_oracle  # noqa: E402
from harness.trees import required_release  # noqa: E402

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
NODE_FIELDS = ("cpus", "sockets", "cores_per_socket", "threads_per_core", "real_memory", "weight")
PARTITION_FIELDS = ("state", "total_cpus", "total_nodes")
# Complaints about the sandbox's users, names, programs and services, which no file can foretell.
ABOUT_THE_HOST = re.compile(
    r"MailProg|cgroup|resolve|getaddrinfo|mpi/|MPI:|connect|chdir|Slurmd?User"
    r"|slurmdbd|database|Could not find configured group",
    re.I,
)


@dataclass
class Answers:
    slurm: Json
    diagnostics: list[Json]
    shown: Json

    def complaints(self) -> set[str]:
        return {line for line in self.slurm["errors"] if not ABOUT_THE_HOST.search(line)}

    def warnings(self) -> set[str]:
        return {d["message"] for d in self.diagnostics if d["severity"] != "note"}

    def stopping(self, daemon: str) -> list[str]:
        return [f"{d['rule']}: {d['message']}" for d in self.diagnostics if daemon in d["stops"]]


def ask(args: argparse.Namespace, files: Files) -> Answers:
    def confc(command: str) -> Json:
        options = ["--slurm-version", args.release, "--format", "json"]
        done = subprocess.run([args.confc, command, folder, *options], capture_output=True, text=True)
        if done.returncode not in (0, 1, 2):
            raise RuntimeError(f"confc {command} ended with {done.returncode}: {done.stderr}\n{files}")
        return json.loads(done.stdout or "{}")

    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return Answers(ask_oracle(files, cache=args.cache), confc("lint")["diagnostics"], confc("show"))


def read_bases(only: str) -> dict[str, Files]:
    """Each example as written and as compiled, and the site beside this script."""
    folders = [HERE / "site", *sorted(path.parent for path in REPOSITORY.glob("examples/**/slurm.conf"))]
    names = {str(folder.relative_to(REPOSITORY)): folder for folder in folders}
    return {
        name: {path.name: path.read_text() for path in folder.glob("*.conf")}
        for name, folder in names.items()
        if only in name
    }


def model_differences(slurm: Json, shown: Json) -> list[str]:
    def table(cluster: Json) -> Json:
        rows = {f"{n['name']} {f}": n[f] for n in cluster.get("nodes", []) for f in NODE_FIELDS}
        for partition in cluster.get("partitions", []):
            rows |= {f"{partition['name']} {f}": partition[f] for f in PARTITION_FIELDS}
            rows[f"{partition['name']} default"] = partition["default"] in (True, "YES")
        return rows

    real, ours = table(slurm), table(shown)
    return [
        f"{k} is {real.get(k)}, not {ours.get(k)}" for k in sorted(real | ours) if real.get(k) != ours.get(k)
    ]


def judge(base: Answers, case: Answers) -> dict[str, list[str]]:
    """For each measure that applies, the evidence against confc."""
    verdict = case.slurm.get("verdict")
    if verdict == "rejected":
        if case.stopping("slurmctld"):
            return {"rejects": []}
        errors = case.slurm["errors"]
        return {} if any("Invalid user" in line for line in errors) else {"rejects": errors}
    if verdict != "accepted":
        return {}
    # What the oracle dropped to fit the sandbox was never judged by Slurm.
    dropped = [change for change in case.slurm["rewritten"] if change not in base.slurm["rewritten"]]
    if dropped and case.stopping("slurmctld"):
        return {}
    measures = {"accepts": case.stopping("slurmctld")}
    if measures["accepts"]:
        return measures
    if case.slurm["nodes"]:  # A changed address can leave scontrol without an answer.
        measures["model"] = model_differences(case.slurm, case.shown)
    if (complaints := case.complaints() - base.complaints()) and not dropped:
        measures["complains"] = [] if case.warnings() - base.warnings() else sorted(complaints)
    checks = case.slurm["gres_checks"]
    if checks and not any(check["gpus_guessed"] for check in checks):
        unusable = [f"{c['node']}: {c['reason'] or c['errors']}" for c in checks if not c["usable"]]
        blamed = [
            f"{d['rule']}: {d['message']}"
            for d in case.diagnostics
            if "slurmd" in d["stops"] and "gres" in d["file"] + d["rule"]
        ]
        measures["gres"] = [] if unusable and case.stopping("slurmd") else unusable or blamed
    return measures


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--confc", default=str(REPOSITORY / "build/confc"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=25, help="mutations to try")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="mutate only folders whose path holds this"
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep Slurm's answers here")
    args = parser.parse_args()
    args.release = required_release()
    bases = read_bases(args.only)
    keys, random = read_keys(REPOSITORY / "schemas/keys"), Random(args.seed)
    tally: Counter[tuple[str, bool]] = Counter()
    with ThreadPoolExecutor(2) as pool:
        clean = dict(zip(bases, pool.map(lambda files: ask(args, files), bases.values())))
        for name, answers in clean.items():
            if any((evidence := judge(answers, answers)).values()) or not evidence:
                print(f"{name} disagrees without any mutation: {answers.slurm.get('errors')} {evidence}")
                return 1
        # An example may be written for a later release.
        variants = {
            name: mutate(bases[name], keys, random)
            for name in bases
            if clean[name].slurm["verdict"] == "accepted"
        }
        cases = [(name, *next(variants[name])) for name in random.choices(list(variants), k=args.count)]
        for (name, change, _), answers in zip(cases, pool.map(lambda case: ask(args, case[2]), cases)):
            measures = judge(clean[name], answers)
            tally.update((measure, not evidence) for measure, evidence in measures.items())
            if measures:
                tally["cases", not any(measures.values())] += 1
            elif answers.slurm["verdict"] == "unanswered":
                print(f"{name}/{change}\n    left out: {answers.slurm['errors'][0]}", flush=True)
            for measure, lines in measures.items():
                if lines:
                    print(f"{name}/{change}\n    {measure}: {'; '.join(lines[:2])}", flush=True)

    totals = {measure: tally[measure, True] + tally[measure, False] for measure, _ in sorted(tally)}
    print(
        f"Slurm {args.release}, seed {args.seed}:",
        ", ".join(f"{m} {tally[m, True]}/{n}" for m, n in totals.items()),
    )
    judged = totals.get("cases", 0)
    return 0 if judged >= args.count / 2 and not tally["cases", False] else 1


if __name__ == "__main__":
    sys.exit(main())
