"""A cluster with real slurmdbd and MariaDB."""

from harness import FleetTest, main, slurm_conf, usually_on

ACCOUNTING = {"AccountingStorageType": "accounting_storage/slurmdbd", "AccountingStorageHost": "db"}


def conf(partition="", **settings):
    return slurm_conf("ctl", "n1", f"PartitionName=main Nodes=ALL Default=YES {partition}", **settings)


class AccountingTest(FleetTest):
    def boot_with_database(self):
        fleet = self.boot("ctl,n1,db")
        fleet.install(conf(**ACCOUNTING), "db")
        fleet.start_accounting("db")
        return fleet

    def test_a_missing_qos(self):
        fleet = self.boot_with_database()
        fleet.start(conf(**ACCOUNTING), "n1")
        job = fleet.submit()
        new = conf("QOS=Gold AllowQos=normal,gold", Licenses="x:1", AccountingStorageTRES="license/x",
                   AccountingStorageEnforce="qos", **ACCOUNTING)

        self.assert_says(self.apply(new, status=1), "no QOS gold, which partition main names",
                         "new TRES to the database: license/x")
        fleet.slurm("sacctmgr -i add qos gold")
        fleet.on("db", "systemctl stop slurmdbd")
        self.assert_says(self.apply(new, status=1), "slurmdbd on db does not answer")
        self.assert_holds(conf(**ACCOUNTING))

        fleet.restart_slurmdbd("db")
        self.apply(new)
        self.assert_says(fleet.slurm("scontrol show partition main"), "(?i)QoS=gold")
        self.assert_running([job])

    @usually_on("24.11")
    def test_accounting_is_switched_on_later(self):
        fleet = self.boot_with_database()
        fleet.start(conf(), "n1", files_on="ctl,n1")
        job = fleet.submit()
        self.assert_says(self.apply(conf("QOS=gold", **ACCOUNTING), status=1), "no QOS gold")
        wrong_port = conf(AccountingStoragePort="6000", **ACCOUNTING)
        self.assert_says(self.apply(wrong_port, status=1), "slurmdbd on db does not answer")

        fleet.on("db", "sacctmgr -i add cluster lab")
        if self.release >= "24.11":
            saved = "/var/lib/slurm/slurmctld/clustername"
            self.assert_says(self.apply(conf(**ACCOUNTING), "--dry-run"), "has saved the cluster ID", saved)
            fleet.slurm(f"rm {saved}")
        self.apply(conf(**ACCOUNTING))
        self.assert_running([job])


if __name__ == "__main__":
    main()
