"""Rollouts that go wrong while a job runs on each node."""

import json
import signal

from harness import FleetTest, main, slow, slurm_conf, usually_on, wait_until
from harness.gate import Gate

NEW = slurm_conf("ctl", "n[1-2]", MaxJobCount="5000")


class FailureTest(FleetTest):
    def setUp(self):
        fleet = self.cluster()
        self.jobs = [fleet.submit("-w n1"), fleet.submit("-w n2")]

    def tearDown(self):
        self.fleet.await_nodes("n[1-2]", "mixed")
        self.assert_running(self.jobs)

    def assert_undone(self):
        self.assert_holds(self.conf)
        self.assertEqual(set(self.fleet.on_each("ls -A /etc/slurm | grep -c 'bak\\|confc' || :").values()),
                         {"0\n"})

    def start_and_hold_after_the_stop(self):
        gate = Gate(self.fleet, "n2", "stop slurmd")
        run = self.fleet.start_confc("apply", self.fleet.save("slurm.conf", NEW), "--yes")
        gate.await_arrival()
        wait_until(lambda: not any(self.daemons()), "every daemon is stopped")
        return gate, run

    def daemons(self):
        units = {"ctl": "slurmctld", "n1": "slurmd", "n2": "slurmd"}
        return [self.fleet.main_pid(host, unit) for host, unit in units.items()]

    def test_too_much_memory_is_refused_and_when_forced_is_rolled_back(self):
        conf = self.conf.replace("RealMemory=1000", "RealMemory=90000000")
        self.assert_says(self.apply(conf, status=1), r"n\[1-2\]: RealMemory=90000000 is more than")
        self.assert_says(self.apply(conf, "--allow-missing-hardware", status=1), "Low RealMemory",
                         "Rolled back")
        self.assert_undone()
        self.assertEqual(self.fleet.settled_nodes(), {"n1": "mixed", "n2": "mixed"})

    def test_a_controller_that_dies_on_a_file_that_lint_passes(self):
        conf = self.conf + "JobSubmitPlugins=lua\nSlurmctldLogFile=/tmp/slurmctld.log\n"
        self.confc("lint", self.fleet.save("slurm.conf", conf), "--slurm-version", self.release)
        self.assert_says(self.apply(conf, "--no-rehearsal", "--allow-unmet-needs", status=1),
                         "ctl: slurmctld is not running: .*fatal: .*job_submit", "Rolled back")
        self.assert_undone()

    @usually_on("24.11")
    def test_a_slurmd_that_will_not_start(self):
        self.fleet.write("n2", "/etc/spank.conf", "required /missing.so\n")
        output = self.apply(self.conf + "PlugStackConfig=/etc/spank.conf\nSlurmdLogFile=/tmp/slurmd.log\n",
                            "--no-rehearsal", "--allow-unmet-needs", status=1)
        self.assert_says(output, "n2: slurmd is not running: .*(error|fatal): ", "Rolled back")
        self.assert_undone()

    @usually_on("22.05")
    def test_a_full_disk(self):
        self.fleet.on("n2",
                      "cp -a /etc/slurm /tmp/kept; mount -t tmpfs -o size=64k,mode=755 small /etc/slurm; "
                      "cp -a /tmp/kept/. /etc/slurm; cat /dev/zero >/etc/slurm/filler || :")
        pids = self.daemons()
        self.assert_says(self.apply(NEW, status=1), "n2: the disk .* has less than", "--allow-low-disk")
        self.assert_says(self.apply(NEW, "--allow-low-disk", status=1), "n2: .*(No space|full)",
                         "Nothing was changed")
        self.assert_undone()
        self.assertEqual(self.daemons(), pids)

    def test_kill_9_between_stop_and_start(self):
        gate, run = self.start_and_hold_after_the_stop()
        run.signal(signal.SIGKILL)
        run.wait()
        gate.open()
        wait_until(lambda: all(self.daemons()), "the hosts have started their daemons")
        self.assert_undone()
        self.assert_says(self.confc("history", "--controller", "ctl"), "running", r"In doubt: ctl,n\[1-2\]")
        self.confc("apply", "--resume", "--controller", "ctl", "--yes")
        self.assert_holds(NEW)

    @usually_on("22.05")
    def test_a_host_cut_off_between_stop_and_start(self):
        gate, run = self.start_and_hold_after_the_stop()
        self.fleet.cut("n1")
        gate.open()
        self.assertEqual(run.wait(), 3, run.output())
        self.assert_says(run.output(), "on the old files, but these hosts are in doubt: n1: out of reach",
                         "confc apply --resume --controller ctl")
        wait_until(lambda: all(self.daemons()), "n1 has started its slurmd")
        self.assert_undone()
        self.fleet.mend("n1")
        runs = json.loads(self.confc("history", "--controller", "ctl", "--format", "json"))["runs"]
        self.assertEqual([run["unsettled"] for run in runs], ["n1"])
        self.confc("apply", "--resume", "--controller", "ctl", "--yes")
        self.assert_holds(NEW)

    @slow
    def test_confc_loses_the_network(self):
        gate, run = self.start_and_hold_after_the_stop()
        self.fleet.cut_admin()
        gate.open()
        self.assertEqual(run.wait(), 3, run.output())
        wait_until(lambda: all(self.daemons()), "the hosts have started their daemons")
        self.assert_undone()
        self.fleet.mend_admin()
        self.confc("rollback", "--controller", "ctl", "--yes")
        self.assert_holds(self.conf)
        self.confc("status", self.fleet.save("old.conf", self.conf))

    @slow
    def test_a_slow_stop_does_not_set_off_the_watchdogs(self):
        gate, run = self.start_and_hold_after_the_stop()
        self.fleet.on("n2", "sleep 55")  # longer than a watchdog waits, and within the barrier's deadline
        self.assertEqual(self.daemons(), [0, 0, 0])
        gate.open()
        self.assertEqual(run.wait(), 0, run.output())
        self.assert_holds(NEW)


if __name__ == "__main__":
    main()
