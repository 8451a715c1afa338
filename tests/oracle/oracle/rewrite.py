"""The changes that let a site's configuration run in the sandbox."""
import re

from .common import RUN, STUB
from .config import Config

# Plugins that need an optional library, special hardware, a service or a site's script.
SITE_PLUGIN = re.compile(
    r"auth/jwt|accounting_storage/slurmdbd|jobcomp/(elasticsearch|kafka|lua|mysql|script)"
    r"|ext_sensors/rrd|tls/s2n"
    r"|acct_gather_\w+/(ipmi|xcc|rsmi|gpu|hdf5|influxdb|ofed|lustre)"
    r"|switch/(cray_aries|hpe_slingshot|nvidia_imex)"
    r"|burst_buffer/(datawarp|lua)|(node_features/)?(helpers|knl_cray|knl_generic)"
    r"|(job_submit/|cli_filter/)?lua"
)


def localise(conf: Config) -> None:
    """Move the site's numeric addresses into 127.0.0.0/8. Names resolve there already."""
    conf.edit(
        r"\w*(Addr|Host|Hostname|Machine|Controller)",
        lambda v: re.sub(r"(?<![^(,])\d{1,3}(?=(\.[\d\[\],-]+){3})", "127", v),
    )


def neutralise(conf: Config, has_database: bool) -> None:
    """Rewrite what refers to the site's programs, directories and services."""
    if not has_database and "accounting_storage/slurmdbd" in conf.get("AccountingStorageType"):
        conf.drop("AccountingStorageEnforce|AccountingStoreFlags|PriorityWeightFairshare")
        conf.drop("JobAcctGatherType", re.compile("jobacct_gather/(linux|cgroup)").fullmatch)
        conf.drop("(Allow|Deny)?Qos", on="PartitionName")
        stored = re.findall(r"\b(?:gres|license|bb|ic|fs)/[^,]+", conf.get("AccountingStorageTRES").lower())
        conf.drop(r"\w+TRES|TRESBillingWeights", lambda i: i.lower().split("=")[0] in stored)
    conf.drop(r"\w+(Types?|Plugins?)",
              lambda v: SITE_PLUGIN.fullmatch(v) and not (has_database and "slurmdbd" in v))
    conf.drop("PluginDir|PlugStackConfig|AuthInfo|AccountingStorageExternalHost")
    conf.edit(
        r"\w*(Prolog|Epilog|Program|Prog)(Slurmctld)?",
        lambda v: STUB if v.startswith("/") else "relative-path",
    )
    conf.edit("StateSaveLocation", lambda v: f"{RUN}/state" if v.startswith("/") else v)
    for key in ("SlurmctldPidFile", "SlurmctldLogFile", "SlurmSchedLogFile", "JobCompLoc"):
        conf.edit(key, lambda _: f"{RUN}/{key}")


def freeze(conf: Config, keep_states: bool) -> None:
    """Start nodes idle, schedule once a second without backfill, and let nothing time out."""
    if not keep_states:
        conf.drop(r"\w+", on="DownNodes")
        conf.drop("SuspendTime")
    conf.edit("State", lambda v: v if keep_states and v.upper() != "UNKNOWN" else "IDLE", on="NodeName")
    conf.files[conf.name].insert(0, ["NodeName=DEFAULT State=IDLE\n", ""])
    conf.edit("SuspendTime", lambda v: "60000" if v.isdigit() else v)
    conf.drop("AllocNodes")
    for key, value in dict(
        SlurmdTimeout=0,
        SlurmctldTimeout=0,
        MessageTimeout=10000,
        InactiveLimit=0,
        BatchStartTimeout=60000,
        ResumeTimeout=60000,
        OverTimeLimit="UNLIMITED",
    ).items():
        conf.set(key, str(value))
    conf.set(
        "SchedulerParameters",
        "sched_interval=1,batch_sched_delay=0,sched_min_interval=0,max_rpc_cnt=0,bf_interval=-1",
        merge=True,
    )
