acct_gather:
  EnergyIPMIAssumeBmcOwner: {meaning: Takes every sensor to belong to the BMC., type: boolean, plugins: ipmi}
  EnergyIPMIAuthenticationType: {meaning: How to authenticate to the BMC., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIBridgeSensors: {meaning: Also reads sensors that the BMC does not own., type: boolean, plugins: ipmi}
  EnergyIPMICalcAdjustment:
    meaning: Estimates the energy used between the last sample and the end of a step.
    type: boolean
    plugins: ipmi,xcc
  EnergyIPMICipherSuiteId: {meaning: The ciphers of an IPMI 2.0 session., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIDisableAutoProbe: {meaning: Turns off the search for the IPMI device., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIDiscreteReading: {meaning: Takes readings of sensors that have no thresholds., type: boolean, plugins: ipmi}
  EnergyIPMIDriverAddress: {meaning: The address of the IPMI device., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIDriverDevice: {meaning: The path of the IPMI device., type: path, plugins: "ipmi,xcc"}
  EnergyIPMIDriverType: {meaning: The number of the IPMI driver in FreeIPMI., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIEntitySensorNames: {meaning: Names each sensor with its entity., type: boolean, plugins: ipmi}
  EnergyIPMIFrequency: {meaning: The time between readings of the BMC., type: u32, unit: seconds, plugins: "ipmi,xcc"}
  EnergyIPMIIgnoreNonInterpretableSensors:
    meaning: Passes over sensors that FreeIPMI cannot interpret.
    type: boolean
    plugins: ipmi
  EnergyIPMIIgnoreScanningDisabled: {meaning: Reads sensors that are marked as off., type: boolean, plugins: ipmi}
  EnergyIPMIInterpretOemData: {meaning: Interprets a vendor's own sensor data., type: boolean, plugins: ipmi}
  EnergyIPMIk_g: {meaning: The BMC's key for IPMI 2.0., secret: true, plugins: ipmi}
  EnergyIPMIk_g_len: {meaning: The length of the BMC's key., type: u32, plugins: ipmi}
  EnergyIPMIPassword: {meaning: The password for the BMC., secret: true, plugins: "ipmi,xcc"}
  EnergyIPMIPowerSensors:
    meaning: The sensors to add up under each label, as in Node=16,19;Socket0=16.
    plugins: ipmi
  EnergyIPMIPrivilegeLevel: {meaning: The privilege of the IPMI session., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIProtocolVersion: {meaning: The version of IPMI to speak., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIRegisterSpacing: {meaning: The spacing of the IPMI device's registers., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMIRereadSdrCache: {meaning: Reads the list of sensors anew., type: boolean, plugins: ipmi}
  EnergyIPMIRetransmissionTimeout: {meaning: The time before a packet is sent again., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMISessionTimeout: {meaning: The time before an IPMI session is given up., type: u32, plugins: "ipmi,xcc"}
  EnergyIPMISharedSensors: {meaning: Reads each of the sensors that share a record., type: boolean, plugins: ipmi}
  EnergyIPMITimeout: {meaning: How long the BMC may take to get ready., type: u32, unit: seconds, plugins: "ipmi,xcc"}
  EnergyIPMIUsername: {meaning: The user name for the BMC., plugins: "ipmi,xcc"}
  EnergyIPMIVariable: {meaning: The quantity to read in place of power., plugins: ipmi}
  EnergyIPMIWorkaroundFlags: {meaning: FreeIPMI's workarounds for faulty BMCs., type: u32, plugins: "ipmi,xcc"}
  EnergyXCCFake: {meaning: Makes up readings for tests., type: boolean, plugins: xcc}

  InfinibandOFEDPort: {meaning: The port of the InfiniBand card to watch., alias_of: InterconnectOFEDPort}
  InterconnectOFEDPort: {meaning: The port of the InfiniBand card to watch., type: u32, default: 1, plugins: ofed}
  SysfsInterfaces:
    meaning: The network interfaces whose traffic is added up.
    releases: 22.05..
    type: list
    plugins: sysfs

  ProfileHDF5Default: {meaning: What is profiled when a job does not say., type: list, plugins: hdf5}
  ProfileHDF5Dir: {meaning: The shared folder that takes the profiles., type: path, plugins: hdf5}

  ProfileInfluxDBDatabase: {meaning: The database or bucket that takes the profiles., plugins: influxdb}
  ProfileInfluxDBDefault: {meaning: What is profiled when a job does not say., type: list, plugins: influxdb}
  ProfileInfluxDBExtraTags:
    meaning: Further tags for each measurement.
    releases: 26.05..
    type: flags
    values: [cluster, sluid, uid, user]
    plugins: influxdb
  ProfileInfluxDBFlags:
    meaning: How measurements are laid out.
    releases: 26.05..
    type: flags
    values: [grouped_fields]
    plugins: influxdb
  ProfileInfluxDBFrequency:
    meaning: The time between two sendings of data.
    releases: 25.11..
    type: u32
    unit: seconds
    default: {25.11..: 30}
    plugins: influxdb
  ProfileInfluxDBHost: {meaning: The host and port of InfluxDB., plugins: influxdb}
  ProfileInfluxDBPass: {meaning: The password for InfluxDB., secret: true, plugins: influxdb}
  ProfileInfluxDBRTPolicy: {meaning: The retention policy to write to., plugins: influxdb}
  ProfileInfluxDBTimeout:
    meaning: How long a request to InfluxDB may take.
    releases: 23.02..
    type: u32
    unit: seconds
    default: {23.02..: 10}
    plugins: influxdb
  ProfileInfluxDBUser: {meaning: The user name for InfluxDB., plugins: influxdb}
