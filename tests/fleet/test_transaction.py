"""A rollout as a transaction on a busy cluster: the lock, the journal, saved plans and drift."""

import json
import signal

from harness import FleetTest, main, slurm_conf, usually_on
from harness.gate import Gate

NEW = slurm_conf("ctl", "n[1-2]", MaxJobCount="5000")


class TransactionTest(FleetTest):
    def setUp(self):
        self.job = self.cluster().submit("-w n1")

    def tearDown(self):
        self.assert_running([self.job])

    def pids(self):
        return self.fleet.on_each("pgrep -x 'slurmd|slurmctld' | head -1")

    def history(self):
        return json.loads(self.confc("history", "--controller", "ctl", "--format", "json"))["runs"]

    def test_a_safe_change_then_a_second_run_then_a_rollback(self):
        self.assert_says(self.apply(NEW), r"MaxJobCount", r"Done: run \d{14}", "confc rollback")
        self.assert_holds(NEW)
        self.assertRegex(self.fleet.slurm("scontrol show config"), r"MaxJobCount += 5000")
        pids = self.pids()
        self.assert_says(self.apply(NEW), "Nothing to do")
        self.assertEqual(self.pids(), pids)
        self.assert_says(self.confc("status", "slurm.conf"), r"current ctl,n\[1-2\]")

        self.confc("rollback", "--controller", "ctl", "--yes")
        self.assert_holds(self.conf)
        self.assertEqual([(run["command"], run["result"], run["who"]) for run in self.history()],
                         [("apply", "applied", "root@admin"), ("rollback", "applied", "root@admin")])
        self.assertEqual(set(self.fleet.on_each("ls -A /run /etc/slurm | grep -c 'confc' || :").values()),
                         {"0\n"})

    def test_auto_reconfigures_and_reconfigure_is_refused_where_it_will_not_do(self):
        conf = slurm_conf("ctl", "n[1-2]", "PartitionName=main Nodes=ALL Default=YES MaxTime=9-0")
        self.assert_says(self.apply(conf, "--dry-run"), "A reconfigure would do")
        stops = self.fleet.unit_events("ctl", "slurmctld")
        done = self.fleet.confc("apply", "slurm.conf", "--yes", "--strategy", "auto", "--format", "json")
        self.assertEqual(json.loads(done.stdout)["result"], "applied")
        self.assertEqual(self.fleet.unit_events("ctl", "slurmctld"), stops)
        self.assertIn("MaxTime=9-00:00:00", self.fleet.slurm("scontrol show partition"))
        refusal = self.apply(conf + "SlurmdPort=7000\n", "--strategy", "reconfigure", status=1)
        self.assert_says(refusal, "a reconfigure will not do.*SlurmdPort")
        self.assert_holds(conf)

    @usually_on("22.05")
    def test_drift_is_shown_makes_a_plan_stale_and_is_mended_on_that_host_alone(self):
        self.confc("plan", self.fleet.save("new.conf", NEW), "-o", "change.plan")
        self.assert_says(self.confc("apply", "change.plan", "--nodes", "n1", status=1), "with other --nodes")
        self.assert_holds(self.conf)
        self.fleet.write("n2", "/etc/slurm/slurm.conf", self.conf.replace("CPUs=2 ", ""))
        self.assert_says(self.confc("status", self.fleet.save("slurm.conf", self.conf), status=1),
                         "drifted n2", r"\+NodeName=n\[1-2\] RealMemory", "CPUs 2 → 1")
        self.assert_says(self.confc("apply", "change.plan", "--yes", status=1), "stale.*n2")

        before = self.pids()
        self.apply(self.conf)
        after = self.pids()
        self.assertEqual([host for host in before if before[host] != after[host]], ["n2"])
        self.fleet.await_nodes("n2", "idle")

        self.assert_says(self.confc("plan", "new.conf", "-o", "my change"), "confc apply 'my change'")
        self.confc("apply", "my change", "--yes")
        self.assert_holds(NEW)

    @usually_on("24.11")
    def test_a_second_rollout_is_locked_out_and_ctrl_c_rolls_the_first_back(self):
        gate = Gate(self.fleet, "n2", "start slurmd")
        first = self.fleet.start_confc("apply", self.fleet.save("new.conf", NEW), "--yes")
        gate.await_arrival()
        self.assert_says(self.apply(self.conf + "MaxArraySize=9\n", status=1),
                         r"locked by run \d+ by root@admin")
        first.signal(signal.SIGINT)
        gate.open()
        self.assertEqual(first.wait(), 1, first.output())
        self.assert_says(first.output(), "interrupted", "Rolled back")
        self.assert_holds(self.conf)
        self.assertEqual([run["result"] for run in self.history()], ["rolled-back"])

    @usually_on("22.05")
    def test_of_two_rollouts_at_once_no_mixture_is_left(self):
        confs = [NEW, self.conf + "MaxArraySize=9\n"]
        names = [self.fleet.save(f"{i}.conf", conf) for i, conf in enumerate(confs)]
        runs = [self.fleet.start_confc("apply", name, "--yes") for name in names]
        statuses = [run.wait() for run in runs]
        self.assertIn(sorted(statuses), ([0, 1], [0, 0], [1, 1]), [run.output() for run in runs])
        applied = [run["source"][-6:] for run in self.history() if run["result"] == "applied"]
        self.assertEqual(len(applied), statuses.count(0))
        self.assert_holds(confs[names.index(applied[-1])] if applied else self.conf)

    @usually_on("24.11")
    def test_a_changed_host_key_stops_it_and_a_sudoer_can_roll_out(self):
        self.assert_says(self.apply(NEW, "--user", "deploy", status=1), "--sudo", "Nothing was changed")
        self.apply(NEW, "--user", "deploy", "--sudo")
        self.assert_holds(NEW)
        self.assertEqual(self.fleet.on("n1", "stat -c '%U %a' /etc/slurm/slurm.conf"), "root 644\n")

        self.fleet.change_host_key("n2")
        self.fleet.on("n2", "systemctl restart ssh")  # a recent sshd reads its key only when it starts
        self.assertIn("HOST IDENTIFICATION HAS CHANGED", self.fleet.admin("ssh n2 true 2>&1", check=False))
        pids = self.pids()
        self.assert_says(self.apply(self.conf, status=1), "n2: .*key", "Nothing was changed")
        self.assert_holds(NEW)
        self.assertEqual(self.pids(), pids)


if __name__ == "__main__":
    main()
