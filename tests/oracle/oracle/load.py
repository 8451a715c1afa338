"""The `load` question: does Slurm start, and with which nodes and partitions?"""
from .common import Json, project
from .controller import Controller
from .slurmd import register_gres

NODE_FIELDS = dict(
    name="NodeName",
    cpus="CPUTot",
    effective_cpus="CPUEfctv",
    boards="Boards",
    sockets="Sockets",
    cores_per_socket="CoresPerSocket",
    threads_per_core="ThreadsPerCore",
    real_memory="RealMemory",
    tmp_disk="TmpDisk",
    gres="Gres",
    features="AvailableFeatures",
    weight="Weight",
    state="State",
)
PARTITION_FIELDS = dict(
    name="PartitionName",
    nodes="Nodes",
    default="Default",
    max_time="MaxTime",
    state="State",
    oversubscribe="OverSubscribe",
    total_cpus="TotalCPUs",
    total_nodes="TotalNodes",
)


def load(controller: Controller) -> Json:
    errors = controller.start()
    partitions = [
        project(p, PARTITION_FIELDS) | {"scontrol": {k: p[k] for k in sorted(p) if k != "line"}}
        for p in controller.show("partition")
    ]
    return {
        "errors": errors,
        "nodes": [project(n, NODE_FIELDS) for n in controller.nodes],
        "partitions": partitions,
        "gres_checks": register_gres(controller, controller.nodes, one_per_kind=True),
    }
