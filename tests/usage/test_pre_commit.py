"""Runs the hooks with the real pre-commit, by URL and revision, in a repository of several clusters."""
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "fleet"))
from harness import slow, wait_until  # noqa: E402

BASE = "ClusterName=demo\nSlurmctldHost=ctl1\nNodeName=n[1-2] CPUs=4 RealMemory=8000\n"

# A project that stands in for confc's own, so that a build takes no time. Files in $CONTROL steer it.
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(confc LANGUAGES NONE)
if(EXISTS "$ENV{CONTROL}/lacks-a-package")
  find_package(Absent REQUIRED)
endif()
add_custom_target(confc COMMAND sh "${PROJECT_SOURCE_DIR}/link")
"""
LINK = """printf '#!/bin/sh\\nexit 9\\n' >confc && chmod +x confc
echo >>"$CONTROL/builds"
while [ -e "$CONTROL/hold" ]; do sleep 0.05; done
[ ! -e "$CONTROL/broken" ] || { echo "undefined reference"; exit 1; }
printf '#!/bin/sh\\necho "pinned $*"\\n' >confc
"""


class HookTest(unittest.TestCase):
    def setUp(self):
        self.scratch = scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        self.env["PRE_COMMIT_HOME"] = str(scratch / "cache")
        self.hooks, self.site = scratch / "confc", scratch / "site"
        self.revision = "v1"
        shutil.copytree(ROOT / "tools", self.hooks / "tools")
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", self.hooks)
        (self.hooks / "CMakeLists.txt").write_text(PROJECT)
        (self.hooks / "link").write_text(LINK)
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

    def pin(self, hook):
        self.write(".pre-commit-config.yaml",
                   f"repos:\n- repo: {self.hooks.as_uri()}\n  rev: {self.revision}\n  hooks:\n  - {hook}\n")
        self.commit(self.site)

    def use(self, hook):
        self.pin(hook)
        done = self.run_hooks("--all-files")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def run_hooks(self, *words):
        self.git(self.site, "add", ".")
        return subprocess.run(["pre-commit", "run", *words], cwd=self.site, env=self.env, text=True,
                              capture_output=True, start_new_session=True)


class InstalledConfcTest(HookTest):
    def test_a_wrong_path_is_named(self):
        self.pin("id: confc-lint")
        self.env["CONFC"] = "/no/confc"
        self.assertIn("CONFC is '/no/confc', which is no program", self.run_hooks("--all-files").stdout)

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

    def test_both_hooks_refuse_the_databases_password(self):
        text = "DbdHost=db\nStorageType=accounting_storage/mysql\n# StoragePass=example\nStoragePass=%s\n"
        for hook in "confc-lint", "confc-compile":
            self.write("west/slurmdbd.conf", text % "(on-host)")
            self.use("id: " + hook)
            for name in "west/slurmdbd.conf", "west/slurmdbd.conf.orig":
                self.write(name, text % '"hunter 2"')
            done = self.run_hooks()
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stdout, r"slurmdbd.conf:4: this would commit.*\n.*slurmdbd.conf.orig:4: ")
            self.assertNotIn("hunter", done.stdout)
            (self.site / "west/slurmdbd.conf.orig").unlink()

    def test_lint_checks_templates(self):
        self.use("id: confc-lint")
        self.write("role/templates/slurmdbd.conf.j2", "{{ more }}\nStoragePass={{ vault_password }}\n")
        self.write("role/templates/slurm.conf.j2", "{{ more }}\nKillWait={{ wait }}\n")
        self.write("web/templates/nginx.conf.j2", "listen {{ port }};\n")
        self.write("chart/templates/service.yaml", "kind: Service\n")
        done = self.run_hooks()
        self.assertEqual(done.returncode, 0, done.stdout)
        self.write("role/templates/slurm.conf.j2", "{{ more }}\nKilWait={{ wait }}\n")
        self.write("chart/templates/conf.yaml", "data:\n  gres.conf: |\n    AutoDtect={{ .Values.a }}\n")
        self.assertRegex(self.run_hooks().stdout, r"(?s)conf.yaml:3:5: error.*slurm.conf.j2:2:1: error")

    def test_lint_checks_the_cluster_of_changed_accounts(self):
        self.use("id: confc-lint")
        self.write("west/accounts.cfg", "Cluster - 'demo'\nParent - 'root'\nAccount - 'a':MaxJobz=4\n")
        self.assertRegex(self.run_hooks().stdout, r"west/accounts.cfg:3:\d+: error")

    def test_place_fails_when_a_job_no_longer_fits(self):
        self.write("jobs.txt", "-N2\n")
        self.use("{id: confc-place, args: [west, --jobs, jobs.txt, --against, east]}")
        self.write("west/partitions.conf", "PartitionName=batch Nodes=n1 Default=YES\n")
        self.assertEqual(self.run_hooks().returncode, 1)


class OwnBuildTest(HookTest):
    def setUp(self):
        super().setUp()
        del self.env["CONFC"]
        self.env["CONTROL"] = str(self.scratch)
        self.pin("id: confc-lint")

    def program(self, name, script):
        path = self.scratch / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}:{os.environ['PATH']}"

    def lint(self):
        return self.run_hooks("--all-files", "--verbose").stdout

    def start_hook(self):
        """Without a terminal, so that its notes come on its output."""
        return self.enterContext(subprocess.Popen(
            [self.hooks / "tools/confc-hook", "lint"], env=self.env, text=True, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, start_new_session=True))

    def start_held_build(self):
        (self.scratch / "hold").touch()
        hook = self.start_hook()
        wait_until((self.scratch / "builds").exists, "the build is under way")
        return hook

    def builds(self):
        return (self.scratch / "builds").read_text().count("\n")

    def test_it_builds_once_and_passes_over_a_confc_on_the_path(self):
        self.program("confc", "echo other")
        self.assertRegex(self.lint(), "building confc.*\npinned lint --skip-other-files .*east/slurm.conf")
        self.assertRegex(self.lint(), r"s\n\npinned lint")
        self.assertEqual(self.builds(), 1)

    def test_a_missing_package_is_named_with_the_ways_out(self):
        (self.scratch / "lacks-a-package").touch()
        self.program("dpkg-query", 'case $3 in antlr4 | libtbb-dev) exit 1 ;; esac; printf installed')
        self.program("confc", "echo confc 0.0.1")
        output = self.lint()
        for text in ("exit code: 2", "Absent", "apt-get install antlr4 libtbb-dev\n", "environment.yml",
                     "(confc 0.0.1) in place of the pinned revision"):
            self.assertIn(text, output)
        (self.scratch / "lacks-a-package").unlink()
        self.assertIn("pinned lint", self.lint())

    def test_what_a_failed_build_leaves_is_never_run(self):
        (self.scratch / "broken").touch()
        self.assertRegex(self.lint(), "(?s)exit code: 2.*undefined reference.*the build failed")
        (self.scratch / "broken").unlink()
        self.assertIn("pinned lint", self.lint())

    def test_an_interrupted_build_is_taken_up_again(self):
        hook = self.start_held_build()
        os.killpg(hook.pid, signal.SIGTERM)
        hook.wait()
        (self.scratch / "hold").unlink()
        self.assertRegex(self.start_hook().communicate()[0], "building confc.*\npinned lint\n$")

    def test_two_hooks_at_once_share_one_build(self):
        first, second = self.start_held_build(), self.start_hook()
        note = second.stdout.readline()
        (self.scratch / "hold").unlink()
        self.assertIn("waiting for another hook", note)
        self.assertEqual(second.stdout.read(), "pinned lint\n")
        self.assertIn("pinned lint", first.stdout.read())
        self.assertEqual(self.builds(), 1)


class RealBuildTest(HookTest):
    @slow
    def test_the_last_commit_builds_itself_and_lints(self):
        del self.env["CONFC"]
        self.hooks = ROOT
        self.revision = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
        self.use("id: confc-lint")
        self.write("west/partitions.conf", "PartitionName=batch Nodes=n[1-3] Default=YES\n")
        output = self.run_hooks().stdout
        self.assertIn("[undefined-node]", output)
        self.assertNotIn("building", output)


if __name__ == "__main__":
    unittest.main()
