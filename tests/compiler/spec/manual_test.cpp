#include <set>
#include <span>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "compiler/source/text.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/fleet.h"
#include "tests/support/folder.h"

// docs/spec.md and the manual page are held to the table that the reader checks against.
namespace confc::spec {
namespace {

void expect_documented(const Shape& shape, const std::string& manual) {
  for (const Field* field : shape.fields()) {
    if (field->attribute != nullptr) continue;  // docs/accounts.md has a generated table of these
    EXPECT_NE(manual.find(fmt::format("`{}`", field->name)), std::string::npos) << field->name;
    for (const std::string_view choice : field->choices) {
      EXPECT_NE(manual.find(fmt::format("`{}`", choice)), std::string::npos) << choice;
    }
    if (field->shape != nullptr) expect_documented(*field->shape, manual);
  }
}

TEST(SpecManual, NamesEveryField) {
  const std::string manual = test::read_file(test::repository_path("docs/spec.md"));
  expect_documented(spec_shape, manual);
  for (const FleetField& field : fleet_fields()) {
    EXPECT_NE(manual.find(fmt::format("`{}`", field.name)), std::string::npos) << field.name;
  }
}

constexpr std::string_view page_top = R"(.TH CONFC-SPEC 5 "" confc
.SH NAME
confc\-spec \- the YAML description of a Slurm cluster
.SH DESCRIPTION
A spec, usually \fIcluster.yaml\fR, describes a cluster.
\fBconfc compile\fR turns it into Slurm's files, and every other command takes it in place of a slurm.conf.
.PP
Names in lower case are the fields below.
Any key of Slurm's can stand at its own level, spelled as in Slurm's manual; it is written as given.
Values mean what was typed: no, 010 and 1:00:00 are not converted.
Sizes are written like 512GiB, and times like 2d or 1h30m.
A program with a relative path is a file beside the spec, which is shipped with it.
.SH EXAMPLE
.EX
version: 1
name: site
controllers: [head]
settings: {SlurmUser: slurm}
node_sets:
  gpu: {nodes: "gpu[01\-08]", cpus: 32, memory: 512GiB, gpus: "v100:4"}
partitions:
  batch: {nodes: gpu, default: true, max_time: 2d, sharing: cores}
.EE
.SH FIELDS
)";

std::string page_entry(std::string_view name, std::string_view meaning,
                       std::span<const std::string_view> choices) {
  std::string text = fmt::format("\\fB{}\\fR\n{}", name, meaning);
  if (!choices.empty()) text += fmt::format(" Values: {}.", fmt::join(choices, ", "));
  return fmt::format(".TP\n{}\n", fmt::join(split_fields(text, '-'), "\\-"));
}

std::string page_section(const Shape& shape, const std::string& path, std::set<const Shape*>& done) {
  if (shape.fields().empty() || !done.insert(&shape).second) return {};
  std::string text = path.empty() ? "" : fmt::format(".SS {}\n", path);
  if (shape.base != nullptr)
    text += fmt::format("Besides the fields of a {}:\n", fmt::join(split(shape.base->name, "_"), " "));
  std::string below;
  for (const Field& field : shape.own_fields) {
    text += page_entry(
        field.name,
        fmt::format("{}{}{}", field.meaning, field.key.empty() ? "" : fmt::format(" Sets {}.", field.key),
                    field.required ? " Required." : ""),
        field.choices);
    if (field.shape == nullptr) continue;
    below += page_section(*field.shape,
                          fmt::format("{}{}{}{}", path, path.empty() ? "" : ".", field.name,
                                      field.kind == Field::Kind::named ? ".NAME" : ""),
                          done);
  }
  for (const Field* field : shape.fields()) {
    if (field->attribute != nullptr && field->attribute->spec == field->name)
      text += page_entry(field->name, field->meaning, {});
  }
  return text + below;
}

TEST(SpecManual, ThePageIsCurrent) {
  std::set<const Shape*> done;
  std::string page = std::string(page_top) + page_section(spec_shape, "", done) + ".SS fleet\n";
  for (const FleetField& field : fleet_fields())
    page += page_entry(field.name, field.description, field.choices);
  page += ".SH SEE ALSO\n\\fBconfc\\-compile\\fR(1), \\fBconfc\\-import\\fR(1), \\fBslurm.conf\\fR(5)\n";
  test::expect_generated("man/confc-spec.5", page);
}

}  // namespace
}  // namespace confc::spec
