"""What slurmctld does to the jobs and reservations that it loads under other files.

Each harmful case is refused first and then forced, so that Slurm confirms the refusal."""

import json
import re
import unittest

from harness import FleetTest, main, slow, slurm_conf, usually_on
from harness.base import wait_until

A = "PartitionName=a Nodes=ALL Default=YES"
B = "PartitionName=b Nodes=ALL"
AUTH_SLURM = {"AuthType": "auth/slurm", "CredType": "cred/slurm"}
RESERVE = "scontrol create user=root duration=60 start=now+1day"


class SavedStateTest(FleetTest):
    def plan(self, conf):
        done = self.fleet.confc("plan", self.fleet.save("slurm.conf", conf), "--format", "json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def ids(self, plan, field):
        return [int(job["id"]) for job in plan[field]]

    def needs(self, release):
        if self.release < release:
            raise unittest.SkipTest(f"Slurm does this from {release}")

    def reservations(self):
        return re.findall(r"ReservationName=(\S+)", self.fleet.slurm("scontrol show reservations"))

    @usually_on("24.11")
    def test_a_node_that_a_running_job_only_names_and_the_count_of_jobs(self):
        self.needs("24.05")
        fleet = self.cluster()
        names, excludes = fleet.submit("-N1 -w n1,n2"), fleet.submit("-x n2")
        self.assertEqual(fleet.jobs()[names].nodes, "n1")
        fleet.slurm("sbatch -H --array=1-5 -o /dev/null --wrap true")
        self.assert_says(self.apply(self.conf + "MaxJobCount=6\n", status=1), "queue holds MaxJobCount jobs")
        self.assert_says(self.apply(self.conf + "MaxJobCount=6\n", "--no-rehearsal", status=1), "has 7 jobs")

        smaller = slurm_conf("ctl", "n1", MaxJobCount="8")
        self.assertEqual(self.ids(self.plan(smaller), "jobs_at_risk"), [names])
        self.apply(smaller, "--allow-job-loss", "--allow-rejected-jobs", "--no-proof")
        self.assertIn("NODE_FAIL", fleet.slurm(f"scontrol show job {names}"))
        self.assertIn("JobState=RUNNING", fleet.slurm(f"scontrol show job {excludes}"))

    @usually_on("22.05")
    def test_licenses_and_a_lower_max_time(self):
        def conf(licenses, limit):
            return slurm_conf("ctl", "n1", f"{A} MaxTime={limit}", Licenses=licenses)

        fleet = self.cluster(conf("x:4,y:4", 120), "n1")
        fleet.slurm(f"{RESERVE} reservation=three licenses=x:3 flags=LICENSE_ONLY; "
                    f"{RESERVE} reservation=two licenses=y:2 flags=LICENSE_ONLY")
        holder = fleet.submit("-L x:4 -t 5")
        _, long, greedy = (fleet.submit(f"-H {each}", until=None) for each in ("", "-t 90", "-t 5 -L y:3"))
        new = conf("x:2,y:2", 60)
        self.assertEqual(sorted(self.ids(self.plan(new), "jobs_stranded")), [long, greedy])
        self.assert_says(self.apply(new, status=1), "reservation three would be deleted")

        self.apply(new, "--allow-reservation-loss")
        self.assertEqual(self.reservations(), ["two"])
        self.assert_running([holder])

    @slow
    def test_a_job_past_its_time_limit(self):
        fleet = self.cluster(slurm_conf("ctl", "n1", A + " OverTimeLimit=UNLIMITED"), "n1")
        late, early = fleet.submit("-t 1"), fleet.submit("-t 60")
        new = slurm_conf("ctl", "n1", A)
        self.assertEqual(self.ids(self.plan(new), "jobs_at_risk"), [late])
        wait_until(lambda: fleet.slurm(f"squeue -h -j {late} -o %L").strip() == "INVALID", "its time is up")
        self.assert_says(self.apply(new, status=1), f"would end job {late}")

        self.apply(new, "--allow-job-loss")
        wait_until(lambda: fleet.jobs()[late].state == "TIMEOUT", "Slurm ends it")
        self.assert_running([early])

    def test_a_partition_that_others_only_name(self):
        self.needs("25.11")
        fleet = self.cluster(slurm_conf("ctl", "n1", A, B), "n1")
        running, pending = fleet.submit("-p a,b"), fleet.submit("-H -p b,a", until=None)
        for name, allowed in ("only", "b"), ("first", "b,a"), ("last", "a,b"):
            fleet.slurm(f"{RESERVE} reservation={name} nodes=n1 flags=OVERLAP,IGNORE_JOBS "
                        f"allowedpartitions={allowed}")
        plan = self.plan(slurm_conf("ctl", "n1", A))
        self.assertEqual(plan["jobs_at_risk"] + plan["jobs_stranded"], [])
        doomed = {each["message"].split()[1] for each in plan["findings"] if each["guard"] == "reservations"}

        self.apply(slurm_conf("ctl", "n1", A), "--allow-reservation-loss")
        self.assertIn("only", doomed)
        self.assertEqual(set(self.reservations()), {"only", "first", "last"} - doomed)
        self.assert_running([running])
        self.assertEqual(fleet.jobs()[pending].state, "PENDING")

    def under_auth_slurm(self, hosts):
        fleet = self.boot(hosts)
        fleet.write(hosts, "/etc/slurm/slurm.key", "k" * 64, "600")
        fleet.on_each("chown slurm /etc/slurm/slurm.key; systemctl stop munge; "
                      "install -d -o slurm /run/slurm /run/slurmctld")
        return fleet

    @usually_on("24.11")
    def test_gpus_change_under_auth_slurm_beside_a_job_that_holds_none(self):
        def conf(count):
            node = f"NodeName=n1 CPUs=2 RealMemory=1000 Gres=gpu:{count}"
            return slurm_conf("ctl", "", node, GresTypes="gpu", **AUTH_SLURM)

        self.needs("23.11")
        fleet = self.under_auth_slurm("ctl,n1")
        fleet.on("n1", "cp -a /dev/null /dev/gpu0; cp -a /dev/zero /dev/gpu1")
        fleet.write("ctl,n1", "/etc/slurm/gres.conf", "Name=gpu File=/dev/gpu0\n")
        fleet.start(conf(1), "n1")
        job = fleet.submit()
        fleet.save("gres.conf", "Name=gpu File=/dev/gpu[0-1]\n")
        self.assertEqual(self.plan(conf(2))["result"], "planned")
        self.assertTrue(fleet.succeeds("n1", "squeue"), "the trial leaves slurmd its socket")
        self.apply(conf(2))
        self.assert_running([job])

        holder = fleet.submit("--gres=gpu:1")
        fleet.save("gres.conf", "Name=gpu File=/dev/gpu0\n")
        self.assertIn(holder, self.ids(self.plan(conf(1)), "jobs_at_risk"))

    def test_a_sackd_that_takes_no_reconfigure(self):
        self.needs("25.05")
        conf = slurm_conf("ctl", "n1", SlurmctldParameters="enable_configless", **AUTH_SLURM)
        fleet = self.under_auth_slurm("ctl,n1,login[1-2]")
        fleet.start(conf, "n1", files_on="ctl,n1")
        for host, rest in ("login1", ' --disable-reconfig"'), ("login2", '"\nSACKD_DISABLE_RECONFIG=1'):
            fleet.write(host, "/etc/default/sackd", 'SACKD_OPTIONS="--conf-server ctl' + rest)
        fleet.on_each("systemctl start sackd", "login[1-2]")
        self.apply(conf + "KillWait=40\n", "--extra-hosts", "login[1-2]")
        for host in "login1", "login2":
            self.assertIn("KillWait=40", fleet.on(host, "cat /run/slurm/conf/slurm.conf"))

    @slow
    def test_budgets_and_reserved_accounts_under_new_enforcement(self):
        conf = slurm_conf("ctl", "n1", AccountingStorageType="accounting_storage/slurmdbd",
                          AccountingStorageHost="db")
        fleet = self.boot("ctl,n1,db")
        fleet.install(conf, "db")
        fleet.start_accounting("db")
        fleet.start(conf, "n1")
        for command in ("account science GrpTRESMins=cpu=1", "account physics,nowhere parent=science",
                        "user root account=physics"):
            fleet.slurm(f"sacctmgr -i add {command}")
        for name in "physics", "nowhere":
            fleet.slurm(f"scontrol create reservation={name} accounts={name} nodes=n1 flags=OVERLAP "
                        "duration=5 start=now+1day")
        fleet.slurm("sacctmgr -i delete account nowhere")
        bound, _ = fleet.submit("-t 60 -A physics"), fleet.submit("-t 60 -A root")
        self.assert_says(self.apply(conf + "AccountingStorageEnforce=limits\n", status=1),
                         f"binds job {bound} ", "reservation nowhere would be deleted")

        self.apply(conf + "AccountingStorageEnforce=limits,safe\n", "--allow-reservation-loss")
        self.assertEqual(self.reservations(), ["physics"])
        self.assert_running([bound])


if __name__ == "__main__":
    main()
