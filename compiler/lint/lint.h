#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lint/upgrade.h"
#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"

namespace confc::lint {

struct Options {
  bool release_assumed = false;                           // nobody named the release, so findings say so
  std::map<std::string, std::optional<Severity>> levels;  // by rule; an empty level turns the rule off
  std::vector<std::string> site_plugins;
  std::optional<Upgrade> upgrade;
};

// Runs every rule. The result is ordered by file, line and column. With an origin, findings name the lines of
// the spec, and have no fixes.
std::vector<Diagnostic> check(const Cluster& cluster, const Options& options = {}, const Origin& origin = {});

// The errors that leave part of the text unread: bad syntax, a missing include, a wrong encoding.
std::vector<Diagnostic> reading_errors(const Cluster& cluster, const Origin& origin = {});

// The rules that `# confc: ignore rule-a, rule-b` names.
std::vector<std::string_view> rules_ignored_by(std::string_view comment);

}  // namespace confc::lint
