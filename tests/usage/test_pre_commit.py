"""Runs the hooks with the real pre-commit, by URL and revision, in a repository of several clusters."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BASE = "ClusterName=demo\nSlurmctldHost=ctl1\nNodeName=n[1-2] CPUs=4 RealMemory=8000\n"


class PreCommitTest(unittest.TestCase):
    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        self.env["PRE_COMMIT_HOME"] = str(scratch / "cache")
        self.hooks, self.site = scratch / "confc", scratch / "site"
        shutil.copytree(ROOT / "tools", self.hooks / "tools")
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", self.hooks)
        self.commit(self.hooks)
        self.git(self.hooks, "tag", "v1")
        for name in "east", "west":
            self.write(f"{name}/slurm.conf", BASE + "Include partitions.conf\n")
            self.write(f"{name}/partitions.conf", "PartitionName=batch Nodes=n[1-2] Default=YES\n")
        self.write("web/nginx.conf", "worker_processes 4;\n")

    def git(self, folder, *words):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words],
                       cwd=folder, env=self.env, check=True, capture_output=True)

    def commit(self, folder):
        for words in ["init"], ["add", "."], ["commit", "-m", "Start"]:
            self.git(folder, *words)

    def write(self, name, text):
        (self.site / name).parent.mkdir(parents=True, exist_ok=True)
        (self.site / name).write_text(text)

    def use(self, hook):
        self.write(".pre-commit-config.yaml",
                   f"repos:\n- repo: {self.hooks.as_uri()}\n  rev: v1\n  hooks:\n  - {hook}\n")
        self.commit(self.site)
        self.assertEqual(self.run_hooks("--all-files").returncode, 0)

    def run_hooks(self, *words):
        self.git(self.site, "add", ".")
        return subprocess.run(["pre-commit", "run", *words], cwd=self.site, env=self.env, text=True,
                              capture_output=True)

    def test_lint_checks_the_cluster_of_a_changed_fragment(self):
        self.use("id: confc-lint")
        self.write("west/partitions.conf", "PartitionName=batch Nodes=n[1-3] Default=YES\n")
        done = self.run_hooks()
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"west/partitions.conf:1:\d+: error: .*n3")
        self.assertNotIn("east", done.stdout)

    def test_compile_fails_on_stale_files(self):
        spec = (ROOT / "examples/two-queues/cluster.yaml").read_text()
        self.write("north/cluster.yaml", spec)
        subprocess.run([self.env["CONFC"], "compile", "north/cluster.yaml", "-o", "north/output"],
                       cwd=self.site, check=True, capture_output=True)
        self.use("id: confc-compile")
        self.write("north/cluster.yaml", spec.replace("cpu[01-16]", "cpu[01-17]"))
        done = self.run_hooks()
        self.assertEqual(done.returncode, 1)
        self.assertIn("north/output/slurm.conf", done.stdout)

    def test_place_fails_when_a_job_no_longer_fits(self):
        self.write("jobs.txt", "-N2\n")
        self.use("{id: confc-place, args: [west, --jobs, jobs.txt, --against, east]}")
        self.write("west/partitions.conf", "PartitionName=batch Nodes=n1 Default=YES\n")
        self.assertEqual(self.run_hooks().returncode, 1)


if __name__ == "__main__":
    unittest.main()
