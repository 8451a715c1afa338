#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/source/yaml.h"

namespace confc::spec {

// The `fleet:` map of a spec or of .confc.yaml: how to reach the hosts and where things are on them.
// Empty fields are unset. fleet_fields() says what each means.
struct Fleet {
  std::string extra_hosts;
  std::string user;
  std::optional<bool> sudo;
  std::optional<std::uint64_t> fanout;
  std::string config_dir;
  std::string slurm_path;
  std::string journal_dir;
  std::string slurmctld_service;
  std::string slurmd_service;
  std::string sackd_service;
  std::string slurmdbd_service;
  std::string owns;
  std::string strategy;
  std::optional<std::uint64_t> keep_backups;
  std::optional<std::uint64_t> max_unreachable;
  std::string max_failed;
  std::string canary;
  std::string batch;
  std::vector<std::string> proof;
  std::vector<std::string> before;
  std::vector<std::string> after;
};

struct FleetField {
  enum class Type {
    hosts,     // a host list, or a list of them
    name,      // text that names a user or a service
    path,      // text that begins with a slash
    choice,    // one of `choices`
    choices,   // some of `choices`: a list, or text with commas
    flag,      // true or false
    number,    // a whole number from 0
    share,     // a number of hosts, or a percentage of them
    commands,  // text, or a list of texts
  };
  std::string_view name;
  Type type = Type::name;
  std::string_view description;
  std::variant<std::string Fleet::*, std::optional<bool> Fleet::*, std::optional<std::uint64_t> Fleet::*,
               std::vector<std::string> Fleet::*>
      member;
  std::span<const std::string_view> choices;
};

std::span<const FleetField> fleet_fields();

// How many of `total` hosts "3" or "2.5%" is, rounded down. Empty for any other text.
std::optional<std::uint64_t> share_of(std::string_view text, std::uint64_t total);

// Returns `base` with the fields that the map sets.
Result<Fleet> read_fleet(const Yaml& map, Fleet base = {});

}  // namespace confc::spec
