# Google Cloud machine types, for specs and blueprints. `cpus` counts vCPUs. `sockets` is 1 and
# `threads` (of a core) is 2 unless given. `accelerator` is Compute Engine's name for the GPU.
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
  # N2D
  n2d-highcpu-2: {cpus: 2, memory: 2GiB}
  n2d-highcpu-4: {cpus: 4, memory: 4GiB}
  n2d-highcpu-8: {cpus: 8, memory: 8GiB}
  n2d-highcpu-16: {cpus: 16, memory: 16GiB}
  n2d-highcpu-32: {cpus: 32, memory: 32GiB}
  n2d-highcpu-48: {cpus: 48, memory: 48GiB}
  n2d-highcpu-64: {cpus: 64, memory: 64GiB}
  n2d-highcpu-80: {cpus: 80, sockets: 2, memory: 80GiB}
  n2d-highcpu-96: {cpus: 96, sockets: 2, memory: 96GiB}
  n2d-highcpu-128: {cpus: 128, sockets: 2, memory: 128GiB}
  n2d-highcpu-224: {cpus: 224, sockets: 2, memory: 224GiB}
  n2d-highmem-2: {cpus: 2, memory: 16GiB}
  n2d-highmem-4: {cpus: 4, memory: 32GiB}
  n2d-highmem-8: {cpus: 8, memory: 64GiB}
  n2d-highmem-16: {cpus: 16, memory: 128GiB}
  n2d-highmem-32: {cpus: 32, sockets: 2, memory: 256GiB}
  n2d-highmem-48: {cpus: 48, sockets: 2, memory: 384GiB}
  n2d-highmem-64: {cpus: 64, sockets: 2, memory: 512GiB}
  n2d-highmem-80: {cpus: 80, sockets: 2, memory: 640GiB}
  n2d-highmem-96: {cpus: 96, sockets: 2, memory: 768GiB}
  n2d-standard-2: {cpus: 2, memory: 8GiB}
  n2d-standard-4: {cpus: 4, memory: 16GiB}
  n2d-standard-8: {cpus: 8, memory: 32GiB}
  n2d-standard-16: {cpus: 16, memory: 64GiB}
  n2d-standard-32: {cpus: 32, memory: 128GiB}
  n2d-standard-48: {cpus: 48, memory: 192GiB}
  n2d-standard-64: {cpus: 64, memory: 256GiB}
  n2d-standard-80: {cpus: 80, sockets: 2, memory: 320GiB}
  n2d-standard-96: {cpus: 96, sockets: 2, memory: 384GiB}
  n2d-standard-128: {cpus: 128, sockets: 2, memory: 512GiB}
  n2d-standard-224: {cpus: 224, sockets: 2, memory: 896GiB}
  # N4
  n4-highcpu-2: {cpus: 2, memory: 4GiB}
  n4-highcpu-4: {cpus: 4, memory: 8GiB}
  n4-highcpu-8: {cpus: 8, memory: 16GiB}
  n4-highcpu-16: {cpus: 16, memory: 32GiB}
  n4-highcpu-32: {cpus: 32, memory: 64GiB}
  n4-highcpu-48: {cpus: 48, memory: 96GiB}
  n4-highcpu-64: {cpus: 64, memory: 128GiB}
  n4-highcpu-80: {cpus: 80, memory: 160GiB}
  n4-highmem-2: {cpus: 2, memory: 16GiB}
  n4-highmem-4: {cpus: 4, memory: 32GiB}
  n4-highmem-8: {cpus: 8, memory: 64GiB}
  n4-highmem-16: {cpus: 16, memory: 128GiB}
  n4-highmem-32: {cpus: 32, memory: 256GiB}
  n4-highmem-48: {cpus: 48, memory: 384GiB}
  n4-highmem-64: {cpus: 64, memory: 512GiB}
  n4-highmem-80: {cpus: 80, memory: 640GiB}
  n4-standard-2: {cpus: 2, memory: 8GiB}
  n4-standard-4: {cpus: 4, memory: 16GiB}
  n4-standard-8: {cpus: 8, memory: 32GiB}
  n4-standard-16: {cpus: 16, memory: 64GiB}
  n4-standard-32: {cpus: 32, memory: 128GiB}
  n4-standard-48: {cpus: 48, memory: 192GiB}
  n4-standard-64: {cpus: 64, memory: 256GiB}
  n4-standard-80: {cpus: 80, memory: 320GiB}
  # N4D
  n4d-highcpu-2: {cpus: 2, memory: 4GiB}
  n4d-highcpu-4: {cpus: 4, memory: 8GiB}
  n4d-highcpu-8: {cpus: 8, memory: 16GiB}
  n4d-highcpu-16: {cpus: 16, memory: 32GiB}
  n4d-highcpu-32: {cpus: 32, memory: 64GiB}
  n4d-highcpu-48: {cpus: 48, memory: 96GiB}
  n4d-highcpu-64: {cpus: 64, memory: 128GiB}
  n4d-highcpu-80: {cpus: 80, memory: 160GiB}
  n4d-highcpu-96: {cpus: 96, memory: 192GiB}
  n4d-highmem-2: {cpus: 2, memory: 16GiB}
  n4d-highmem-4: {cpus: 4, memory: 32GiB}
  n4d-highmem-8: {cpus: 8, memory: 64GiB}
  n4d-highmem-16: {cpus: 16, memory: 128GiB}
  n4d-highmem-32: {cpus: 32, memory: 256GiB}
  n4d-highmem-48: {cpus: 48, memory: 384GiB}
  n4d-highmem-64: {cpus: 64, memory: 512GiB}
  n4d-highmem-80: {cpus: 80, memory: 640GiB}
  n4d-highmem-96: {cpus: 96, memory: 768GiB}
  n4d-standard-2: {cpus: 2, memory: 8GiB}
  n4d-standard-4: {cpus: 4, memory: 16GiB}
  n4d-standard-8: {cpus: 8, memory: 32GiB}
  n4d-standard-16: {cpus: 16, memory: 64GiB}
  n4d-standard-32: {cpus: 32, memory: 128GiB}
  n4d-standard-48: {cpus: 48, memory: 192GiB}
  n4d-standard-64: {cpus: 64, memory: 256GiB}
  n4d-standard-80: {cpus: 80, memory: 320GiB}
  n4d-standard-96: {cpus: 96, memory: 384GiB}
  # E2
  e2-highcpu-2: {cpus: 2, memory: 2GiB}
  e2-highcpu-4: {cpus: 4, memory: 4GiB}
  e2-highcpu-8: {cpus: 8, memory: 8GiB}
  e2-highcpu-16: {cpus: 16, memory: 16GiB}
  e2-highcpu-32: {cpus: 32, memory: 32GiB}
  e2-highmem-2: {cpus: 2, memory: 16GiB}
  e2-highmem-4: {cpus: 4, memory: 32GiB}
  e2-highmem-8: {cpus: 8, memory: 64GiB}
  e2-highmem-16: {cpus: 16, memory: 128GiB}
  e2-standard-2: {cpus: 2, memory: 8GiB}
  e2-standard-4: {cpus: 4, memory: 16GiB}
  e2-standard-8: {cpus: 8, memory: 32GiB}
  e2-standard-16: {cpus: 16, memory: 64GiB}
  e2-standard-32: {cpus: 32, memory: 128GiB}
  # T2A
  t2a-standard-1: {cpus: 1, threads: 1, memory: 4GiB}
  t2a-standard-2: {cpus: 2, threads: 1, memory: 8GiB}
  t2a-standard-4: {cpus: 4, threads: 1, memory: 16GiB}
  t2a-standard-8: {cpus: 8, threads: 1, memory: 32GiB}
  t2a-standard-16: {cpus: 16, threads: 1, memory: 64GiB}
  t2a-standard-32: {cpus: 32, threads: 1, memory: 128GiB}
  t2a-standard-48: {cpus: 48, threads: 1, memory: 192GiB}
  # T2D
  t2d-standard-1: {cpus: 1, threads: 1, memory: 4GiB}
  t2d-standard-2: {cpus: 2, threads: 1, memory: 8GiB}
  t2d-standard-4: {cpus: 4, threads: 1, memory: 16GiB}
  t2d-standard-8: {cpus: 8, threads: 1, memory: 32GiB}
  t2d-standard-16: {cpus: 16, threads: 1, memory: 64GiB}
  t2d-standard-32: {cpus: 32, threads: 1, memory: 128GiB}
  t2d-standard-48: {cpus: 48, threads: 1, memory: 192GiB}
  t2d-standard-60: {cpus: 60, threads: 1, memory: 240GiB}
  # C2
  c2-standard-4: {cpus: 4, memory: 16GiB}
  c2-standard-8: {cpus: 8, memory: 32GiB}
  c2-standard-16: {cpus: 16, memory: 64GiB}
  c2-standard-30: {cpus: 30, memory: 120GiB}
  c2-standard-60: {cpus: 60, sockets: 2, memory: 240GiB}
  # C2D
  c2d-highcpu-2: {cpus: 2, memory: 4GiB}
  c2d-highcpu-4: {cpus: 4, memory: 8GiB}
  c2d-highcpu-8: {cpus: 8, memory: 16GiB}
  c2d-highcpu-16: {cpus: 16, memory: 32GiB}
  c2d-highcpu-32: {cpus: 32, memory: 64GiB}
  c2d-highcpu-56: {cpus: 56, memory: 112GiB}
  c2d-highcpu-112: {cpus: 112, sockets: 2, memory: 224GiB}
  c2d-highmem-2: {cpus: 2, memory: 16GiB}
  c2d-highmem-4: {cpus: 4, memory: 32GiB}
  c2d-highmem-8: {cpus: 8, memory: 64GiB}
  c2d-highmem-16: {cpus: 16, memory: 128GiB}
  c2d-highmem-32: {cpus: 32, memory: 256GiB}
  c2d-highmem-56: {cpus: 56, memory: 448GiB}
  c2d-highmem-112: {cpus: 112, sockets: 2, memory: 896GiB}
  c2d-standard-2: {cpus: 2, memory: 8GiB}
  c2d-standard-4: {cpus: 4, memory: 16GiB}
  c2d-standard-8: {cpus: 8, memory: 32GiB}
  c2d-standard-16: {cpus: 16, memory: 64GiB}
  c2d-standard-32: {cpus: 32, memory: 128GiB}
  c2d-standard-56: {cpus: 56, memory: 224GiB}
  c2d-standard-112: {cpus: 112, sockets: 2, memory: 448GiB}
  # C3
  c3-highcpu-4: {cpus: 4, memory: 8GiB}
  c3-highcpu-8: {cpus: 8, memory: 16GiB}
  c3-highcpu-22: {cpus: 22, memory: 44GiB}
  c3-highcpu-44: {cpus: 44, memory: 88GiB}
  c3-highcpu-88: {cpus: 88, sockets: 2, memory: 176GiB}
  c3-highcpu-176: {cpus: 176, sockets: 4, memory: 352GiB}
  c3-highcpu-192-metal: {cpus: 192, sockets: 4, memory: 512GiB}
  c3-highmem-4: {cpus: 4, memory: 32GiB}
  c3-highmem-8: {cpus: 8, memory: 64GiB}
  c3-highmem-22: {cpus: 22, memory: 176GiB}
  c3-highmem-44: {cpus: 44, memory: 352GiB}
  c3-highmem-88: {cpus: 88, sockets: 2, memory: 704GiB}
  c3-highmem-176: {cpus: 176, sockets: 4, memory: 1408GiB}
  c3-highmem-192-metal: {cpus: 192, sockets: 4, memory: 1536GiB}
  c3-standard-4: {cpus: 4, memory: 16GiB}
  c3-standard-4-lssd: {cpus: 4, memory: 16GiB}
  c3-standard-8: {cpus: 8, memory: 32GiB}
  c3-standard-8-lssd: {cpus: 8, memory: 32GiB}
  c3-standard-22: {cpus: 22, memory: 88GiB}
  c3-standard-22-lssd: {cpus: 22, memory: 88GiB}
  c3-standard-44: {cpus: 44, memory: 176GiB}
  c3-standard-44-lssd: {cpus: 44, memory: 176GiB}
  c3-standard-88: {cpus: 88, sockets: 2, memory: 352GiB}
  c3-standard-88-lssd: {cpus: 88, sockets: 2, memory: 352GiB}
  c3-standard-176: {cpus: 176, sockets: 4, memory: 704GiB}
  c3-standard-176-lssd: {cpus: 176, sockets: 4, memory: 704GiB}
  c3-standard-192-metal: {cpus: 192, sockets: 4, memory: 768GiB}
  # C3D
  c3d-highcpu-4: {cpus: 4, memory: 8GiB}
  c3d-highcpu-8: {cpus: 8, memory: 16GiB}
  c3d-highcpu-16: {cpus: 16, memory: 32GiB}
  c3d-highcpu-30: {cpus: 30, memory: 59GiB}
  c3d-highcpu-60: {cpus: 60, memory: 118GiB}
  c3d-highcpu-90: {cpus: 90, memory: 177GiB}
  c3d-highcpu-180: {cpus: 180, memory: 354GiB}
  c3d-highcpu-360: {cpus: 360, sockets: 2, memory: 708GiB}
  c3d-highmem-4: {cpus: 4, memory: 32GiB}
  c3d-highmem-8: {cpus: 8, memory: 64GiB}
  c3d-highmem-8-lssd: {cpus: 8, memory: 64GiB}
  c3d-highmem-16: {cpus: 16, memory: 128GiB}
  c3d-highmem-16-lssd: {cpus: 16, memory: 128GiB}
  c3d-highmem-30: {cpus: 30, memory: 240GiB}
  c3d-highmem-30-lssd: {cpus: 30, memory: 240GiB}
  c3d-highmem-60: {cpus: 60, memory: 480GiB}
  c3d-highmem-60-lssd: {cpus: 60, memory: 480GiB}
  c3d-highmem-90: {cpus: 90, memory: 720GiB}
  c3d-highmem-90-lssd: {cpus: 90, memory: 720GiB}
  c3d-highmem-180: {cpus: 180, memory: 1440GiB}
  c3d-highmem-180-lssd: {cpus: 180, memory: 1440GiB}
  c3d-highmem-360: {cpus: 360, sockets: 2, memory: 2880GiB}
  c3d-highmem-360-lssd: {cpus: 360, sockets: 2, memory: 2880GiB}
  c3d-standard-4: {cpus: 4, memory: 16GiB}
  c3d-standard-8: {cpus: 8, memory: 32GiB}
  c3d-standard-8-lssd: {cpus: 8, memory: 32GiB}
  c3d-standard-16: {cpus: 16, memory: 64GiB}
  c3d-standard-16-lssd: {cpus: 16, memory: 64GiB}
  c3d-standard-30: {cpus: 30, memory: 120GiB}
  c3d-standard-30-lssd: {cpus: 30, memory: 120GiB}
  c3d-standard-60: {cpus: 60, memory: 240GiB}
  c3d-standard-60-lssd: {cpus: 60, memory: 240GiB}
  c3d-standard-90: {cpus: 90, memory: 360GiB}
  c3d-standard-90-lssd: {cpus: 90, memory: 360GiB}
  c3d-standard-180: {cpus: 180, memory: 720GiB}
  c3d-standard-180-lssd: {cpus: 180, memory: 720GiB}
  c3d-standard-360: {cpus: 360, sockets: 2, memory: 1440GiB}
  c3d-standard-360-lssd: {cpus: 360, sockets: 2, memory: 1440GiB}
  # C4
  c4-highcpu-2: {cpus: 2, memory: 4GiB}
  c4-highcpu-4: {cpus: 4, memory: 8GiB}
  c4-highcpu-8: {cpus: 8, memory: 16GiB}
  c4-highcpu-16: {cpus: 16, memory: 32GiB}
  c4-highcpu-24: {cpus: 24, memory: 48GiB}
  c4-highcpu-32: {cpus: 32, memory: 64GiB}
  c4-highcpu-48: {cpus: 48, memory: 96GiB}
  c4-highcpu-96: {cpus: 96, sockets: 2, memory: 192GiB}
  c4-highcpu-144: {cpus: 144, sockets: 4, memory: 288GiB}
  c4-highcpu-192: {cpus: 192, sockets: 4, memory: 384GiB}
  c4-highcpu-288: {cpus: 288, sockets: 4, memory: 576GiB}
  c4-highmem-2: {cpus: 2, memory: 15GiB}
  c4-highmem-4: {cpus: 4, memory: 31GiB}
  c4-highmem-4-lssd: {cpus: 4, memory: 31GiB}
  c4-highmem-8: {cpus: 8, memory: 62GiB}
  c4-highmem-8-lssd: {cpus: 8, memory: 62GiB}
  c4-highmem-16: {cpus: 16, memory: 124GiB}
  c4-highmem-16-lssd: {cpus: 16, memory: 124GiB}
  c4-highmem-24: {cpus: 24, memory: 186GiB}
  c4-highmem-24-lssd: {cpus: 24, memory: 186GiB}
  c4-highmem-32: {cpus: 32, memory: 248GiB}
  c4-highmem-32-lssd: {cpus: 32, memory: 248GiB}
  c4-highmem-48: {cpus: 48, memory: 372GiB}
  c4-highmem-48-lssd: {cpus: 48, memory: 372GiB}
  c4-highmem-96: {cpus: 96, sockets: 2, memory: 744GiB}
  c4-highmem-96-lssd: {cpus: 96, sockets: 2, memory: 744GiB}
  c4-highmem-144: {cpus: 144, sockets: 4, memory: 1116GiB}
  c4-highmem-144-lssd: {cpus: 144, sockets: 4, memory: 1116GiB}
  c4-highmem-192: {cpus: 192, sockets: 4, memory: 1488GiB}
  c4-highmem-192-lssd: {cpus: 192, sockets: 4, memory: 1488GiB}
  c4-highmem-288: {cpus: 288, sockets: 4, memory: 2232GiB}
  c4-highmem-288-lssd: {cpus: 288, sockets: 4, memory: 2232GiB}
  c4-highmem-288-lssd-metal: {cpus: 288, sockets: 4, memory: 2232GiB}
  c4-highmem-288-metal: {cpus: 288, sockets: 4, memory: 2232GiB}
  c4-standard-2: {cpus: 2, memory: 7GiB}
  c4-standard-4: {cpus: 4, memory: 15GiB}
  c4-standard-4-lssd: {cpus: 4, memory: 15GiB}
  c4-standard-8: {cpus: 8, memory: 30GiB}
  c4-standard-8-lssd: {cpus: 8, memory: 30GiB}
  c4-standard-16: {cpus: 16, memory: 60GiB}
  c4-standard-16-lssd: {cpus: 16, memory: 60GiB}
  c4-standard-24: {cpus: 24, memory: 90GiB}
  c4-standard-24-lssd: {cpus: 24, memory: 90GiB}
  c4-standard-32: {cpus: 32, memory: 120GiB}
  c4-standard-32-lssd: {cpus: 32, memory: 120GiB}
  c4-standard-48: {cpus: 48, memory: 180GiB}
  c4-standard-48-lssd: {cpus: 48, memory: 180GiB}
  c4-standard-96: {cpus: 96, sockets: 2, memory: 360GiB}
  c4-standard-96-lssd: {cpus: 96, sockets: 2, memory: 360GiB}
  c4-standard-144: {cpus: 144, sockets: 4, memory: 540GiB}
  c4-standard-144-lssd: {cpus: 144, sockets: 4, memory: 540GiB}
  c4-standard-192: {cpus: 192, sockets: 4, memory: 720GiB}
  c4-standard-192-lssd: {cpus: 192, sockets: 4, memory: 720GiB}
  c4-standard-288: {cpus: 288, sockets: 4, memory: 1080GiB}
  c4-standard-288-lssd: {cpus: 288, sockets: 4, memory: 1080GiB}
  c4-standard-288-lssd-metal: {cpus: 288, sockets: 4, memory: 1080GiB}
  c4-standard-288-metal: {cpus: 288, sockets: 4, memory: 1080GiB}
  # C4A
  c4a-highcpu-1: {cpus: 1, threads: 1, memory: 2GiB}
  c4a-highcpu-2: {cpus: 2, threads: 1, memory: 4GiB}
  c4a-highcpu-4: {cpus: 4, threads: 1, memory: 8GiB}
  c4a-highcpu-8: {cpus: 8, threads: 1, memory: 16GiB}
  c4a-highcpu-16: {cpus: 16, threads: 1, memory: 32GiB}
  c4a-highcpu-32: {cpus: 32, threads: 1, memory: 64GiB}
  c4a-highcpu-48: {cpus: 48, threads: 1, memory: 96GiB}
  c4a-highcpu-64: {cpus: 64, threads: 1, memory: 128GiB}
  c4a-highcpu-72: {cpus: 72, threads: 1, memory: 144GiB}
  c4a-highmem-1: {cpus: 1, threads: 1, memory: 8GiB}
  c4a-highmem-2: {cpus: 2, threads: 1, memory: 16GiB}
  c4a-highmem-4: {cpus: 4, threads: 1, memory: 32GiB}
  c4a-highmem-4-lssd: {cpus: 4, threads: 1, memory: 32GiB}
  c4a-highmem-8: {cpus: 8, threads: 1, memory: 64GiB}
  c4a-highmem-8-lssd: {cpus: 8, threads: 1, memory: 64GiB}
  c4a-highmem-16: {cpus: 16, threads: 1, memory: 128GiB}
  c4a-highmem-16-lssd: {cpus: 16, threads: 1, memory: 128GiB}
  c4a-highmem-32: {cpus: 32, threads: 1, memory: 256GiB}
  c4a-highmem-32-lssd: {cpus: 32, threads: 1, memory: 256GiB}
  c4a-highmem-48: {cpus: 48, threads: 1, memory: 384GiB}
  c4a-highmem-48-lssd: {cpus: 48, threads: 1, memory: 384GiB}
  c4a-highmem-64: {cpus: 64, threads: 1, memory: 512GiB}
  c4a-highmem-64-lssd: {cpus: 64, threads: 1, memory: 512GiB}
  c4a-highmem-72: {cpus: 72, threads: 1, memory: 576GiB}
  c4a-highmem-72-lssd: {cpus: 72, threads: 1, memory: 576GiB}
  c4a-highmem-96-metal: {cpus: 96, threads: 1, memory: 768GiB}
  c4a-standard-1: {cpus: 1, threads: 1, memory: 4GiB}
  c4a-standard-2: {cpus: 2, threads: 1, memory: 8GiB}
  c4a-standard-4: {cpus: 4, threads: 1, memory: 16GiB}
  c4a-standard-4-lssd: {cpus: 4, threads: 1, memory: 16GiB}
  c4a-standard-8: {cpus: 8, threads: 1, memory: 32GiB}
  c4a-standard-8-lssd: {cpus: 8, threads: 1, memory: 32GiB}
  c4a-standard-16: {cpus: 16, threads: 1, memory: 64GiB}
  c4a-standard-16-lssd: {cpus: 16, threads: 1, memory: 64GiB}
  c4a-standard-32: {cpus: 32, threads: 1, memory: 128GiB}
  c4a-standard-32-lssd: {cpus: 32, threads: 1, memory: 128GiB}
  c4a-standard-48: {cpus: 48, threads: 1, memory: 192GiB}
  c4a-standard-48-lssd: {cpus: 48, threads: 1, memory: 192GiB}
  c4a-standard-64: {cpus: 64, threads: 1, memory: 256GiB}
  c4a-standard-64-lssd: {cpus: 64, threads: 1, memory: 256GiB}
  c4a-standard-72: {cpus: 72, threads: 1, memory: 288GiB}
  c4a-standard-72-lssd: {cpus: 72, threads: 1, memory: 288GiB}
  # C4D
  c4d-highcpu-2: {cpus: 2, memory: 3GiB}
  c4d-highcpu-4: {cpus: 4, memory: 7GiB}
  c4d-highcpu-8: {cpus: 8, memory: 15GiB}
  c4d-highcpu-16: {cpus: 16, memory: 30GiB}
  c4d-highcpu-32: {cpus: 32, memory: 60GiB}
  c4d-highcpu-48: {cpus: 48, memory: 90GiB}
  c4d-highcpu-64: {cpus: 64, memory: 120GiB}
  c4d-highcpu-96: {cpus: 96, memory: 180GiB}
  c4d-highcpu-192: {cpus: 192, memory: 360GiB}
  c4d-highcpu-384: {cpus: 384, sockets: 2, memory: 720GiB}
  c4d-highcpu-384-metal: {cpus: 384, sockets: 2, memory: 768GiB}
  c4d-highmem-2: {cpus: 2, memory: 15GiB}
  c4d-highmem-4: {cpus: 4, memory: 31GiB}
  c4d-highmem-8: {cpus: 8, memory: 63GiB}
  c4d-highmem-8-lssd: {cpus: 8, memory: 63GiB}
  c4d-highmem-16: {cpus: 16, memory: 126GiB}
  c4d-highmem-16-lssd: {cpus: 16, memory: 126GiB}
  c4d-highmem-32: {cpus: 32, memory: 252GiB}
  c4d-highmem-32-lssd: {cpus: 32, memory: 252GiB}
  c4d-highmem-48: {cpus: 48, memory: 378GiB}
  c4d-highmem-48-lssd: {cpus: 48, memory: 378GiB}
  c4d-highmem-64: {cpus: 64, memory: 504GiB}
  c4d-highmem-64-lssd: {cpus: 64, memory: 504GiB}
  c4d-highmem-96: {cpus: 96, memory: 756GiB}
  c4d-highmem-96-lssd: {cpus: 96, memory: 756GiB}
  c4d-highmem-192: {cpus: 192, memory: 1512GiB}
  c4d-highmem-192-lssd: {cpus: 192, memory: 1512GiB}
  c4d-highmem-384: {cpus: 384, sockets: 2, memory: 3024GiB}
  c4d-highmem-384-lssd: {cpus: 384, sockets: 2, memory: 3024GiB}
  c4d-highmem-384-metal: {cpus: 384, sockets: 2, memory: 3072GiB}
  c4d-standard-2: {cpus: 2, memory: 7GiB}
  c4d-standard-4: {cpus: 4, memory: 15GiB}
  c4d-standard-8: {cpus: 8, memory: 31GiB}
  c4d-standard-8-lssd: {cpus: 8, memory: 31GiB}
  c4d-standard-16: {cpus: 16, memory: 62GiB}
  c4d-standard-16-lssd: {cpus: 16, memory: 62GiB}
  c4d-standard-32: {cpus: 32, memory: 124GiB}
  c4d-standard-32-lssd: {cpus: 32, memory: 124GiB}
  c4d-standard-48: {cpus: 48, memory: 186GiB}
  c4d-standard-48-lssd: {cpus: 48, memory: 186GiB}
  c4d-standard-64: {cpus: 64, memory: 248GiB}
  c4d-standard-64-lssd: {cpus: 64, memory: 248GiB}
  c4d-standard-96: {cpus: 96, memory: 372GiB}
  c4d-standard-96-lssd: {cpus: 96, memory: 372GiB}
  c4d-standard-192: {cpus: 192, memory: 744GiB}
  c4d-standard-192-lssd: {cpus: 192, memory: 744GiB}
  c4d-standard-384: {cpus: 384, sockets: 2, memory: 1488GiB}
  c4d-standard-384-lssd: {cpus: 384, sockets: 2, memory: 1488GiB}
  c4d-standard-384-metal: {cpus: 384, sockets: 2, memory: 1536GiB}
  # H3
  h3-standard-88: {cpus: 88, sockets: 2, threads: 1, memory: 352GiB}
  # H4D
  h4d-highmem-192: {cpus: 192, sockets: 2, threads: 1, memory: 1488GiB}
  h4d-highmem-192-lssd: {cpus: 192, sockets: 2, threads: 1, memory: 1488GiB}
  h4d-standard-192: {cpus: 192, sockets: 2, threads: 1, memory: 720GiB}
  # M1
  m1-megamem-96: {cpus: 96, memory: 1433.6GiB}
  m1-ultramem-40: {cpus: 40, memory: 961GiB}
  m1-ultramem-80: {cpus: 80, memory: 1922GiB}
  m1-ultramem-160: {cpus: 160, memory: 3844GiB}
  # M2
  m2-hypermem-416: {cpus: 416, memory: 8832GiB}
  m2-megamem-416: {cpus: 416, memory: 5888GiB}
  m2-ultramem-208: {cpus: 208, memory: 5888GiB}
  m2-ultramem-416: {cpus: 416, memory: 11776GiB}
  # M3
  m3-megamem-64: {cpus: 64, memory: 976GiB}
  m3-megamem-128: {cpus: 128, memory: 1952GiB}
  m3-ultramem-32: {cpus: 32, memory: 976GiB}
  m3-ultramem-64: {cpus: 64, memory: 1952GiB}
  m3-ultramem-128: {cpus: 128, memory: 3904GiB}
  # G2
  g2-standard-4: {cpus: 4, memory: 16GiB, gpu: l4, gpus: 1, accelerator: nvidia-l4}
  g2-standard-8: {cpus: 8, memory: 32GiB, gpu: l4, gpus: 1, accelerator: nvidia-l4}
  g2-standard-12: {cpus: 12, memory: 48GiB, gpu: l4, gpus: 1, accelerator: nvidia-l4}
  g2-standard-16: {cpus: 16, memory: 64GiB, gpu: l4, gpus: 1, accelerator: nvidia-l4}
  g2-standard-24: {cpus: 24, memory: 96GiB, gpu: l4, gpus: 2, accelerator: nvidia-l4}
  g2-standard-32: {cpus: 32, memory: 128GiB, gpu: l4, gpus: 1, accelerator: nvidia-l4}
  g2-standard-48: {cpus: 48, memory: 192GiB, gpu: l4, gpus: 4, accelerator: nvidia-l4}
  g2-standard-96: {cpus: 96, memory: 384GiB, gpu: l4, gpus: 8, accelerator: nvidia-l4}
  # G4
  g4-standard-6: {cpus: 6, memory: 22GiB, gpu: rtx-pro-6000, gpus: 1, accelerator: nvidia-rtx-pro-6000}
  g4-standard-12: {cpus: 12, memory: 45GiB, gpu: rtx-pro-6000, gpus: 1, accelerator: nvidia-rtx-pro-6000}
  g4-standard-24: {cpus: 24, memory: 90GiB, gpu: rtx-pro-6000, gpus: 1, accelerator: nvidia-rtx-pro-6000}
  g4-standard-48: {cpus: 48, memory: 180GiB, gpu: rtx-pro-6000, gpus: 1, accelerator: nvidia-rtx-pro-6000}
  g4-standard-96: {cpus: 96, memory: 360GiB, gpu: rtx-pro-6000, gpus: 2, accelerator: nvidia-rtx-pro-6000}
  g4-standard-192: {cpus: 192, memory: 720GiB, gpu: rtx-pro-6000, gpus: 4, accelerator: nvidia-rtx-pro-6000}
  g4-standard-384: {cpus: 384, memory: 1440GiB, gpu: rtx-pro-6000, gpus: 8, accelerator: nvidia-rtx-pro-6000}
  # A2
  a2-highgpu-1g: {cpus: 12, memory: 85GiB, gpu: a100, gpus: 1, accelerator: nvidia-tesla-a100}
  a2-highgpu-2g: {cpus: 24, memory: 170GiB, gpu: a100, gpus: 2, accelerator: nvidia-tesla-a100}
  a2-highgpu-4g: {cpus: 48, memory: 340GiB, gpu: a100, gpus: 4, accelerator: nvidia-tesla-a100}
  a2-highgpu-8g: {cpus: 96, sockets: 2, memory: 680GiB, gpu: a100, gpus: 8, accelerator: nvidia-tesla-a100}
  a2-megagpu-16g: {cpus: 96, sockets: 2, memory: 1360GiB, gpu: a100, gpus: 16, accelerator: nvidia-tesla-a100}
  a2-ultragpu-1g: {cpus: 12, memory: 170GiB, gpu: a100, gpus: 1, accelerator: nvidia-a100-80gb}
  a2-ultragpu-2g: {cpus: 24, memory: 340GiB, gpu: a100, gpus: 2, accelerator: nvidia-a100-80gb}
  a2-ultragpu-4g: {cpus: 48, memory: 680GiB, gpu: a100, gpus: 4, accelerator: nvidia-a100-80gb}
  a2-ultragpu-8g: {cpus: 96, sockets: 2, memory: 1360GiB, gpu: a100, gpus: 8, accelerator: nvidia-a100-80gb}
  # A3
  a3-edgegpu-8g: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8, accelerator: nvidia-h100-80gb}
  a3-edgegpu-8g-nolssd: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8, accelerator: nvidia-h100-80gb}
  a3-highgpu-1g: {cpus: 26, memory: 234GiB, gpu: h100, gpus: 1, accelerator: nvidia-h100-80gb}
  a3-highgpu-2g: {cpus: 52, memory: 468GiB, gpu: h100, gpus: 2, accelerator: nvidia-h100-80gb}
  a3-highgpu-4g: {cpus: 104, memory: 936GiB, gpu: h100, gpus: 4, accelerator: nvidia-h100-80gb}
  a3-highgpu-8g: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8, accelerator: nvidia-h100-80gb}
  a3-megagpu-8g: {cpus: 208, sockets: 2, memory: 1872GiB, gpu: h100, gpus: 8, accelerator: nvidia-h100-mega-80gb}
  a3-ultragpu-8g: {cpus: 224, sockets: 2, memory: 2952GiB, gpu: h200, gpus: 8, accelerator: nvidia-h200-141gb}
  a3-ultragpu-8g-nolssd: {cpus: 224, sockets: 2, memory: 2952GiB, gpu: h200, gpus: 8, accelerator: nvidia-h200-141gb}
  # A4
  a4-highgpu-8g: {cpus: 224, sockets: 2, memory: 3968GiB, gpu: b200, gpus: 8, accelerator: nvidia-b200}
  # A4X
  a4x-highgpu-4g: {cpus: 140, sockets: 2, threads: 1, memory: 884GiB, gpu: gb200, gpus: 4, accelerator: nvidia-gb200}
  a4x-maxgpu-4g-metal: {cpus: 144, sockets: 2, threads: 1, memory: 960GiB, gpu: gb300, gpus: 4, accelerator: nvidia-gb300}
