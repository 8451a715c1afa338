# Google Cloud machine types, for `machine_type` in a spec. `cpus` counts vCPUs. `sockets` is 1 and
# `threads` (of a core) is 2 unless given.
#
# Sources:
# - vCPUs, memory and GPUs of the A series: https://docs.cloud.google.com/compute/docs/gpus
# - vCPUs and memory of every type: Compute Engine's list of machine types, as kept in
#   https://github.com/Cyclenerd/google-cloud-pricing-cost-calculator (tools/machinetypes.csv at dac3128)
# - sockets and threads: what https://github.com/GoogleCloudPlatform/cluster-toolkit (at 1047080) tells Slurm,
#   in its machine-learning blueprints and slurm_files/scripts/util.py. Google does not promise them, so
#   compare with `slurmd -C` before you bind GPUs to cores.
version: 1
machine_types:
  # N1
  n1-highcpu-2: {cpus: 2, memory: 1.8GiB}
  n1-highcpu-4: {cpus: 4, memory: 3.6GiB}
  n1-highcpu-8: {cpus: 8, memory: 7.2GiB}
  n1-highcpu-16: {cpus: 16, memory: 14.4GiB}
  n1-highcpu-32: {cpus: 32, memory: 28.8GiB}
  n1-highcpu-64: {cpus: 64, memory: 57.6GiB}
  n1-highcpu-96: {cpus: 96, sockets: 2, memory: 86.4GiB}
  n1-highmem-2: {cpus: 2, memory: 13GiB}
  n1-highmem-4: {cpus: 4, memory: 26GiB}
  n1-highmem-8: {cpus: 8, memory: 52GiB}
  n1-highmem-16: {cpus: 16, memory: 104GiB}
  n1-highmem-32: {cpus: 32, memory: 208GiB}
  n1-highmem-64: {cpus: 64, memory: 416GiB}
  n1-highmem-96: {cpus: 96, sockets: 2, memory: 624GiB}
  n1-standard-1: {cpus: 1, threads: 1, memory: 3.75GiB}
  n1-standard-2: {cpus: 2, memory: 7.5GiB}
  n1-standard-4: {cpus: 4, memory: 15GiB}
  n1-standard-8: {cpus: 8, memory: 30GiB}
  n1-standard-16: {cpus: 16, memory: 60GiB}
  n1-standard-32: {cpus: 32, memory: 120GiB}
  n1-standard-64: {cpus: 64, memory: 240GiB}
  n1-standard-96: {cpus: 96, sockets: 2, memory: 360GiB}
  # N2
  n2-highcpu-2: {cpus: 2, memory: 2GiB}
  n2-highcpu-4: {cpus: 4, memory: 4GiB}
  n2-highcpu-8: {cpus: 8, memory: 8GiB}
  n2-highcpu-16: {cpus: 16, memory: 16GiB}
  n2-highcpu-32: {cpus: 32, sockets: 2, memory: 32GiB}
  n2-highcpu-48: {cpus: 48, sockets: 2, memory: 48GiB}
  n2-highcpu-64: {cpus: 64, sockets: 2, memory: 64GiB}
  n2-highcpu-80: {cpus: 80, sockets: 2, memory: 80GiB}
  n2-highcpu-96: {cpus: 96, sockets: 2, memory: 96GiB}
  n2-highmem-2: {cpus: 2, memory: 16GiB}
  n2-highmem-4: {cpus: 4, memory: 32GiB}
  n2-highmem-8: {cpus: 8, memory: 64GiB}
  n2-highmem-16: {cpus: 16, memory: 128GiB}
  n2-highmem-32: {cpus: 32, sockets: 2, memory: 256GiB}
  n2-highmem-48: {cpus: 48, sockets: 2, memory: 384GiB}
  n2-highmem-64: {cpus: 64, sockets: 2, memory: 512GiB}
  n2-highmem-80: {cpus: 80, sockets: 2, memory: 640GiB}
  n2-highmem-96: {cpus: 96, sockets: 2, memory: 768GiB}
  n2-highmem-128: {cpus: 128, sockets: 2, memory: 864GiB}
  n2-standard-2: {cpus: 2, memory: 8GiB}
  n2-standard-4: {cpus: 4, memory: 16GiB}
  n2-standard-8: {cpus: 8, memory: 32GiB}
  n2-standard-16: {cpus: 16, memory: 64GiB}
  n2-standard-32: {cpus: 32, sockets: 2, memory: 128GiB}
  n2-standard-48: {cpus: 48, sockets: 2, memory: 192GiB}
  n2-standard-64: {cpus: 64, sockets: 2, memory: 256GiB}
  n2-standard-80: {cpus: 80, sockets: 2, memory: 320GiB}
  n2-standard-96: {cpus: 96, sockets: 2, memory: 384GiB}
  n2-standard-128: {cpus: 128, sockets: 2, memory: 512GiB}
  # C2
  c2-standard-4: {cpus: 4, memory: 16GiB}
  c2-standard-8: {cpus: 8, memory: 32GiB}
  c2-standard-16: {cpus: 16, memory: 64GiB}
  c2-standard-30: {cpus: 30, memory: 120GiB}
  c2-standard-60: {cpus: 60, sockets: 2, memory: 240GiB}
  # A2
  a2-highgpu-1g: {cpus: 12, memory: 85GiB, gpu: a100, gpus: 1}
  a2-highgpu-2g: {cpus: 24, memory: 170GiB, gpu: a100, gpus: 2}
  a2-highgpu-4g: {cpus: 48, memory: 340GiB, gpu: a100, gpus: 4}
  a2-highgpu-8g: {cpus: 96, sockets: 2, memory: 680GiB, gpu: a100, gpus: 8}
  a2-megagpu-16g: {cpus: 96, sockets: 2, memory: 1360GiB, gpu: a100, gpus: 16}
  a2-ultragpu-1g: {cpus: 12, memory: 170GiB, gpu: a100, gpus: 1}
  a2-ultragpu-2g: {cpus: 24, memory: 340GiB, gpu: a100, gpus: 2}
  a2-ultragpu-4g: {cpus: 48, memory: 680GiB, gpu: a100, gpus: 4}
  a2-ultragpu-8g: {cpus: 96, sockets: 2, memory: 1360GiB, gpu: a100, gpus: 8}
  # A3 High and Mega
  a3-highgpu-1g: {cpus: 26, memory: 234GiB, gpu: h100, gpus: 1}
  a3-highgpu-2g: {cpus: 52, memory: 468GiB, gpu: h100, gpus: 2}
  a3-highgpu-4g: {cpus: 104, memory: 936GiB, gpu: h100, gpus: 4}
  a3-highgpu-8g: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8}
  a3-megagpu-8g: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8}
  # A3 Ultra
  a3-ultragpu-8g: {cpus: 224, sockets: 2, memory: 2952GiB, gpu: h200, gpus: 8}
  # A4
  a4-highgpu-8g: {cpus: 224, sockets: 2, memory: 3968GiB, gpu: b200, gpus: 8}
  # A4X
  a4x-highgpu-4g: {cpus: 140, sockets: 2, threads: 1, memory: 884GiB, gpu: gb200, gpus: 4}
