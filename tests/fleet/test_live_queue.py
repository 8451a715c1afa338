"""`confc snapshot` and `confc why` on a busy cluster with slurmdbd, against squeue, sprio and sshare."""

import json
import time

from harness import FleetTest, main, slurm_conf, usually_on, wait_until

SETTINGS = {
    "AccountingStorageType": "accounting_storage/slurmdbd", "AccountingStorageHost": "ctl",
    "AccountingStorageEnforce": "limits,qos", "AccountingStorageTRES": "gres/gpu",
    "PriorityType": "priority/multifactor", "PriorityMaxAge": "1:00:00", "PriorityWeightAge": "3600",
    "PriorityWeightFairshare": "100000", "PriorityWeightJobSize": "5000",
    "PriorityWeightQOS": "200000",  # the first job stays first, however the running ones move the shares
    "PriorityWeightAssoc": "700", "PriorityWeightPartition": "300",
    "PriorityWeightTRES": "cpu=1000,gres/gpu=500",
    "SelectTypeParameters": "CR_Core_Memory", "GresTypes": "gpu", "Licenses": "solver:1",
    "SlurmdParameters": "config_overrides", "JobCompLoc": "http://elastic:hunter2@search/jobs",
    "SchedulerParameters": "batch_sched_delay=0,sched_interval=1,bf_interval=1",
}
LINES = ("NodeName=n[1-3] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000 Gres=gpu:2",
         "PartitionName=main Nodes=n[1-2] Default=YES MaxTime=600",
         "PartitionName=side Nodes=n3 MaxTime=600 PriorityJobFactor=3",
         "PartitionName=shut Nodes=n3 MaxTime=600 State=DOWN")
GRES = "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n"
USERS = ("ann", "bob", "cat", "dan")
ACCOUNTS = """add qos high Priority=10 MaxWall=120
add qos few Priority=4 MaxJobsPerUser=1
add qos gpu MaxTRESPerUser=gres/gpu=1
add account science Fairshare=3
add account physics Parent=science Fairshare=2
add account biology Parent=science
add account arts GrpTRES=cpu=5 Priority=2
add user ann Account=physics QOS=normal,high,few,gpu Priority=5
add user bob Account=physics MaxJobs=1 Fairshare=4
add user cat Account=biology QOS=normal,high
add user dan Account=arts"""

RUNNING = [("ann", "-N2 --ntasks-per-node=6 -t 100 --gres=gpu:1 -L solver"), ("cat", "-N2 -n8 -c2 -t 60"),
           ("bob", "-p side -t 30"), ("dan", "-p side -c4 -t 40"), ("ann", "-p side -q few -t 50"),
           ("ann", "-p side -q gpu --gpus=1 -t 20")]
PENDING = [
    ("Resources", "cat", "-N2 --exclusive -q high -t 90"),
    ("Priority", "ann", "-n 20 -t 200"),
    ("Priority", "cat", "-N1 -c8 --mem=3G -t 300 --nice=50"),
    ("Priority", "ann", "-N1 --gpus=2 -t 500"),
    ("AssocMaxJobsLimit", "bob", "-p side -t 10"),
    ("AssocGrpCpuLimit", "dan", "-p side -c2 -t 10"),
    ("QOSMaxJobsPerUserLimit", "ann", "-p side -q few -t 10"),
    ("QOSMaxGRESPerUser", "ann", "-p side -q gpu --gres=gpu:1 -t 10"),
    ("QOSMaxWallDurationPerJobLimit", "cat", "-p side -q high -t 121"),
    ("Licenses", "cat", "-p side -L solver -t 10"),
    ("PartitionTimeLimit", "cat", "-p side -t 601"),
    ("PartitionDown", "cat", "-p shut -t 10"),
    ("Reservation", "cat", "-p side --reservation=later -t 10"),
    ("Dependency", "cat", "-p side -d afterok:{running} -t 10"),
    ("DependencyNeverSatisfied", "cat", "-p side -d afterok:{cancelled} -t 10"),
    ("BeginTime", "cat", "-p side --begin=now+2hours -t 10"),
    ("JobHeldUser", "cat", "-p side --hold -J 'odd name Nice=9'"),
    ("JobArrayTaskLimit", "cat", "-p side --array=1-5%1 -t 15"),
]
FACTORS = {"association": "%B", "fair_share": "%F", "job_size": "%J", "partition": "%P", "qos": "%Q",
           "age": "%A",
           "total": "%Y"}


