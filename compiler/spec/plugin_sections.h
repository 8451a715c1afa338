#pragma once

#include <array>
#include <string>
#include <string_view>

#include "compiler/model/config.h"

namespace confc::spec {

// A top-level field of the spec that stands for one of the plugins' files.
struct PluginSectionName {
  std::string_view field;
  std::string_view file;
};

inline constexpr std::array<PluginSectionName, 9> plugin_section_names{{
    {"acct_gather", "acct_gather.conf"},
    {"burst_buffer", "burst_buffer.conf"},
    {"helpers", "helpers.conf"},
    {"job_container", "job_container.conf"},
    {"mpi", "mpi.conf"},
    {"namespace", "namespace.yaml"},
    {"oci", "oci.conf"},
    {"plugstack", "plugstack.conf"},
    {"resources", "resources.yaml"},
}};

// The section of a spec that stands for the configuration's file of that name, with its comments. Empty for a
// file that is blank, private or holds a password, or that a section would change.
std::string plugin_section_text(const Config& config, std::string_view name);

}  // namespace confc::spec
