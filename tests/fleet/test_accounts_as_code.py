"""Accounts, QOS, reservations and slurmdbd.conf as code, against real slurmdbd and MariaDB."""

import json
import os
import signal
from pathlib import Path

from harness import FleetTest, main, slow, slurm_conf, usually_on, wait_until
from harness.accounts import accounts_file, random_accounts

PASSWORD = "StoragePass=hunter2\n"
PHYSICS = "Account - 'physics'\nParent - 'physics'\n"
ANN_IN_PHYSICS = PHYSICS + "User - 'ann'\n"


def conf(*lines, database="ctl", **settings):
    settings = {"AccountingStorageType": "accounting_storage/slurmdbd", "AccountingStorageHost": database,
                "AccountingStorageEnforce": "limits,qos", **settings}
    return slurm_conf("ctl", "n1", "PartitionName=main Nodes=ALL Default=YES", *lines, **settings)


class AccountsTest(FleetTest):
    def start(self, text=None, database="ctl", password=""):
        self.conf = text or conf(database=database)
        fleet = self.boot("ctl,n1" + (",db" if database == "db" else ""))
        fleet.on_each("useradd -u 3001 ann; useradd -u 3002 bob")
        fleet.install(self.conf)
        fleet.start_accounting(database, password)
        fleet.start(self.conf, "n1")
        fleet.save("site/slurm.conf", self.conf)
        fleet.save("site/cgroup.conf", fleet.read("ctl", "/etc/slurm/cgroup.conf"))
        return fleet

    def roll_out(self, accounts, *options, status=0):
        self.fleet.save("site/accounts.cfg", accounts)
        return self.confc("apply", "site", "--yes", *options, status=status)

    def edit(self, name, old, new):
        text = (self.fleet.work / name).read_text()
        self.assertIn(old, text)
        self.fleet.save(name, text.replace(old, new))

    def before_adding_users(self, command):
        """Runs it once, just before the first `sacctmgr add user`. Returns the options that see to that."""
        script = f"""#!/bin/sh
            case $* in *"add user"*) [ -e /tmp/here ] || {{ touch /tmp/here; {command}; }} ;; esac
            exec /usr/bin/sacctmgr "$@"
            """
        self.fleet.write("ctl", "/usr/local/bin/sacctmgr", script, "755")
        return "--slurm-path", "/usr/local/bin"

    def pids(self):
        daemons = ("ctl", "slurmctld"), ("n1", "slurmd")
        return [self.fleet.main_pid(host, unit) for host, unit in daemons]

    def submit_as(self, user, options="", until="RUNNING"):
        return self.fleet.submit(f"--uid={user} {options}", until)


class PullTest(AccountsTest):
    @usually_on("24.11")
    def test_pull_gives_a_clean_status_and_no_secret(self):
        fleet = self.start(conf(database="db", Prolog="/etc/slurm/prolog.d/*", JobCompPass="hunter2",
                                AuthAltParameters="jwt_key=/etc/slurm/jwt"), "db", "hunter2")
        fleet.write("ctl,n1", "/etc/slurm/prolog.d/10-scratch", "#!/bin/sh\n", "700")
        fleet.write("ctl,n1", "/etc/slurm/prolog.d/20-report", "#!/bin/sh\nDB_PASSWORD=hunter2\n", "700")
        fleet.write("ctl", "/etc/slurm/jwt", "hunter2", "600")
        fleet.slurm("chown slurm /etc/slurm/jwt")
        fleet.slurm("""
            sacctmgr -i add qos gpu MaxTRESPerUser=cpu=1,mem=1536 'Description=a|b: "c"=$d' Flags=DenyOnLimit
            sacctmgr -i add account physics QOS+=gpu Fairshare=parent
            sacctmgr -i add user ann Account=physics Partition=main WCKeys=w AdminLevel=Operator
            sacctmgr -i add coordinator Account=physics Names=ann
            scontrol create reservation ReservationName=m StartTime=now+2days Duration=60 Users=root \\
                Nodes=ALL Flags=MAINT,WEEKLY
            scontrol create reservation ReservationName=c StartTime=now Duration=60 Accounts=physics NodeCnt=1
            """)
        pull = "pull", "--controller", "ctl", "-o", "live"
        self.assert_says(self.confc(*pull), "jwt is left out", "login nodes")
        self.assertEqual(fleet.admin("grep -rl hunter2 live || :"), "")
        self.assertIn(f'"{self.release}"', (fleet.work / "live/.confc.yaml").read_text())
        self.assert_says(self.confc("status", "live"), "current the declared accounts")
        self.assert_says(self.confc("apply", "live", "--yes", "--prune"), "Nothing to do")

        fleet.slurm("sacctmgr -i modify qos gpu set MaxTRESPerUser=cpu=8")
        self.assert_says(self.confc("status", "live", status=1), "cpu=1.* → .*cpu=8|cpu.* 1 → 8")
        self.assert_says(self.confc(*pull, status=1), "accounts.cfg differs")

        pids = self.pids()
        self.edit("live/slurmdbd.conf", "StorageUser", "DebugLevel=verbose\nStorageUser")
        self.assertNotIn("hunter2", self.confc("apply", "live", "--yes"))
        self.assert_says(fleet.slurm("sacctmgr show config; sacctmgr -P show qos gpu"),
                         "DebugLevel = verbose", "cpu=1,")
        self.assertIn(PASSWORD, fleet.read("db", "/etc/slurm/slurmdbd.conf"))
        self.assertEqual(fleet.on("db", "stat -c '%a %U' /etc/slurm/slurmdbd.conf"), "600 slurm\n")
        self.assertEqual(fleet.on_each("ls /etc/slurm | grep dbd || :", "ctl,n1"), {"ctl": "", "n1": ""})
        self.assertEqual(self.pids(), pids)


