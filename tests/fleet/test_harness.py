"""The fleets themselves: other tests prove nothing unless these hold."""

import glob
import os
import signal
import subprocess
import sys
from pathlib import Path

from harness import FleetTest, expand, main, slurm_conf, usually_on, wait_until
from harness.trees import TREE


class HarnessTest(FleetTest):
    def test_a_lost_job_is_noticed(self):
        fleet = self.cluster(nodes="n1")
        job = fleet.submit()
        self.assert_running([job])
        self.assertEqual([verb for _, verb in fleet.unit_events("n1", "slurmd")][-1], "Started")
        fleet.slurm(f"scancel {job}")
        wait_until(lambda: not fleet.job_has_process(job), "the job's process is gone")
        self.assertRaises(AssertionError, self.assert_running, [job])

    @usually_on("22.05")
    def test_hosts_are_apart_and_no_route_leads_out(self):
        fleet = self.stubs("a[08-09],b")
        self.assertEqual(expand("a[08-09],b"), ["a08", "a09", "b"])
        fleet.write("b", "/etc/only-on-b", "")
        self.assertEqual(fleet.admin("ssh deploy@b sudo ls /etc/only-on-b"), "/etc/only-on-b\n")
        self.assertFalse(fleet.succeeds("a08", "ls /etc/only-on-b") or os.path.exists("/etc/only-on-b"))
        self.assertEqual(fleet.admin("ip route").split()[:3], ["10.77.0.0/16", "dev", "adm"])
        self.assertEqual(len(fleet.admin("ip route").splitlines()), 1)

    def test_the_database_keeps_associations(self):
        fleet = self.boot("db")
        fleet.install(slurm_conf("db", "db", AccountingStorageType="accounting_storage/slurmdbd"))
        fleet.start_accounting("db")
        fleet.slurm("sacctmgr -i add cluster lab; sacctmgr -i add account physics; "
                    "sacctmgr -i add user deploy account=physics")
        self.assertIn("physics|deploy\n", fleet.slurm("sacctmgr -nP show association format=account,user"))

    def kill_owner_of(self, fleet):
        script = f"import harness, time; print(harness.{fleet}.state, flush=True); time.sleep(600)"
        with subprocess.Popen([sys.executable, "-Bc", script], cwd=Path(__file__).parent, text=True,
                              stdout=subprocess.PIPE) as owner:
            state = Path(owner.stdout.readline().strip())
            self.assertTrue((state / "work").is_dir())
            owner.send_signal(signal.SIGKILL)
        wait_until(lambda: not state.exists(), "the fleet's folder is gone")
        wait_until(lambda: subprocess.run(["pgrep", "-f", state.name], capture_output=True).returncode == 1,
                   "the fleet's processes are gone")
        self.assertEqual(glob.glob(f"/sys/fs/cgroup/**/{state.name}", recursive=True), [])

    @usually_on("22.05")
    def test_a_fleet_ends_with_its_owner(self):
        self.kill_owner_of("LoopbackFleet('a')")
        self.boot("other")
        self.kill_owner_of(f"SlurmFleet('a', {TREE!r})")


if __name__ == "__main__":
    main()
