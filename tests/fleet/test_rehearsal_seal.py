"""Nothing that a rehearsal's slurmctld does, or a site's scripts within it, reaches the fleet."""

import signal

from harness import main, slurm_conf, usually_on, wait_until
from test_rehearsal import RehearsalCase, job_submit

HOOKS = ["MailProg", "PrologSlurmctld", "EpilogSlurmctld", "SuspendProgram", "ResumeProgram", "ResvProlog",
         "SlurmctldPrimaryOnProg", "JobCompLoc"]
LEFTOVERS = "pgrep -f 'confc-[r]ehearsal|slurmctld -D -[v]' || :; grep -ls '^confc ' /proc/[0-9]*/mounts || :"


def reporting(command):
    """A submit script that rejects each job with what a command prints, so that the plan shows it."""
    return job_submit(f'local said = io.popen([[{command}]]):read("*a"):gsub("%s+", " ")\n'
                      'slurm.log_user("%s", "<" .. said .. ">")\n'
                      'do return slurm.ERROR end')


class SealTest(RehearsalCase):
    def seen_from_within(self, conf, command):
        self.fleet.save("job_submit.lua", reporting(f"exec 2>&1; {command}"))
        message = self.refusals(self.plan(conf + "JobSubmitPlugins=lua\n"))["test-jobs"]
        return message[message.index("<") + 1:message.index(">")].split()

    def leftovers(self):
        return self.fleet.on("ctl", LEFTOVERS)

    def test_it_reaches_no_daemon_and_writes_no_file(self):
        # As root, slurmctld and its scripts are held by nothing but the seal.
        conf = slurm_conf("ctl", "n1", SlurmUser="root", SlurmctldLogFile="/var/log/slurm/ctld.log")
        fleet = self.boot("ctl,n1")
        fleet.override_unit("ctl", "slurmctld", "[Service]\nUser=root\nGroup=root\n")
        fleet.start(conf, "n1")
        daemon = fleet.main_pid("ctl", "slurmctld")
        connect = (f"for to in {fleet.address('n1')}/6818 n1/6818 127.0.0.1/22 ctl/22; do "
                   'bash -c ": </dev/tcp/$to" 2>/dev/null && echo open || echo shut; done')
        others = "systemctl show -p Id ssh 2>&1 | grep -c ^Id; pgrep -cx systemd"
        self.assertEqual(fleet.on("ctl", f"{connect}; {others}").split(), ["open"] * 4 + ["1", "1"])
        self.assertEqual(self.seen_from_within(conf, f"{connect}; {others}"), ["shut"] * 4 + ["0", "0"])

        folders = "/ /etc /etc/slurm /tmp /run /shared /dev/shm /var/lib/slurm/slurmctld /var/log/slurm"
        fleet.on("ctl", "touch /tmp/before; sleep .01")
        written = self.seen_from_within(conf, f"for in in {folders}; do echo x >$in/written && echo ok; done")
        self.assertEqual(written, ["ok"] * len(folders.split()))
        # Elsewhere below / lie the files of the machine that runs the test, which go on changing.
        newer = "-xdev -type f -newer /tmp/before"
        changed = f"find / -maxdepth 1 {newer}; find {folders.removeprefix('/ ')} {newer}"
        own = ("/var/lib/slurm/slurmctld/", "/var/log/slurm/ctld.log", "/run/log/", "/run/systemd/")
        self.assertEqual([path for path in fleet.on("ctl", changed).split()
                          if path.endswith("written") or not path.startswith(own)], [])
        self.assertEqual(fleet.on("ctl", "grep -c 'Running as primary' /var/log/slurm/ctld.log"), "1\n")
        self.assertEqual((fleet.jobs(), fleet.main_pid("ctl", "slurmctld")), ({}, daemon))
        self.assertEqual(self.leftovers(), "")

    @usually_on("24.11")
    def test_no_program_of_the_site_acts(self):
        settings = {key: f"/opt/hooks/{key}" for key in HOOKS}
        conf = slurm_conf("ctl", "n[1-2]", JobCompType="jobcomp/script", SuspendTime="3600", **settings)
        fleet = self.boot("ctl,n[1-2]")
        for name in HOOKS + ["trigger"]:
            fleet.write("ctl", f"/opt/hooks/{name}", f"#!/bin/sh\necho {name} >>/tmp/acted\n", "755")
        fleet.start(conf, "n[1-2]")
        job = fleet.submit("-w n2 --mail-type=ALL --no-requeue")
        fleet.slurm(f"setpriv --reuid slurm strigger --set --jobid={job} --fini --program=/opt/hooks/trigger")
        wait_until(lambda: fleet.succeeds("ctl", "grep -qa hooks /var/lib/slurm/slurmctld/trigger_state && "
                                          "grep -q MailProg /tmp/acted"),
                   "the trigger is saved and the mail sent")
        fleet.on("ctl", ": >/tmp/acted")

        # Without its node the job ends in the copy, which calls for its mail, trigger and scripts.
        new = slurm_conf("ctl", "n1", JobCompType="jobcomp/script", SuspendTime="1", **settings)
        look = "sleep 1.5; for hook in /opt/hooks/[A-Z]*; do $hook; done; wc -c </tmp/acted; " \
               "grep -as hooks /var/lib/slurm/slurmctld/trigger_state | wc -l"
        self.assertEqual(self.seen_from_within(new, look), ["0", "0"])
        self.assertEqual(fleet.read("ctl", "/tmp/acted"), "")

    @usually_on("22.05")
    def test_its_deadline_its_memory_and_a_kill(self):
        fleet = self.cluster(nodes="n1")
        job = fleet.submit()
        conf = self.conf + "JobSubmitPlugins=lua\n"
        limit = self.seen_from_within(self.conf, "ulimit -Hd; cat /proc/self/oom_score_adj")
        self.assertTrue(int(limit[0]) < 2 << 20 and limit[1] == "1000", limit)
        fleet.save("job_submit.lua", f'local big = string.rep("x", {int(limit[0]) * 1024})\n' + job_submit())
        self.assert_says(self.refusals(self.plan(conf))["rehearsal"], "not enough memory", r"may take \d+ MB")

        fleet.save("job_submit.lua", 'os.execute("sleep 600")\n' + job_submit())
        self.assert_says(self.refusals(self.plan(conf, "--timeout", "10"))["rehearsal"],
                         "did not answer in time")
        self.assertEqual(self.leftovers(), "")

        running = fleet.start_confc("plan", "slurm.conf")
        wait_until(lambda: fleet.succeeds("ctl", "pgrep -xf 'sleep 600'"), "the copy hangs")
        self.assertNotEqual(self.leftovers(), "")
        running.signal(signal.SIGKILL)
        wait_until(lambda: not self.leftovers(), "the rehearsal is gone, well before its deadline", 30)
        self.assertFalse(fleet.succeeds("ctl", "pgrep -xf 'sleep 600'"))
        self.assert_running([job])


if __name__ == "__main__":
    main()