class ApplyTest(AccountsTest):
    def test_a_partition_its_qos_and_a_limit_on_a_new_tres_go_out_in_one_run(self):
        fleet = self.start()
        job = fleet.submit()
        before = fleet.database()
        fleet.save("site/slurm.conf", conf("PartitionName=fast Nodes=n1 QOS=gold AllowAccounts=physics",
                                           Licenses="x:2", AccountingStorageTRES="license/x"))
        fleet.save("site/reservations.cfg", "ReservationName=r StartTime=now+1days Duration=60 NodeCnt=1 "
                                            "PartitionName=fast Accounts=physics Licenses=x:1 "
                                            "Flags=IGNORE_JOBS\n")
        self.roll_out(accounts_file("QOS - 'gold':GrpTRES=license/x=1:MaxJobsPU=1\n", ANN_IN_PHYSICS))
        self.assert_running([job])
        self.assert_says(fleet.slurm("sacctmgr -P show qos gold; scontrol show reservation"),
                         "license/x=1", "Name=r")
        fleet.slurm("sbatch --test-only --uid=ann -p fast -t 5 --wrap true")

        fleet.slurm(f"scancel {job}")  # up to 25.05 it might have named the partition that now goes
        wait_until(lambda: fleet.jobs()[job].state == "CANCELLED", "the job has ended")
        self.confc("rollback", "site", "--yes")
        self.assertEqual(fleet.database(), before)

    @usually_on("22.05")
    def test_slurmdbd_dies_in_the_middle(self):
        fleet = self.start()
        before, pids = fleet.database(), self.pids()
        options = self.before_adding_users("systemctl kill -s KILL slurmdbd")
        fleet.on("n1", "systemctl stop ssh")
        new = accounts_file("QOS - 'gold'\n", ANN_IN_PHYSICS)
        output = self.roll_out(new, *options, "--timeout", "5", status=3)
        self.assert_says(output, "in doubt.* QOS gold account physics user ann in physics", "apply --resume")
        fleet.restart_slurmdbd("ctl")
        self.confc("apply", "--resume", "site", "--yes")
        self.assertIn("|physics|ann|", fleet.database())
        self.confc("rollback", "site", "--yes")
        self.assertEqual((fleet.database(), self.pids()), (before, pids))

    @slow
    def test_confc_dies_in_the_middle(self):
        fleet = self.start()
        before = fleet.database()
        fleet.save("site/accounts.cfg", accounts_file("", ANN_IN_PHYSICS))
        running = fleet.start_confc("apply", "site", "--yes", *self.before_adding_users("sleep 60"))
        wait_until(lambda: fleet.succeeds("ctl", "test -e /tmp/here"), "the user is about to be added")
        running.signal(signal.SIGKILL)
        self.assert_says(self.confc("status", "site", status=1), "unfinished", "ann")
        self.confc("rollback", "site", "--yes")
        self.assertEqual(fleet.database(), before)

    @usually_on("24.11")
    def test_deleting_takes_prune_and_an_override_for_jobs_usage_and_the_last_administrator(self):
        fleet = self.start()
        empty = accounts_file("", "Account - 'physics'\n")
        self.roll_out(empty + "Parent - 'physics'\nUser - 'ann':AdminLevel='Administrator'\nUser - 'bob'\n")
        job = self.submit_as("bob")
        self.assert_says(self.roll_out(empty), "not declared: user ann in physics", "Nothing to do")
        self.assert_says(self.roll_out(empty, "--prune", status=1),
                         f"user bob in physics would be deleted, but has job {job}",
                         "usage history of user bob in physics", "ann would lose AdminLevel")
        self.assert_running([job])
        self.roll_out(empty, "--prune", "--allow-deleting-in-use", "--allow-usage-loss", "--allow-no-admin")
        self.assertNotRegex(fleet.database(), "ann|bob")
        self.assertEqual(fleet.jobs()[job].state, "CANCELLED")

    @slow
    def test_the_plan_names_the_jobs_and_the_other_cluster(self):
        fleet = self.start(conf(PriorityType="priority/multifactor"))
        accounts = accounts_file("QOS - 'gold'\n", "Account - 'physics':QOS='gold,normal'\n"
                                                   "Parent - 'physics'\nUser - 'ann'\nUser - 'bob'\n")
        self.roll_out(accounts)
        fleet.slurm("sacctmgr -i add cluster far QOS=gold")
        running = self.submit_as("ann", "-c 2 -t 60")
        held = self.submit_as("ann", "-t 5", "PENDING")
        stranded = self.submit_as("bob", "-t 50 -q gold", "PENDING")
        fleet.save("site/accounts.cfg", accounts.replace("'ann'", "'ann':GrpTRESMins=cpu=40:MaxJobs=1")
                   .replace("QOS - 'gold'", "QOS - 'gold':MaxWallDurationPerJob=10"))
        done = fleet.confc("plan", "site", "--format", "json")
        self.assert_status(done, 1)
        plan = json.loads(done.stdout)
        lists = [plan[key] for key in ("jobs_at_risk", "jobs_held", "jobs_stranded")]
        self.assertEqual([[int(job["id"]) for job in jobs] for jobs in lists],
                         [[running], [held], [stranded]])
        self.assertIn("QOS gold is shared with cluster far", done.stdout)

    @slow
    def test_reservations_are_created_changed_and_pruned(self):
        fleet = self.start(conf(Licenses="x:5"))
        fleet.save("site/accounts.cfg", accounts_file("", "User - 'ann'\nUser - 'bob'\n"))
        versions = ["""
            ReservationName=maint StartTime=2020-01-06T08:00 Duration=120 Nodes=ALL Users=root \\
                Flags=MAINT,WEEKLY
            ReservationName=class StartTime=2099-01-01T09:00 EndTime=2099-01-01T12:00 NodeCnt=1 Users=ann,bob
            ReservationName=lic StartTime=now Duration=30 Licenses=x:2 Users=-bob Flags=LICENSE_ONLY
            ReservationName=over StartTime=2020-01-01 Duration=30 Nodes=n1 Users=root
            """, """
            ReservationName=maint StartTime=2020-01-07T09:00 Duration=60 Nodes=n1 Users=root Flags=MAINT,DAILY
            ReservationName=class StartTime=2099-01-02T13:00 EndTime=2099-01-02T15:00 NodeCnt=1 Groups=ann \\
                Flags=MAGNETIC,PURGE_COMP=10 MaxStartDelay=5
            ReservationName=lic StartTime=now Duration=90 Licenses=x:3 Users=-ann Flags=LICENSE_ONLY
            ReservationName=core StartTime=2099-06-01 Duration=UNLIMITED Nodes=n1 CoreCnt=1 Users=ann \\
                Flags=OVERLAP
            """, ""]
        shown = []
        for text in versions[0], versions[1], versions[0], versions[2]:
            fleet.save("site/reservations.cfg", text)
            self.confc("apply", "site", "--yes", "--prune")
            self.assert_says(self.confc("apply", "site", "--yes", "--prune"), "Nothing to do")
            shown.append(sorted(fleet.slurm("scontrol -o show reservation").splitlines()))
        self.assertEqual([len(lines) for lines in shown], [3, 4, 3, 1])
        self.assertEqual([shown[0][0], shown[0][2]], [shown[2][0], shown[2][2]])
        self.assert_says(shown[1][3], r"T09:00:00 Duration=01:00:00|T10:00:00 Duration=01:00:00", "DAILY")
        self.confc("rollback", "site", "--yes")
        self.assertEqual(sorted(fleet.slurm("scontrol -o show reservation").splitlines())[0], shown[0][0])

    @slow
    def test_a_slurmdbd_conf_that_does_not_work_is_rolled_back(self):
        fleet = self.start(database="db", password="hunter2")
        job = fleet.submit()
        good = fleet.read("db", "/etc/slurm/slurmdbd.conf")
        fleet.save("site/slurmdbd.conf", good.replace("hunter2", "wrong"))
        fleet.save("site/slurm.conf", conf(database="db", MaxJobCount="5000"))
        output = self.confc("apply", "site", "--yes", "--timeout", "15", status=1)
        self.assertNotRegex(output, "hunter2|wrong")
        self.assertEqual(fleet.read("db", "/etc/slurm/slurmdbd.conf"), good)
        self.assert_holds(self.conf)

        fleet.save("site/slurmdbd.conf", good.replace(PASSWORD, "DbdPort=7031\n"))
        fleet.save("site/slurm.conf", conf(database="db", AccountingStoragePort="7031"))
        self.confc("apply", "site", "--yes")
        self.assertIn("normal", fleet.slurm("sacctmgr show qos"))
        self.assert_running([job])

    @slow
    def test_accounting_and_its_accounts_come_in_one_run(self):
        fleet = self.boot("ctl,n1")
        fleet.install(conf())
        fleet.start_accounting("ctl")
        fleet.start(slurm_conf("ctl", "n1"), "n1")
        if self.release == "24.11":  # it would not take the cluster ID that the database gives
            fleet.slurm("rm /var/lib/slurm/slurmctld/clustername")
        fleet.save("site/slurm.conf", conf("PartitionName=fast Nodes=n1 QOS=gold"))
        self.roll_out(accounts_file("QOS - 'gold'\n", PHYSICS + "User - 'root'\n"))
        self.assertIn("|physics|root|", fleet.database())
        self.confc("status", "site")


