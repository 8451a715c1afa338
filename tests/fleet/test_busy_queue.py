"""Rollouts while jobs come and go."""

from harness import EVERYTHING, FleetTest, main, slurm_conf, usually_on, wait_until
from harness.gate import Gate

# Keeps some jobs waiting, each of which calls srun, and notes every submission that is refused.
STREAM = """#!/bin/sh
until [ -e /tmp/enough ]; do
  if [ "$(squeue -h -t PENDING | wc -l)" -lt 4 ]; then
    sbatch --parsable -D /tmp -o /shared/%j.out --wrap 'srun sleep 1 && srun true' \\
      >>/tmp/submitted 2>>/tmp/refused
  fi
  sleep 0.3
done
touch /tmp/stopped
"""
# Calls both daemons without a pause, as a job that runs many short steps does.
STEPS = """#!/bin/sh
until [ -e /shared/enough ]; do squeue >/dev/null || exit; done &
until [ -e /shared/enough ]; do srun true || exit; echo step; done
wait $!
"""
# Every step of the rollout passes, but for the start of this slurmd on the new files.
FUSSY = "[Service]\nExecStartPre=sh -c '! grep -qF 1-3 /etc/slurm/slurm.conf'\n"


class BusyQueueTest(FleetTest):
    def start_with_prolog(self, script, **settings):
        fleet = self.boot("ctl,n[1-2]")
        fleet.write(fleet.hosts, "/opt/prolog", f"#!/bin/sh\n{script}\n", "755")
        self.conf = slurm_conf("ctl", "n[1-2]", Prolog="/opt/prolog", **settings)
        fleet.start(self.conf, "n[1-2]")
        return fleet

    def test_rollouts_in_a_row_under_a_steady_stream_of_jobs(self):
        fleet = self.start_with_prolog("sleep 3", PrologFlags="Alloc", MinJobAge="3600")
        fleet.write("ctl", "/tmp/stream", STREAM, "755")
        fleet.on("ctl", "systemd-run -q /tmp/stream")
        for number in range(20 if EVERYTHING else 2):
            wait_until(lambda: "Prolog" in fleet.slurm("squeue -h -o %r"), "a prolog runs")
            self.apply(self.conf + f"MaxArraySize={500 + number}\n")
        fleet.on("ctl", "touch /tmp/enough")
        wait_until(lambda: fleet.succeeds("ctl", "test -e /tmp/stopped"), "the stream has ended")
        wait_until(lambda: not fleet.slurm("squeue -h"), "every job has ended")

        self.assertEqual(fleet.read("ctl", "/tmp/refused"), "")
        submitted = [int(job) for job in fleet.read("ctl", "/tmp/submitted").split()]
        self.assertGreater(len(submitted), 4)
        ends = {number: (job.state, job.restarts) for number, job in fleet.jobs().items()
                if number in submitted}
        self.assertEqual(ends, dict.fromkeys(submitted, ("COMPLETED", 0)), fleet.slurm("tail /shared/*.out"))

    def test_a_call_that_meets_a_stopping_daemon_waits_for_the_next(self):
        fleet = self.cluster(slurm_conf("ctl", "n1", MinJobAge="3600", MessageTimeout="40"), "n1")
        fleet.write("ctl", "/shared/steps", STEPS, "755")
        job = int(fleet.slurm("sbatch --parsable -D /tmp -o /shared/steps.out /shared/steps"))
        wait_until(lambda: fleet.succeeds("ctl", "grep -q step /shared/steps.out"), "the steps run")
        self.apply(self.conf + "MaxArraySize=500\n")
        fleet.on("ctl", "touch /shared/enough")
        wait_until(lambda: not fleet.slurm("squeue -h"), "the job has ended")
        self.assertEqual(fleet.jobs()[job].state, "COMPLETED", fleet.slurm("tail /shared/steps.out"))
        self.assertEqual([fleet.on(host, "nft list tables") for host in ("ctl", "n1")], ["", ""])

    @usually_on("22.05")
    def test_a_prolog_that_the_controller_knows_nothing_of_is_awaited_too(self):
        fleet = self.start_with_prolog("touch /tmp/began; until [ -e /tmp/go ]; do sleep 0.1; done")
        job = fleet.submit("-w n1", until=None)
        wait_until(lambda: fleet.succeeds("n1", "test -e /tmp/began"), "the prolog runs")
        pid = fleet.main_pid("n1", "slurmd")
        new = self.conf + "MaxArraySize=500\n"
        self.assert_says(self.apply(new, "--timeout", "5", "--no-proof"), "n1: .* during a script of slurmd")
        self.assertEqual(fleet.main_pid("n1", "slurmd"), pid)
        fleet.on("n1", "touch /tmp/go")
        self.apply(new)
        self.assert_running([job])

    def test_no_job_starts_on_an_added_node_of_a_run_that_fails(self):
        fleet = self.boot("ctl,n[1-3]")
        fleet.start(slurm_conf("ctl", "n[1-2]"), "n[1-2]")
        fleet.slurm("scontrol create reservation reservation=own users=root start=now duration=60 nodes=n2")
        running = fleet.submit("--exclusive -w n1")
        waiting = fleet.submit("--exclusive", until="PENDING")
        fleet.override_unit("n1", "slurmd", FUSSY)
        gate = Gate(fleet, "n3", "start slurmd")
        run = fleet.start_confc("apply", fleet.save("slurm.conf", slurm_conf("ctl", "n[1-3]")), "--yes")
        gate.await_arrival()
        reserved = fleet.submit("--reservation own", until="PENDING")
        wait_until(lambda: "SlurmdStartTime=None" not in fleet.slurm("scontrol show node n3"), "n3 registers")
        # The scheduler has had its turn once it has given both jobs a reason.
        wait_until(lambda: "None" not in fleet.slurm("squeue -h -t PENDING -o %r"), "the scheduler has run")
        self.assertEqual([fleet.jobs()[job].state for job in (waiting, reserved)], ["PENDING"] * 2)
        fleet.slurm("scontrol update NodeName=n2 State=DRAIN Reason='Low disk space'")
        gate.open()

        self.assertEqual(run.wait(), 1, run.output())
        self.assert_says(run.output(), "Rolled back")
        self.assert_running([running])
        self.assertEqual(fleet.jobs()[waiting].state, "PENDING")
        self.assertEqual(fleet.slurm("sinfo -hR -o '%N %E'"), "n2 Low disk space\n")
        self.assertNotIn("confc", fleet.slurm("scontrol show reservations"))

    @usually_on("24.11")
    def test_a_scrontab_job_that_ends_is_not_lost(self):
        fleet = self.cluster(slurm_conf("ctl", "n1", ScronParameters="enable"), "n1")
        if not fleet.succeeds("ctl", "command -v scrontab"):
            self.skipTest("this package of Slurm has no scrontab")
        fleet.write("n1", "/tmp/cron", "#!/bin/sh\nuntil [ -e /tmp/go ]; do sleep 0.1; done\n", "755")
        fleet.write("ctl", "/tmp/tab", "#SCRON -o /dev/null\n#SCRON -D /tmp\n* * * * * /tmp/cron\n")
        fleet.slurm("scrontab /tmp/tab")
        wait_until(lambda: fleet.slurm("squeue -h -o %T") == "RUNNING\n", "the job runs")
        gate = Gate(fleet, "n1", "start slurmd")
        run = fleet.start_confc("apply", fleet.save("slurm.conf", self.conf + "MaxArraySize=500\n"), "--yes")
        gate.await_arrival()
        fleet.on("n1", "touch /tmp/go")
        wait_until(lambda: fleet.slurm("squeue -h -o %T") == "PENDING\n", "the job waits for its next turn")
        gate.open()
        self.assertEqual(run.wait(), 0, run.output())


if __name__ == "__main__":
    main()
