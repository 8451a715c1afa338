"""Runs the GPU example's prolog and epilog against stand-ins for nvidia-smi and scontrol."""
import subprocess
import tempfile
import unittest
from pathlib import Path

from common import REPOSITORY

SCRIPTS = REPOSITORY / "examples/gpu-cloud/scripts"


def run(script, nvidia_smi, gpus="0,1"):
    """Returns the exit status and the arguments that scontrol was given."""
    with tempfile.TemporaryDirectory() as folder:
        stubs = {"nvidia-smi": nvidia_smi, "scontrol": 'printf "%s\\n" "$@" >scontrol.log', "sleep": ":"}
        for name, body in stubs.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{body}\n")
            Path(folder, name).chmod(0o755)
        env = {"GPU_SCRIPTS_PATH": f"{folder}:/usr/bin:/bin", "SLURMD_NODENAME": "a3-1", "SLURM_JOB_ID": "7"}
        if gpus:
            env["SLURM_JOB_GPUS"] = gpus
        status = subprocess.run([SCRIPTS / script], env=env, cwd=folder, capture_output=True).returncode
        log = Path(folder, "scontrol.log")
        return status, log.read_text().splitlines() if log.exists() else []


def drained(reason):
    return 1, ["update", "NodeName=a3-1", "State=DRAIN", f"Reason={reason}"]


class PrologTest(unittest.TestCase):
    def test_healthy_gpus_pass(self):
        only_the_jobs = '[ "$1" = --id=0,1 ] && printf "0, 0\\n1, [N/A]\\n"'
        self.assertEqual(run("gpu-prolog.sh", only_the_jobs), (0, []))

    def test_a_job_without_gpus_is_not_checked(self):
        self.assertEqual(run("gpu-prolog.sh", "exit 9", gpus=""), (0, []))

    def test_each_fault_drains_the_node(self):
        for nvidia_smi, reason in {
            "exit 9": "nvidia-smi failed for GPUs 0,1",
            "true": "GPU 0 is missing",
            "echo '0, 0'": "GPU 1 is missing",
            "echo '0, 0'; echo '1, 12'": "GPU 1 has 12 uncorrected memory errors",
            "echo '0, [GPU requires reset]'": "GPU 0 reports [GPU requires reset]",
        }.items():
            self.assertEqual(run("gpu-prolog.sh", nvidia_smi), drained(f"gpu-prolog: {reason}"))


class EpilogTest(unittest.TestCase):
    def test_a_process_that_is_slow_to_end_is_waited_for(self):
        self.assertEqual(run("gpu-epilog.sh", "[ -e asked ] || echo 41; touch asked"), (0, []))

    def test_a_process_that_stays_drains_the_node(self):
        self.assertEqual(
            run("gpu-epilog.sh", "echo 41; echo 42"),
            drained("gpu-epilog: job 7 left processes 41,42 on GPUs 0,1"),
        )

    def test_a_failing_driver_drains_the_node(self):
        reason = "gpu-epilog: nvidia-smi failed for GPUs 0,1"
        self.assertEqual(run("gpu-epilog.sh", "exit 9"), drained(reason))


if __name__ == "__main__":
    unittest.main()
