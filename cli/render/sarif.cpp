#include "cli/render/sarif.h"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/spec_rule.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool plain = is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                       std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

Json sarif_rule(const std::string& name) {
  Json json{{"id", name}};
  if (const lint::Rule* rule = lint::find_any_rule(name)) {
    json["shortDescription"]["text"] = rule->summary;
    json["fullDescription"]["text"] = trim(rule->explanation);
    json["defaultConfiguration"]["level"] = to_string(rule->severity);
  }
  return json;
}

Json sarif_location(const Location& at) {
  Json json;
  json["physicalLocation"]["artifactLocation"]["uri"] = uri_of(at.file);
  json["physicalLocation"]["region"] = {
      {"startLine", at.line}, {"startColumn", at.column}, {"endColumn", at.column + at.width}};
  return json;
}

Json failed_invocation(std::span<const Error> failures) {
  Json notifications = Json::array();
  for (const Error& failure : failures)
    notifications.push_back({{"level", "error"}, {"message", {{"text", printable(to_string(failure))}}}});
  return {{"executionSuccessful", false}, {"toolExecutionNotifications", std::move(notifications)}};
}

}  // namespace

Json sarif_log(std::span<const Diagnostic> diagnostics, std::span<const Error> failures) {
  Json rules = Json::array();
  Json results = Json::array();
  std::map<std::string, std::size_t> indices;
  for (const Diagnostic& found : diagnostics) {
    const auto [index, fresh] = indices.emplace(found.rule, rules.size());
    if (fresh) rules.push_back(sarif_rule(found.rule));
    results.push_back({{"ruleId", found.rule},
                       {"ruleIndex", index->second},
                       {"level", to_string(found.severity)},
                       {"message", {{"text", printable(found.message + ". " + advice_of(found))}}},
                       {"locations", Json::array({sarif_location(found.location)})}});
    if (!found.related) continue;
    Json other = sarif_location(found.related->location);
    other["message"]["text"] = found.related->role;
    results.back()["relatedLocations"] = Json::array({std::move(other)});
  }
  Json run;
  run["tool"]["driver"] = {{"name", "confc"}, {"version", CONFC_VERSION}, {"rules", std::move(rules)}};
  run["columnKind"] = "unicodeCodePoints";
  if (!failures.empty()) run["invocations"] = Json::array({failed_invocation(failures)});
  run["results"] = std::move(results);
  return {{"$schema",
           "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Json::array({std::move(run)})}};
}

}  // namespace confc::cli
