gres:
  AutoDetect:
    meaning: The library that finds the GPUs of every node, such as nvml or rsmi.
  Name:
    meaning: Describes a generic resource of every node that reads the file.
    opens: gres_line
    repeats: all
  NodeName:
    meaning: Describes a generic resource of the named nodes.
    opens: gres_line
    type: hosts
    repeats: all

gres_line:
  AutoDetect:
    meaning: The library that finds the GPUs of these nodes, or off.
  Name:
    meaning: The kind of resource, such as gpu.
  Type:
    meaning: The model, such as a100.
  Count:
    meaning: How many there are; by default one for each file.
  File:
    meaning: The device files, such as /dev/nvidia[0-3].
  Files:
    alias_of: File
  MultipleFiles:
    meaning: Several device files that make up one resource.
  Cores:
    meaning: The cores nearest to the device, in Slurm's own numbering.
  CPUs:
    meaning: The older form of Cores.
  Links:
    meaning: How well the device is connected to each of the others; -1 marks itself.
  Link:
    alias_of: Links
  Flags:
    meaning: Options, such as CountOnly or the environment variables to set.
    type: list
