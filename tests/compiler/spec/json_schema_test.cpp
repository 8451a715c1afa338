#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "compiler/spec/fields.h"
#include "compiler/spec/spec.h"
#include "tests/support/folder.h"

// The JSON Schema is held to the table that the reader checks against.
namespace confc::spec {
namespace {

using SchemaJson = nlohmann::ordered_json;

SchemaJson reference_to(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }

SchemaJson one_or_many(const SchemaJson& item) {
  return {{"anyOf", SchemaJson::array({item, {{"type", "array"}, {"items", item}}})}};
}

SchemaJson number_or_text(std::string_view pattern) {
  return {{"type", {"integer", "string"}}, {"minimum", 0}, {"pattern", pattern}};
}

SchemaJson closed_map(const SchemaJson& properties) {
  return {{"type", {"object", "null"}}, {"additionalProperties", false}, {"properties", properties}};
}

class SchemaWriter {
 public:
  SchemaJson write() {
    constexpr std::string_view duration = R"((?=\d)(\d+d *)?(\d+h *)?(\d+m *)?(\d+s *)?)";
    definitions_["text"] = {{"type", {"string", "number", "boolean"}},
                            {"pattern", R"(^[^\x00-\x08\x0a-\x1f]*$)"}};
    definitions_["list"] = one_or_many(reference_to("text"));
    definitions_["number"] = number_or_text(R"(^\d+$)");
    definitions_["flag"] = {{"type", {"boolean", "string"}},
                            {"pattern", "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo])$"}};
    definitions_["size"] = number_or_text(R"(^(\d+|\d+(\.\d+)? *[MGTmgt]([Ii]?[Bb])?)$)");
    definitions_["interval"] = number_or_text(fmt::format(R"(^(\d+|{})$)", duration));
    definitions_["time_limit"] = {
        {"type", {"integer", "string"}},
        {"pattern",
         fmt::format(R"(^([\d:-]+|{}|[Uu](nlimited|NLIMITED)|[Ii](nfinite|NFINITE))$)", duration)}};
    SchemaJson root{{"$schema", "http://json-schema.org/draft-07/schema#"},
                    {"title", "A confc cluster spec"}};
    root.update(of_shape(spec_shape));
    root["definitions"] = definitions_;
    return root;
  }

 private:
  static SchemaJson of_key(const Key& key) {
    SchemaJson schema{{"description", key.meaning}, {"allOf", SchemaJson::array({reference_to("list")})}};
    if (key.type == ValueType::choice || key.type == ValueType::plugin) {
      for (const Choice& choice : key.choices) {
        schema["examples"].push_back(
            fmt::format("{}{}{}", key.plugin_kind, key.plugin_kind.empty() ? "" : "/", choice.name));
      }
    }
    return schema;
  }

  SchemaJson of_shape(const Shape& shape) {
    SchemaJson properties = SchemaJson::object();
    SchemaJson required;
    for (const Field* field : shape.fields()) {
      SchemaJson kind = of_kind(*field);
      // In this draft, whatever stands beside a $ref is ignored.
      if (kind.contains("$ref")) kind = {{"allOf", SchemaJson::array({kind})}};
      SchemaJson schema{{"description", field->meaning}};
      schema.update(kind);
      properties[std::string(field->name)] = schema;
      if (field->required) required.push_back(field->name);
    }
    for (const Key* key : shape.keys()) properties[std::string(key->name)] = of_key(*key);
    SchemaJson schema = closed_map(properties);
    if (!required.is_null()) schema.update({{"type", "object"}, {"required", required}});
    return schema;
  }

  SchemaJson defined(const Shape& shape) {
    const SchemaJson schema = of_shape(shape);
    definitions_[std::string(shape.name)] = schema;
    return reference_to(shape.name);
  }

  SchemaJson of_lines(Scope file) {
    SchemaJson kinds;
    for (const Key* head : line_openers(file)) {
      SchemaJson line = of_shape({.scope = head->opens});
      line["properties"][std::string(head->name)] = of_key(*head);
      line.update({{"type", "object"}, {"required", SchemaJson::array({head->name})}});
      kinds.push_back(line);
    }
    return {{"type", {"array", "null"}}, {"items", {{"anyOf", kinds}}}};
  }

  static SchemaJson of_release() {
    std::vector<std::string> patterns;
    SchemaJson numbers;
    for (const Release release : all_releases) {
      const std::string_view name = to_string(release);
      numbers.push_back(SchemaJson::parse(name));
      patterns.push_back(fmt::format(R"({}\.{})", name.substr(0, 2), name.substr(3)));
    }
    const SchemaJson text{{"type", "string"},
                          {"pattern", fmt::format(R"(^({})(\..*)?$)", fmt::join(patterns, "|"))}};
    return {{"anyOf", SchemaJson::array({text, {{"enum", numbers}}})}};
  }

  static SchemaJson of_fleet() {
    using Type = FleetField::Type;
    SchemaJson properties;
    for (const FleetField& field : fleet_fields()) {
      SchemaJson kind = reference_to(field.type == Type::flag     ? "flag"
                                     : field.type == Type::number ? "number"
                                     : field.type == Type::name   ? "text"
                                                                  : "list");
      if (field.type == Type::commands) kind = one_or_many({{"type", "string"}});
      if (field.type == Type::share)
        kind = {{"type", {"integer", "string"}}, {"minimum", 0}, {"pattern", R"(^\d+((\.\d{1,3})?%)?$)"}};
      if (field.type == Type::path) kind = {{"type", "string"}, {"pattern", "^/"}};
      if (field.type == Type::choice)
        kind = {{"enum", std::vector(field.choices.begin(), field.choices.end())}};
      properties[std::string(field.name)] = {{"description", field.description},
                                             {"allOf", SchemaJson::array({kind})}};
    }
    return closed_map(properties);
  }

