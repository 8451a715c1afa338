#include "compiler/spec/read/units.h"

#include <gtest/gtest.h>

#include "compiler/spec/machine_types.h"
#include "compiler/spec/natural.h"

namespace confc::spec {
namespace {

TEST(SpecUnits, SizesAreBinary) {
  EXPECT_EQ(parse_size("512GiB"), 524288U);
  EXPECT_EQ(parse_size("512 GB"), 524288U);
  EXPECT_EQ(parse_size("1.5t"), 1572864U);
  EXPECT_EQ(parse_size("1.8GiB"), 1843U);
  EXPECT_EQ(parse_size("064"), 64U);
  for (const char* bad : {"", "GiB", "1.GiB", "1.5", "-1G", "4KiB", "1G1", "99999999999999999TiB"}) {
    EXPECT_EQ(parse_size(bad), std::nullopt) << bad;
  }
}

TEST(SpecUnits, DurationsNeedTheirUnitsInOrder) {
  EXPECT_EQ(parse_duration("2d"), 172800U);
  EXPECT_EQ(parse_duration("1d 12h30m5s"), 131405U);
  for (const char* bad : {"", "30", "1m1h", "1h1h", "h", "1.5h", "1w", "999999999999999999d"}) {
    EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
  }
}

TEST(SpecUnits, WhatIsFormattedReadsBack) {
  for (const std::uint64_t value : {1U, 59U, 60U, 1024U, 3601U, 86400U, 1048576U, 1031707U}) {
    EXPECT_EQ(parse_size(format_size(value)), value);
    EXPECT_EQ(parse_duration(format_duration(value)), value);
  }
  EXPECT_EQ(format_clock(5400), "01:30:00");
  EXPECT_EQ(format_clock(172800), "2-00:00:00");
}

TEST(SpecNatural, GivesFieldsInTheirUnits) {
  const auto shown = [](Level level, const SpecPair& pair) {
    const auto field = natural_field(level, pair);
    return field ? std::string(field->name) + ": " + field->values.front() : "none";
  };
  EXPECT_EQ(shown(Level::node, {"RealMemory", "524288"}), "memory: 512GiB");
  EXPECT_EQ(shown(Level::node, {"Procs", "8"}), "cpus: 8");
  EXPECT_EQ(shown(Level::partition, {"MaxTime", "48:00:00"}), "max_time: 2d");
  EXPECT_EQ(shown(Level::partition, {"MaxTime", "INFINITE"}), "max_time: unlimited");
  EXPECT_EQ(shown(Level::node, {"Weight", "010"}), "none");
  EXPECT_EQ(shown(Level::node, {"TmpDisk", "1"}), "none");
  EXPECT_EQ(shown(Level::health_check, {"HealthCheckProgram", "nhc"}), "none");
}

TEST(MachineTypes, EveryShapeIsWhole) {
  for (const MachineType& type : machine_types()) {
    EXPECT_GT(type.cpus, 0U) << type.name;
    EXPECT_EQ(type.cpus % (type.sockets * type.threads_per_core), 0U) << type.name;
    EXPECT_LT(type.usable_memory(), type.memory) << type.name;
    EXPECT_EQ(type.gpus > 0, type.name.starts_with('a') || type.name.starts_with('g')) << type.name;
    EXPECT_EQ(type.gpus > 0, type.accelerator.starts_with("nvidia-")) << type.name;
    EXPECT_EQ(type.gpus > 0, !type.gpu_type.empty()) << type.name;
  }
  for (const char* name :
       {"n1-standard-1", "n2-highmem-128", "c2-standard-60", "a2-ultragpu-8g", "a3-highgpu-8g",
        "a3-megagpu-8g", "a3-ultragpu-8g", "a4-highgpu-8g", "a4x-highgpu-4g"}) {
    EXPECT_NE(find_machine_type(name), nullptr) << name;
  }
}

}  // namespace
}  // namespace confc::spec
