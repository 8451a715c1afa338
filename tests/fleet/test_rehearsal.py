"""What the sealed slurmctld of a rehearsal shows, on each kind of cluster."""

import json
import unittest

from harness import FleetTest, main, slow, slurm_conf, usually_on, wait_until

A = "PartitionName=a Nodes=ALL Default=YES"
B = "PartitionName=b Nodes=ALL"
ACCOUNTING = {"AccountingStorageType": "accounting_storage/slurmdbd", "AccountingStorageHost": "ctl"}


def job_submit(body=""):
    return (f"function slurm_job_submit(job, partitions, uid)\n{body}\nreturn slurm.SUCCESS\nend\n"
            "function slurm_job_modify() return slurm.SUCCESS end\n")


class RehearsalCase(FleetTest):
    def plan(self, conf, *options):
        done = self.fleet.confc("plan", self.fleet.save("slurm.conf", conf), "--format", "json", *options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def refusals(self, plan):
        return {each["guard"]: each["message"] for each in plan["findings"] if each["level"] == "refusal"}

    def held(self, conf, *options):
        """The rehearsal of a plan that nothing refuses."""
        plan = self.plan(conf, *options)
        self.assertEqual((self.refusals(plan), plan["rehearsal"]["outcome"]), ({}, "held"), plan["rehearsal"])
        return plan["rehearsal"]


class RehearsalTest(RehearsalCase):
    def test_scripts_that_judge_jobs(self):
        conf = slurm_conf("ctl", "n1", A, B, JobSubmitPlugins="lua")
        fleet = self.boot("ctl,n1")
        fleet.write("ctl", "/etc/slurm/job_submit.lua", job_submit())
        fleet.start(conf, "n1")
        daemon = fleet.main_pid("ctl", "slurmctld")

        fleet.save("job_submit.lua", job_submit("if then"))
        self.assert_says(self.apply(conf, "--strategy", "auto", status=1),
                         r"job_submit.lua:2: unexpected symbol")
        fleet.save("job_submit.lua", job_submit('slurm.log_info("to " .. job.partition)'))
        self.assert_says(self.apply(conf, "--dry-run"), "New in its log: .*attempt to concatenate")
        fleet.save("job_submit.lua",
                   job_submit('if uid > 0 and not job.partition then slurm.log_user("which?") '
                              'return slurm.ERROR end'))
        self.assert_says(self.apply(conf, status=1), "test-jobs", "names no partition: which")
        self.assertEqual(fleet.main_pid("ctl", "slurmctld"), daemon)

        (fleet.work / "job_submit.lua").unlink()
        fleet.write("ctl", "/etc/slurm/job_submit.lua", "function (")
        self.assert_says(self.apply(conf + "KillWait=40\n", status=1), "nor on those that ctl has now")
        fleet.on("ctl", "systemctl stop slurmctld")
        fleet.save("job_submit.lua", job_submit())
        self.assert_says(self.apply(conf, "--allow-controller-down"), "On the old files it does not start")
        fleet.submit()

    @usually_on("24.11")
    def test_test_jobs(self):
        conf = slurm_conf("ctl", "n1", A, B)
        fleet = self.cluster(conf, "n1")
        fleet.save(".confc.yaml", "typical_jobs: jobs/typical.txt\n")
        fleet.save("jobs/long.sh", "#!/bin/sh\n#SBATCH --time=2:00:00\ntrue\n")
        fleet.save("jobs/typical.txt", "# ours\nsbatch -p a long.sh\nsrun -p b -n2 hostname\n--mem=9T\n")
        verdicts = [job["verdict"] for job in self.held(conf + "KillWait=40\n")["test_jobs"]]
        self.assertEqual(verdicts, ["accepted"] * 4 + ["never-accepted"])

        shorter = slurm_conf("ctl", "n1", A + " MaxTime=60", B, EnforcePartLimits="ALL")
        self.assert_says(self.refusals(self.plan(shorter))["test-jobs"],
                         r"typical.txt:2 .*time limit is invalid")
        lenient = self.held(slurm_conf("ctl", "n1", A + " MaxTime=60", B))["test_jobs"][2]
        self.assertEqual(lenient["verdict"], "stranded")
        for closed in [], [B + " State=INACTIVE"], [B + " RootOnly=YES"]:
            self.assertIn("shut-out", str(self.held(slurm_conf("ctl", "n1", A, *closed))["test_jobs"]))

        fleet.save("cli_filter.lua", "function slurm_cli_setup_defaults() return slurm.SUCCESS end\n")
        self.assertIn("cli_filter", self.refusals(self.plan(conf + "CliFilterPlugins=lua\n"))["test-jobs"])
        (fleet.work / "cli_filter.lua").unlink()
        fleet.slurm("for i in 1 2 3 4; do sbatch -H -o /dev/null --wrap true; done")
        self.assertIn("MaxJobCount", self.refusals(self.plan(conf + "MaxJobCount=3\n"))["test-jobs"])

    def test_it_outranks_the_rules(self):
        fleet = self.cluster(slurm_conf("ctl", "n[1-2]", A, B))
        plain, both = fleet.submit("-p a"), fleet.submit("-p a,b")
        new = slurm_conf("ctl", "n[1-2]", A)
        plan = self.plan(new)
        self.assertEqual([int(job["id"]) for job in plan["jobs_at_risk"]], [both] * (self.release < "25.11"))
        if self.release < "25.11":
            self.assertEqual(len(self.plan(new, "--no-rehearsal")["jobs_at_risk"]), 2)
            fleet.slurm(f"scancel {both}")
            wait_until(lambda: fleet.jobs()[both].state == "CANCELLED", "the job has ended")
        self.apply(new)
        self.assert_running([plain])

    @usually_on("24.11")
    def test_what_it_reports_by_name(self):
        conf = slurm_conf("ctl", "n[1-2]", A, B, Licenses="x:4")
        fleet = self.cluster(conf)
        reserve = "scontrol create user=root duration=60 flags=license_only"
        fleet.slurm(f"{reserve} reservation=kept start=now+1day licenses=x:1; "
                    f"{reserve} reservation=lost start=now+2day licenses=x:4")
        fleet.submit("-N2 --exclusive")
        waiting = fleet.submit("-p b --time=50", until="PENDING")
        new = slurm_conf("ctl", "", "NodeName=n[1-2] CPUs=2 RealMemory=1000", "NodeName=n3 State=FUTURE", A,
                         B + " MaxTime=30 AllowGroups=users,nobody-has-it", Licenses="x:2")
        plan = self.plan(new)
        rehearsal = plan["rehearsal"]
        self.assertEqual([each["name"] for each in rehearsal["reservations_lost"]], ["lost"])
        self.assertIn("reservations", self.refusals(plan))
        self.assertEqual(rehearsal["jobs_stranded"],
                         [{"id": str(waiting), "fate": "it waits with the reason PartitionTimeLimit"}])
        self.assertIn("nobody-has-it", str(rehearsal["new_errors"]))
        moved = slurm_conf("ctl", "", "NodeName=n1 CPUs=2 RealMemory=1000",
                           "NodeName=n2 NodeAddr=nowhere CPUs=2 RealMemory=1000", A, B, Licenses="x:4")
        self.assertEqual([each["name"] for each in self.plan(moved)["rehearsal"]["nodes_lost"]], ["n2"])

    @usually_on("24.11")
    def test_the_copy_launches_no_job(self):
        conf = slurm_conf("ctl", "n1", A, PrologSlurmctld="/usr/local/sbin/slow")
        fleet = self.boot("ctl,n1")
        fleet.write("ctl", "/usr/local/sbin/slow", "#!/bin/sh\nsleep 600\n", "755")
        fleet.start(conf, "n1")
        job = fleet.submit("-t5", until="CONFIGURING")
        fleet.submit("-t5 --hold", until="PENDING")
        wait_until(lambda: self.held(conf + "KillWait=40\n")["jobs_kept"] == 2, "slurmctld has saved both")
        felt = self.held(conf.replace(A, A + " MaxTime=60"))  # waits for a pass of the scheduler
        self.assertEqual((felt["jobs_kept"], felt["new_errors"]), (2, []))
        self.assertEqual(fleet.jobs()[job].state, "CONFIGURING")

    @usually_on("22.05")
    def test_a_plan_says_when_it_rests_on_rules_alone(self):
        fleet = self.cluster(nodes="n1")
        conf = fleet.save("slurm.conf", self.conf + "KillWait=40\n")
        for option, why in (["--no-rehearsal"], "--no-rehearsal"), (["--no-health-check"],
                                                                    "--no-health-check"):
            self.assert_says(self.confc("plan", conf, *option), "rests on rules alone: " + why)
        self.assert_says(fleet.confc("plan", conf, "--user", "deploy").stdout,
                         "rules alone: confc is not root")
        self.assert_says(self.confc("plan", conf, "--user", "deploy", "--sudo"), "starts on the new files")
        fleet.write("ctl", "/usr/local/sbin/unshare", "#!/bin/sh\necho Operation not permitted; exit 1\n",
                    "755")
        self.assert_says(self.confc("plan", conf), "rules alone: the controller has no namespaces")
        fleet.on("ctl", "mv /usr/local/sbin/unshare /usr/local/sbin/mount")
        self.assert_says(self.confc("plan", conf, status=1),
                         "could not be made on ctl: .*not permitted")


class KindsOfClusterTest(RehearsalCase):
    def check_both_verdicts(self, conf):
        rehearsal = self.held(conf + "KillWait=40\n")
        self.assertEqual({job["verdict"] for job in rehearsal["test_jobs"]}, {"accepted"}, rehearsal)
        self.assertEqual(rehearsal["new_errors"], [])
        self.fleet.save("job_submit.lua", "function (")
        self.assertIn("job_submit.lua",
                      self.refusals(self.plan(conf + "JobSubmitPlugins=lua\n"))["rehearsal"])
        (self.fleet.work / "job_submit.lua").unlink()
        return rehearsal

    @usually_on("24.11")
    def test_slurmdbd(self):
        conf = slurm_conf("ctl", "n1", AccountingStorageEnforce="associations,limits,qos", **ACCOUNTING)
        fleet = self.boot("ctl,n1")
        fleet.install(conf, "ctl")
        fleet.start_accounting("ctl")
        fleet.slurm("sacctmgr -i add cluster lab; sacctmgr -i add account ours; "
                    "sacctmgr -i add user deploy account=ours")
        fleet.start(conf, "n1")
        self.check_both_verdicts(conf)

        fleet.slurm("systemctl restart slurmctld")
        fleet.await_nodes("n1", "idle")
        rehearsal = self.check_both_verdicts(conf)
        self.assertEqual((rehearsal["limits"], rehearsal["test_user"]), ([], "deploy"))
        fleet.slurm("sacctmgr -i add qos gold")
        self.assertIn("without accounts",
                      str(self.held(conf + "PartitionName=g Nodes=ALL QOS=gold\n")["limits"]))
        self.assertEqual(fleet.slurm("sacct -anX"), "", "no test job reaches the database")

    @usually_on("24.11")
    def test_auth_slurm_and_configless(self):
        if self.release < "23.11":
            raise unittest.SkipTest("Slurm has auth/slurm from 23.11")
        conf = slurm_conf("ctl", "n1", AuthType="auth/slurm", CredType="cred/slurm",
                          SlurmctldParameters="enable_configless")
        fleet = self.boot("ctl,n1")
        fleet.write("ctl,n1", "/etc/slurm/slurm.key", "k" * 64, "600")
        fleet.on_each("chown slurm /etc/slurm/slurm.key; systemctl stop munge; "
                      "install -d -o slurm /run/slurm")
        fleet.make_configless("n1")
        fleet.start(conf, "n1", files_on="ctl")
        self.check_both_verdicts(conf)
        self.assertTrue(fleet.succeeds("ctl", "squeue"), "the real controller keeps its socket")

    @usually_on("22.05")
    def test_a_backup_controller(self):
        conf = slurm_conf("ctl,spare", "n1", StateSaveLocation="/shared/state")
        fleet = self.boot("ctl,spare,n1")
        conf = conf.replace("Host=ctl", f"Host=ctl({fleet.address('ctl')})")
        fleet.on("ctl", "install -d -m 700 -o slurm /shared/state")
        fleet.start(conf, "n1")
        self.check_both_verdicts(conf)
        fleet.on("spare", "scontrol takeover")
        wait_until(lambda: fleet.main_pid("ctl", "slurmctld") == 0, "ctl has ended")
        wait_until(lambda: fleet.succeeds("spare", "timeout 2 squeue"), "spare is in charge")
        self.assertEqual(self.held(conf + "KillWait=40\n")["host"], "spare")

    @slow
    def test_a_file_system_that_takes_no_overlay(self):
        fleet = self.cluster(nodes="n1")
        # The kernel stacks two overlays at most, and the host's root is the first.
        fleet.on("ctl",
                 "mkdir /opt/low /tmp/up /tmp/scratch; cp -a /etc/slurm/. /opt/low; mount -t overlay test "
                 "-o lowerdir=/opt/low,upperdir=/tmp/up,workdir=/tmp/scratch /etc/slurm")
        self.check_both_verdicts(self.conf)
        self.assertEqual(fleet.on("ctl", "ls -A /tmp/up"), "")


if __name__ == "__main__":
    main()