  SchemaJson of_attribute(const accounting::AttributeFacts& facts) {
    using Kind = accounting::AttributeKind;
    const SchemaJson amount = number_or_text(R"(^(-1|\d+|\d+(\.\d+)? *[KMGTPkmgtp]([Ii]?[Bb])?)$)");
    definitions_["tres"] = {
        {"anyOf",
         SchemaJson::array({reference_to("list"), {{"type", "object"}, {"additionalProperties", amount}}})}};
    if (facts.kind == Kind::count)
      return {{"type", {"integer", "string"}}, {"minimum", -1}, {"pattern", R"(^(-1|\d+[Kk]?)$)"}};
    if (facts.kind == Kind::shares)
      return {{"type", {"integer", "string"}}, {"minimum", -1}, {"pattern", R"(^(-1|\d+|[Pp]arent)$)"}};
    if (facts.kind == Kind::factor)
      return {{"type", {"number", "string"}}, {"minimum", -1}, {"pattern", R"(^(-1|[\d.]+)$)"}};
    if (facts.kind == Kind::minutes || facts.kind == Kind::seconds) return reference_to("time_limit");
    if (facts.kind == Kind::tres) return reference_to("tres");
    const bool is_list = facts.kind == Kind::names || facts.kind == Kind::flags ||
                         facts.attribute == accounting::Attribute::nodes ||
                         facts.attribute == accounting::Attribute::licenses;
    SchemaJson schema{{"allOf", SchemaJson::array({reference_to(is_list ? "list" : "text")})}};
    for (const accounting::AttributeChoice& choice : facts.choices) {
      if (!choice.releases.empty()) schema["examples"].push_back(choice.name);
    }
    return schema;
  }

  SchemaJson of_kind(const Field& field) {
    using Kind = Field::Kind;
    SchemaJson choice{{"enum", std::vector(field.choices.begin(), field.choices.end())}};
    switch (field.kind) {
      case Kind::text:
        return reference_to("text");
      case Kind::list:
        return reference_to("list");
      case Kind::number:
        return reference_to("number");
      case Kind::flag:
        return reference_to("flag");
      case Kind::size:
        return reference_to("size");
      case Kind::time_limit:
        return reference_to("time_limit");
      case Kind::interval:
        return reference_to("interval");
      case Kind::version:
        return {{"enum", {format_version, std::to_string(format_version)}}};
      case Kind::release:
        return of_release();
      case Kind::choice:
        return choice;
      case Kind::choices:
        return one_or_many(choice);
      case Kind::document:
        return {{"type", "string"}};
      case Kind::gpus:
        return one_or_many(
            {{"anyOf", SchemaJson::array({number_or_text(R"(^([^:]*:)?\d+$)"), defined(*field.shape)})}});
      case Kind::map:
        return defined(*field.shape);
      case Kind::named:
        return {{"type", {"object", "null"}}, {"additionalProperties", defined(*field.shape)}};
      case Kind::lines:
        return of_lines(*field.shape->scope);
      case Kind::files: {
        SchemaJson stated = closed_map({{"path", reference_to("text")},
                                        {"mode", number_or_text("^(0o?)?[0-7]{3,4}$")},
                                        {"text", {{"type", "string"}}}});
        stated["required"] = SchemaJson::array({"path"});
        return one_or_many({{"anyOf", SchemaJson::array({reference_to("text"), stated})}});
      }
      case Kind::fleet:
        return of_fleet();
      case Kind::attribute:
        return of_attribute(*field.attribute);
      case Kind::members:
        return {{"anyOf",
                 SchemaJson::array(
                     {reference_to("text"),
                      {{"type", {"array", "null"}},
                       {"items",
                        {{"anyOf", SchemaJson::array({reference_to("text"), defined(*field.shape)})}}}}})}};
    }
    return {};
  }

  SchemaJson definitions_;
};

// Indents maps and gives each property one line, which keeps the file short and its diffs readable.
std::string schema_text(const SchemaJson& json, std::size_t depth = 0) {
  std::string flat = json.dump();
  if (!json.is_structured() || flat.find("\"properties\"") == std::string::npos) {
    if (!json.is_object() || json.contains("description") || flat.size() < 200) return flat;
  }
  std::vector<std::string> items;
  for (const auto& item : json.items()) {
    items.push_back(fmt::format("{:{}}{}{}", "", depth + 2, json.is_object() ? '"' + item.key() + "\": " : "",
                                schema_text(item.value(), depth + 2)));
  }
  return fmt::format("{}\n{}\n{:{}}{}", flat.front(), fmt::join(items, ",\n"), "", depth, flat.back());
}

TEST(SpecSchema, IsWhatTheReaderAccepts) {
  const SchemaJson schema = SchemaWriter().write();
  const std::string text = schema_text(schema) + '\n';
  ASSERT_EQ(SchemaJson::parse(text), schema);
  test::expect_generated("schemas/cluster.schema.json", text);
}

}  // namespace
}  // namespace confc::spec