class LiveQueueTest(FleetTest):
    def submit(self, user, options):
        return self.fleet.slurm(f"runuser -u {user} -- sbatch --parsable -D /tmp -o /dev/null {options} "
                                "--wrap 'sleep infinity'").strip()

    def reasons(self):
        return dict(line.split("|") for line in self.fleet.slurm("squeue -ah -t pd -o '%A|%r'").splitlines())

    def restart(self, **settings):
        """slurmctld works out shares and priorities when it starts, and then not for five minutes."""
        self.fleet.install(slurm_conf("ctl", "", *LINES, **SETTINGS, **settings))
        self.restarted = time.time()
        self.fleet.slurm("systemctl restart slurmctld")
        self.fleet.await_nodes("n[1-3]", "mixed", "mixed-", "allocated")
        try:
            wait_until(lambda: self.reasons() == self.expected, "every job has its reason")
        except AssertionError:
            self.assertEqual(self.reasons(), self.expected)

    def busy_cluster(self, **settings):
        fleet = self.boot("ctl,n[1-3]")
        fleet.on_each("; ".join(f"useradd -u {2001 + at} {user}" for at, user in enumerate(USERS)))
        fleet.write(fleet.hosts, "/etc/slurm/gres.conf", GRES)
        conf = slurm_conf("ctl", "", *LINES, **SETTINGS)
        fleet.install(conf)
        fleet.start_accounting("ctl")
        fleet.start(conf, "n[1-3]")  # which tells the database of the cluster and its GPUs
        fleet.on("ctl", "sacctmgr -i", input=ACCOUNTS + "\nquit\n")
        wait_until(lambda: "dan" in fleet.slurm("sshare -a"), "slurmctld knows the users")
        fleet.slurm("scontrol create reservation ReservationName=later StartTime=now+2days "
                    "Duration=60 Users=cat Nodes=n3")

        past = [self.submit(user, f"-c{cpus}") for user, cpus in zip(USERS, (16, 6, 2, 4))]
        wait_until(lambda: fleet.slurm("squeue -h -t r -o %M | grep -cv '0:0[01]'", check=False) == "4\n",
                   "each user has some usage")
        self.running = [self.submit(*job) for job in RUNNING]
        fleet.slurm(f"scancel {' '.join(past)}")
        wait_until(lambda: not self.reasons(), "the cluster is full")
        wait_until(lambda: not fleet.slurm("squeue -h -t completing"), "the past jobs are gone")
        self.expected = {self.submit(user, options.format(running=self.running[0], cancelled=past[0])): reason
                         for reason, user, options in PENDING}
        self.restart(**settings)
        return fleet

    def why(self, job):
        return json.loads(self.confc("why", job, "--from", "now.json", "--format", "json"))

    def assert_agrees_with_slurm(self):
        self.assertNotIn("warning", self.confc("snapshot", "--controller", "ctl", "-o", "now.json"))
        stale_age = time.time() - self.restarted + 2  # a point a second
        answers = {job: self.why(job) for job in self.expected}
        self.assertEqual({job: each["computed_reason"] for job, each in answers.items()}, self.reasons())

        rows = self.fleet.slurm(f"sprio -h -o '%i {' '.join(FACTORS.values())}'").splitlines()
        self.assertGreaterEqual(len(rows), 10)
        for job, *points in map(str.split, rows):
            shown = dict(zip(FACTORS, map(int, points)))
            computed = answers[job]["priority"]["computed"]
            more = {name: computed[name] - shown[name] for name in FACTORS}
            both = f"job {job}: {computed} and {shown}"
            aged = more.pop("age")
            self.assertTrue(-1 <= aged <= stale_age, both)
            # sshare gives usage in whole seconds, which can tip the rounding of these two.
            self.assertLessEqual(abs(more.pop("fair_share")), 1, both)
            self.assertLessEqual(abs(more.pop("total") - aged), 1, both)
            self.assertEqual(set(more.values()), {0}, both)

        shares = self.fleet.slurm("sshare -anP -o User,FairShare").split()
        shares = dict(line.split("|") for line in shares)
        self.assertEqual(len({shares[user] for user in USERS}), len(USERS))
        for each in answers.values():
            self.assertAlmostEqual(each["fair_share"]["computed"], float(shares[each["user"]]), delta=2e-6)
        return {self.expected[job]: each for job, each in answers.items()}

    @usually_on("24.11")
    def test_reasons_priorities_and_shares_are_slurms(self):
        fleet = self.busy_cluster()
        answers = self.assert_agrees_with_slurm()
        self.assertNotIn("hunter2", (fleet.work / "now.json").read_text())
        limited = answers["AssocGrpCpuLimit"]
        self.assertEqual(([job["job"] for job in limited["waits_for"]], limited["limit"]["set_on"]),
                         ([self.running[3]], "account arts"))
        head = answers["Resources"]
        self.assertAlmostEqual(head["start"]["at"], head["slurm_start"], delta=2)
        self.assertIn(head["job"], [job["job"] for job in answers["Priority"]["ahead"]])

        # The classic algorithm mixes in the usage of the calculation before, so usage must stand still.
        fleet.slurm("sacctmgr -i modify qos normal,few,gpu set UsageFactor=0")
        self.restart(PriorityFlags="NO_FAIR_TREE")
        self.assert_agrees_with_slurm()

        lines = [line.replace("YES MaxTime=600", "YES MaxTime=400").replace("DOWN", "UP") for line in LINES]
        conf = slurm_conf("ctl", "", *lines, **SETTINGS, PriorityFlags="NO_FAIR_TREE")
        plan = json.loads(fleet.confc("plan", fleet.save("slurm.conf", conf), "--format=json").stdout)
        moves = {(job["user"], job["starts"], job["reason"]) for job in plan["queue"]["jobs"]}
        self.assertLessEqual({("ann", "never", "PartitionTimeLimit"), ("cat", "sooner", None)}, moves)

        # The preview must pick around the very cores and GPU that the running jobs hold.
        options = "-p side -c2 --gpus=1 -t 5"
        placed = json.loads(self.confc("place", "--from", "now.json", "--format", "json", "--", "--uid=cat",
                                       *options.split()))["jobs"][0]["nodes"][0]
        job = self.submit("cat", options)
        wait_until(lambda: fleet.jobs()[int(job)].state == "RUNNING", "the new job runs")
        self.assertIn(f"Nodes={placed['name']} CPU_IDs={placed['cpu_ids']} Mem={placed['memory']} "
                      f"GRES={placed['gres']}", fleet.slurm(f"scontrol -d show job {job}"))

    @usually_on("22.05")
    def test_an_ordinary_user_on_a_login_node(self):
        fleet = self.busy_cluster(PrivateData="jobs,usage")
        # The hosts may run another distribution than the one that confc was built on.
        fleet.admin(f"cd {fleet.state}/run/shared; cp {fleet.binary} confc; "
                    "cp -L $(ldd confc | grep -o '/[^ ]*') .")
        confc = "runuser -u cat -- /shared/ld-linux*.so* --library-path /shared /shared/confc"
        job = next(job for job, reason in self.expected.items() if reason == "Resources")
        self.assert_says(fleet.on("n3", f"{confc} why {job} 2>&1"), "PrivateData hid other users' jobs",
                         "Resources", "Needing nodes to itself")
        saved = json.loads(fleet.on("n3", f"{confc} snapshot"))
        self.assertEqual(({each["user"] for each in saved["jobs"]}, saved.get("gaps")), ({"cat"}, None))
        self.assertIn("GrpTRES=cpu=5", saved["files"]["accounts.cfg"])

        # Files that the controller has not read give way to what it reports.
        fleet.on("n3", "sed -i 's/MaxTime=600/MaxTime=900/' /etc/slurm/slurm.conf")
        job = next(job for job, reason in self.expected.items() if reason == "PartitionTimeLimit")
        self.assert_says(fleet.on("n3", f"{confc} why {job} 2>&1"), "not what the controller runs",
                         "10:00:00")


if __name__ == "__main__":
    main()