class ManyStatesTest(AccountsTest):
    def pairs(self, seeds):
        fleet = self.start()
        options = "--prune", "--allow-no-admin", "--allow-lint-errors"
        for seed in seeds:
            with self.subTest(seed=seed):
                one, other = random_accounts(f"{seed}a"), random_accounts(f"{seed}b")
                self.roll_out(one, *options)
                first = fleet.database()
                self.roll_out(other, *options)
                self.assert_says(self.roll_out(other, *options), "Nothing to do")
                self.assertNotEqual(fleet.database(), first)
                if seed % 2:
                    self.confc("rollback", "site", "--yes", *options[1:])
                else:
                    self.roll_out(one, *options)
                self.assertEqual(fleet.database(), first)

    @usually_on("24.11")
    def test_random_states_go_from_one_to_the_other_and_back(self):
        self.pairs([0])

    @slow
    def test_a_qos_may_preempt_those_whose_lists_were_emptied_or_read_at_the_start(self):
        fleet = self.start()
        mid = "QOS - 'mid':Preempt='normal'\n"
        self.roll_out(accounts_file(f"QOS - 'low':Preempt='normal'\n{mid}", ""))
        fleet.restart_slurmdbd("ctl")
        self.roll_out(accounts_file(f"QOS - 'low'\n{mid}QOS - 'top':Preempt='low,mid'\n", ""))
        self.assertEqual(sorted(fleet.slurm("sacctmgr -nP show qos format=Name,Preempt").split()),
                         ["low|", "mid|normal", "normal|", "top|low,mid"])

    @slow
    def test_more_of_them(self):
        self.pairs(range(1, int(os.environ.get("CONFC_SEEDS", 6))))

    @slow
    def test_a_file_gives_what_the_commands_gave_that_it_was_dumped_from(self):
        """$CONFC_ACCOUNT_CASES may name further cases: JSON lines whose `files` has the same two names."""
        cases = [{"setup.sacctmgr": "add qos long MaxWall=2-0\n"
                                    "add account a Parent=root QOS=long DefaultQOS=long\n"
                                    "add user ann Account=a GrpTRES=gres/gpu=2\n",
                  "accounts.cfg": accounts_file("QOS - 'long':MaxWallDurationPerJob=2880\n",
                                                "Account - 'a':DefaultQOS='long':QOS='long'\nParent - 'a'\n"
                                                "User - 'ann':GrpTRES=gres/gpu=2\n")}]
        if more := os.environ.get("CONFC_ACCOUNT_CASES"):
            cases += [json.loads(line)["files"] for line in Path(more).read_text().splitlines()]
        fleet = self.start(conf(*(f"PartitionName={name} Nodes=n1" for name in ("cpu", "gpu", "debug")),
                                GresTypes="gpu", AccountingStorageTRES="gres/gpu"))
        empty = fleet.database()
        for number, files in enumerate(cases):
            with self.subTest(number):
                self.roll_out(files["accounts.cfg"].replace("Cluster - 'site'", "Cluster - 'lab'"))
                applied = fleet.database()
                self.confc("rollback", "site", "--yes")
                self.assertEqual(fleet.database(), empty)
                fleet.on("ctl", "while read -r line; do sacctmgr -i $line; done",
                         input=files["setup.sacctmgr"])
                self.assertEqual(applied, fleet.database())
                self.roll_out(accounts_file("", ""), "--prune")


if __name__ == "__main__":
    main()
