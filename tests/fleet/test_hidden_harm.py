"""Harm that the queue does not show, and changes that do not take effect."""

import json

from harness import FleetTest, main, slurm_conf, usually_on

A = "PartitionName=a Nodes=ALL Default=YES"
B = "PartitionName=b Nodes=ALL"

# Whatever confc compares with scontrol's report, in unusual spellings.
ELABORATE = [
    "NodeName=DEFAULT CPUs=2 RealMemory=1000 Weight=7",
    "NodeName=n1 Features=fast,Big",
    "NodeName=n2 RealMemory=900 Weight=0x10",
    "NodeName=later State=FUTURE",
    "NodeSet=big Feature=Big",
    "PartitionName=DEFAULT MaxTime=1-0 DefaultTime=30:30 PriorityTier=4 MaxNodes=1",
    "PartitionName=a Nodes=big,n2 Default=YES OverSubscribe=YES AllowGroups=users,root DefMemPerCPU=50",
    "PartitionName=b Nodes=n2,n1,later Default=true OverSubscribe=FORCE:1 MaxNodes=INFINITE MinNodes=2 LLN=1",
    "PartitionName=c Nodes=ALL Hidden=1 RootOnly=YES OverSubscribe=EXCLUSIVE Priority=9 DenyAccounts=X,y",
    'PartitionName=d Nodes="" State=DOWN MaxTime=10 DefaultTime=5 GraceTime=60 MaxMemPerNode=0 ReqResv=YES',
    "PartitionName=e Nodes=n1 MaxTime=UNLIMITED DefaultTime=INFINITE MaxCPUsPerNode=1 PriorityJobFactor=0",
]


