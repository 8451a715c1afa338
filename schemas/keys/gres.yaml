gres_line:
  AutoDetect: {}
  Cores: {}
  Count: {}
  CPUs: {}
  File: {}
  Files: {alias_of: File}
  Flags: {}
  Link: {alias_of: Links}
  Links: {}
  MultipleFiles: {}
  Name: {}
  Type: {}
gres:
  AutoDetect: {}
  Name: {opens: gres_line}
  NodeName: {opens: gres_line}
