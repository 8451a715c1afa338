"""Runs confc on the mistakes in field/, as those who reported them would have."""
import os
import re
import subprocess
import unittest
from pathlib import Path

FIELD = Path(__file__).resolve().parent / "field"
CLEAN = "^No problems found"
JOBS = "place slurm.conf --why --jobs"
NO_TOPOLOGY = "REJECTED .*Requested topology configuration is not available"
EXPORTS = ["clean.txt", "comma.csv", "constraint.txt", "semicolon.csv", "submit-line.txt", "tab.tsv",
           "title.txt"]

# By folder: the command, its exit status, and what it must say. The release is 24.11 unless it names one.
CASES = {
    "acct-gather-without-plugin": [("lint slurm.conf", 1, "acct_gather.conf:1:1: error.*does not load")],
    "block-topology-and-segment": [
        (f"{JOBS} segment4.txt", 0, re.escape("r0n[0-3],r1n[0-3],r2n[0-3]")),
        (f"{JOBS} segment6.txt", 1, NO_TOPOLOGY),
        (f"{JOBS} plain.txt", 0, r"r2n\[0-2].*r1n\[0-2].*r0n\[0-2].*PENDING.*\(Resources\)")],
    "configless-plugstack-include": [("lint slurm.conf", 0, r"plugstack.conf:1:.*\[include-not-served]")],
    "db-password-in-slurm-conf": [("lint slurm.conf", 0, "warning: .*probably the database's password")],
    "empty-value-swallows-next-key": [
        ("lint slurm.conf --slurm-version 25.11", 1, "`Topology=` is empty, so it takes the next word"),
        ("lint features/slurm.conf", 0, "`Features=` is empty, so it takes the next word")],
    "gpus-not-accounted": [("lint slurm.conf", 0, "note: .*lacks `gres/gpu`")],
    "include-with-equals": [("lint slurm.conf --slurm-version 22.05", 1, "Write `Include site.conf`")],
    "install-prefix-includes": [
        ("lint slurm.conf --slurm-version 23.11", 0, "--config-dir /opt/slurm/etc"),
        ("lint slurm.conf --slurm-version 23.11 --config-dir /opt/slurm/etc", 0, CLEAN)],
    "invalid-node-called-stopped": [("lint slurm.conf", 1, "slurmd starts, but the node registers as")],
    "line-cut-short": [("lint slurm.conf --slurm-version 22.05", 1, "looks like `RealMemory` cut short")],
    "lines-glued": [("lint slurm.conf --slurm-version 22.05", 1, "break is missing before `PartitionName`")],
    "mem-not-scheduled": [(f"{JOBS} jobs.txt", 0, "80000 MB of requests share the 58000 MB of n1")],
    "one-cpu-becomes-two": [("place slurm.conf --why -- -n1 -c1 -t 5", 0, "gets 2, as whole cores")],
    "other-files-read-as-slurm-conf": [
        (f"lint {name}.conf", 0, CLEAN) for name in ("job_container", "mpi", "acct_gather", "plugstack")],
    "port-range-covers-dbd": [("lint slurm.conf", 0, "takes port 6819, on which slurmdbd listens")],
    "qos-not-enforced": [("lint slurm.conf --slurm-version 23.11", 0, "QOS `small` are not applied")],
    "refused-script-shown-running": [
        ("place slurm.conf dos.sbatch", 1, "REJECTED .*Windows line ends"),
        ("place slurm.conf tab.sbatch", 1, "REJECTED .*a blank before #!")],
    "sacct-as-people-save-it": [
        *((f"simulate slurm.conf --format csv --jobs {name}", 0,
           "".join(rf"^{job},[^\n]*,ann,{60 * job - 60},completed,,batch,.*" for job in (1, 2, 3)))
          for name in EXPORTS),
        ("simulate slurm.conf --format csv --jobs gres-amounts.txt", 0, ",60,rejected,.Invalid generic")],
    "shards-beyond-one-gpu": [
        (f"{JOBS} three.txt", 0, "from one GPU on one node; the most free in `main` is 40"),
        (f"{JOBS} big.txt", 0, r"\(Resources\)(.*\(Priority\)){3}.*MULTIPLE_SHARING_GRES_PJ")],
    "spank-option-rejected": [
        ("place slurm.conf job.sbatch", 0, "RUNNING"),
        ("place slurm.conf -- srun --container-image=ubuntu -N1 hostname", 0, "RUNNING")],
    "srun-cpus-per-task": [
        ("place slurm.conf cpt.sbatch --slurm-version 23.02", 0, "srun does not inherit --cpus-per-task"),
        ("place slurm.conf bind.sbatch --slurm-version 23.02", 1, "belongs on the srun line")],
    "topology-rejection-text": [(f"{JOBS} jobs.txt", 1, NO_TOPOLOGY)],
    "variable-in-sbatch-line": [("place slurm.conf var.sbatch", 0, r"takes \$SCRATCH literally")],
}


class FieldTest(unittest.TestCase):
    def test_each_case_has_its_right_answer(self):
        for folder in sorted(path for path in FIELD.iterdir() if path.is_dir()):
            for command, status, pattern in CASES[folder.name]:
                verb, *rest = command.split()
                release = [] if "--slurm-version" in rest else ["--slurm-version", "24.11"]
                with self.subTest(f"{folder.name}: {command}"):
                    done = subprocess.run([os.environ["CONFC"], verb, *release, *rest], cwd=folder, text=True,
                                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                    self.assertRegex(done.stdout, f"(?ms){pattern}")
                    self.assertEqual(done.returncode, status, done.stdout)


if __name__ == "__main__":
    unittest.main()
