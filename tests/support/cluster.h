#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"

namespace confc::test {

// `text` is written like a rule's example: see compiler/lint/rule.h.
Cluster cluster_of(std::string_view text, Release release = newest_release);
Cluster cluster_of_files(const std::map<std::string, std::string>& files, Release release = newest_release);

std::vector<Diagnostic> lint_of(std::string_view text, Release release = newest_release);
// The errors and warnings, each as "error duplicate-node", in the order of the report.
std::vector<std::string> findings_of(std::string_view text, Release release = newest_release);

}  // namespace confc::test