class HiddenHarmTest(FleetTest):
    def findings(self, conf, *options):
        """What `confc plan` objects to, by guard."""
        done = self.fleet.confc("plan", self.fleet.save("slurm.conf", conf), "--format", "json", *options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        messages = {}
        for finding in json.loads(done.stdout)["findings"]:
            messages[finding["guard"]] = messages.get(finding["guard"], "") + finding["message"] + "\n"
        return messages

    def test_a_job_that_names_two_partitions(self):
        fleet = self.cluster(slurm_conf("ctl", "n1", A, B), "n1")
        job = fleet.submit("-p a,b")
        self.assertEqual(fleet.jobs()[job].partition, "a")

        if self.release >= "25.11":
            self.apply(slurm_conf("ctl", "n1", A))
        else:
            output = self.apply(slurm_conf("ctl", "n1", A), status=1)
            self.assert_says(output, "job-loss", "State=INACTIVE Hidden=YES")
            self.apply(slurm_conf("ctl", "n1", A, B + " State=INACTIVE Hidden=YES"))

        self.assert_running([job])
        self.assertFalse(fleet.succeeds("ctl", "sbatch -p b --wrap true"))

    def test_keep_part_info(self):
        def conf(limit):
            return slurm_conf("ctl", "n1", f"{A} MaxTime={limit}", ReconfigFlags="KeepPartInfo")

        fleet = self.cluster(conf(60), "n1")
        job = fleet.submit()

        self.assert_says(self.apply(conf(120), "--strategy", "reconfigure", status=1), "KeepPartInfo")
        if self.release >= "23.11":
            self.assert_says(self.apply(conf(120), "--allow-manual-change", status=1),
                             "did not take effect: partition a: MaxTime is 01:00:00.*KeepPartInfo")
            self.assert_holds(conf(60))
            fleet.slurm("scontrol update PartitionName=a MaxTime=120")
        self.apply(conf(120), "--strategy", "auto", "--allow-manual-change")
        self.assert_says(fleet.slurm("scontrol show partition a"), "MaxTime=02:00:00")

        # What the flag is for must not fail other changes.
        fleet.slurm("scontrol update PartitionName=a MaxNodes=1")
        self.assertNotIn("undoes", self.apply(conf(120) + "KillWait=40\n", "--strategy", "reconfigure"))
        self.assert_says(fleet.slurm("scontrol show partition a"), "MaxNodes=1 ")
        self.assert_running([job])

    def test_changes_made_with_scontrol(self):
        fleet = self.cluster(slurm_conf("ctl", "", *ELABORATE, KillWait="40", SchedulerType="sched/builtin"))
        self.confc("status", fleet.save("slurm.conf", self.conf))

        fleet.slurm("scontrol update PartitionName=a MaxTime=90 Nodes=n1 State=DRAIN; "
                    "scontrol update NodeName=n[1-2] Weight=3; scontrol create PartitionName=extra Nodes=n1")
        changes = ["a: MaxTime is 01:30:00, not 1-00:00:00", r"a: Nodes is n1, not n\[1-2\]",
                   "n1: Weight is 3, not 7", "partition extra exists"]
        self.assert_says(self.confc("status", "slurm.conf", status=1), "a: State is DRAIN, not UP", *changes)
        new = self.conf.replace("Weight=0x10", "Weight=3")
        undone = self.findings(new)["live-changes"]
        self.assert_says(undone, *changes)
        self.assertNotIn("n2: Weight", undone, "the new file adopts it")

        fleet.slurm("scontrol update PartitionName=a State=UP")
        self.apply(new)
        self.confc("status", "slurm.conf")

    @usually_on("24.11")
    def test_nodes_and_partitions_that_are_in_use_unseen(self):
        fleet = self.cluster(slurm_conf("ctl", "n[1-2]", A, B))
        job = fleet.submit("-w n1 -x n2")
        down = self.conf + "DownNodes=n1 State=DOWN Reason=x\n"
        self.assert_says(self.findings(down)["job-loss"], f"would end job {job}")

        later = "scontrol create reservation user=root duration=60"
        fleet.slurm(f"{later} reservation=course nodes=n2 start=now+1day; "
                    f"{later} reservation=demo partition=b nodes=n2 start=now+2days")
        self.assert_says(self.findings(slurm_conf("ctl", "n[1-2]", A))["reservations"],
                         r"\Areservation demo would be deleted with its partition b\Z")
        smaller = slurm_conf("ctl", "n1", A, B)
        self.assert_says(self.apply(smaller, status=1), "reservation course would be deleted with n2")

        self.apply(smaller, "--allow-reservation-loss")
        self.assert_says(fleet.slurm("scontrol show reservation"), "No reservations")
        self.assert_running([job])

    @usually_on("22.05")
    def test_a_restart_that_would_do_more_than_asked(self):
        fleet = self.cluster()
        job = fleet.submit("-w n1")
        new = self.conf + "MaxArraySize=500\n"
        self.assertEqual(self.findings(new).keys() - {"files"}, set())

        fleet.override_unit("n1", "slurmd", "[Service]\nKillMode=control-group\n")
        for host, daemon in ("ctl", "slurmctld"), ("n2", "slurmd"):
            fleet.on(host, f"mv /usr/sbin/{daemon} /tmp")
            fleet.write(host, f"/usr/sbin/{daemon}", f'#!/bin/sh\necho slurm {self.release}.99\n', "755")
        self.assert_says(self.apply(new, status=1), "n1: the unit slurmd has KillMode=control-group",
                         rf"ctl: slurmctld {self.release}\.\d+ runs, but {self.release}\.99 is on disk",
                         "n2: slurmd .* is on disk", "--allow-upgrade")
        self.assert_holds(self.conf)

        for host in "ctl", "n2":
            fleet.on(host, "mv /tmp/slurm*d /usr/sbin")
        fleet.override_unit("n1", "slurmd", "[Service]\nKillMode=process\n")
        self.apply(new)
        self.assert_running([job])

    def test_gpus_that_a_host_lacks(self):
        def conf(count):
            node = f"NodeName=n1 CPUs=2 RealMemory=1000 Gres=gpu:{count}"
            return slurm_conf("ctl", "", node, GresTypes="gpu")

        fleet = self.cluster(nodes="n1")
        fleet.on("n1", "cp -a /dev/null /dev/gpu0; cp -a /dev/zero /dev/gpu1")
        fleet.save("gres.conf", "NodeName=n1 Name=gpu File=/dev/gpu[0-2]\n")
        self.assert_says(self.findings(conf(3))["gpus"], "n1: gres.conf names /dev/gpu2, which the host")
        fleet.save("gres.conf", "AutoDetect=nvml\n")
        self.assert_says(self.findings(conf(2))["gpus"], "n1: .*slurmd -G")
        self.assertEqual(fleet.on("n1", "find /tmp -name '*.conf'"), "")

        fleet.save("gres.conf", "NodeName=n1 Name=gpu File=/dev/gpu[0-1]\n")
        self.apply(conf(2))
        job = fleet.submit("--gres=gpu:2")
        fleet.on("n1", "rm /dev/gpu1")
        self.assert_says(self.apply(conf(2) + "MaxArraySize=500\n", status=1), "/dev/gpu1")
        self.assert_running([job])


if __name__ == "__main__":
    main()
