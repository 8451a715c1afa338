# slurm.conf: authentication, encryption and privacy.
slurm:
  AuthType:
    meaning: How daemons and commands prove who they are.
    type: plugin
    kind: auth
    loader: both
    kind_optional: 23.11..
    default: auth/munge
    values: &auth [munge, slurm 23.11.., jwt, none]
  AuthAltTypes:
    meaning: Further kinds of authentication that the controller accepts.
    type: plugins
    kind: auth
    kind_optional: 23.11..
    values: *auth
  AuthAltParameters:
    meaning: Options of the plugins in AuthAltTypes.
    type: options
    values: [
      disable_token_creation, jwks= 21.08.., jwt_key=, max_token_lifespan= 22.05..,
      use_jwt_client_ids 26.05.., use_jwt_client_ids_only 26.05.., userclaimfield= 23.02..]
  AuthInfo:
    meaning: Options of the authentication plugin, such as munge's socket.
  CredType:
    meaning: How the credentials of job steps are signed.
    type: plugin
    kind: cred
    loader: both
    kind_optional: 23.11..
    default: cred/munge
    values: [munge, none, slurm 23.11.., {name: openssl, releases: none}]
  CryptoType:
    alias_of: CredType
  HashPlugin:
    meaning: The hash that protects messages.
    releases: 24.05..
    type: plugins
    kind: hash
    loader: both
    kind_optional: all
    default: hash/k12
    values: [k12, sha3]
  TLSType:
    meaning: The plugin that encrypts connections.
    releases: 24.05..
    type: plugin
    kind: tls
    loader: both
    kind_optional: ..24.11
    default: tls/none
    values: [none, s2n]
  TLSParameters:
    meaning: Options of the TLS plugin, such as certificate files.
    releases: 24.05..
    type: list
  CertgenType:
    meaning: The plugin that makes short-lived certificates.
    releases: 25.05..
    type: plugin
    kind: certgen
    loader: commands
    default: certgen/script
    values: [script]
  CertgenParameters:
    meaning: Options of the plugin in CertgenType.
    releases: 25.05..
    type: list
  CertmgrType:
    meaning: The plugin that signs and renews the certificates of nodes.
    releases: 24.11..
    type: plugin
    kind: certmgr
    loader: both
    values: [script]
  CertmgrParameters:
    meaning: Options of the plugin in CertmgrType.
    releases: 24.11..
    type: list
  SlurmctldHttpAuthParameters:
    meaning: How the controller authenticates HTTP requests.
    releases: 26.05..
  SlurmdHttpAuthParameters:
    meaning: How slurmd authenticates HTTP requests.
    releases: 26.05..
  PrivateData:
    meaning: What users may not see of each other.
    type: options
    values: [
      all, cloud ..23.02, usage, accounts, {name: account, alias_of: accounts}, events,
      {name: event, alias_of: events}, jobs, {name: job, alias_of: jobs}, nodes,
      {name: node, alias_of: nodes}, partitions, {name: partition, alias_of: partitions}, reservations,
      {name: reservation, alias_of: reservations}, users, {name: user, alias_of: users}]
  DisableRootJobs:
    meaning: Refuses jobs from root.
    type: boolean
    default: NO
  UsePAM:
    meaning: Applies PAM's limits to jobs.
    type: boolean
    default: NO
  MCSPlugin:
    meaning: Labels jobs, so that only those with one label share a node.
    type: plugin
    kind: mcs
    default: mcs/none
    values: [none, account, group, user, label 24.11..]
  MCSParameters:
    meaning: Options of the plugin in MCSPlugin.
