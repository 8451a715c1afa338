#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "compiler/accounting/field.h"
#include "run.h"
#include "tests/support/folder.h"

// The examples are those of docs/accounts.md, whose output and table of fields are written here.
namespace confc::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view accounts_site =
    "version: 1\nname: site\ncontrollers: [head]\n"
    "settings: {AccountingStorageType: accounting_storage/slurmdbd, AccountingStorageEnforce: [limits, "
    "qos],\n"
    "           AccountingStorageTRES: gres/gpu, DefMemPerCPU: 100}\n"
    "node_sets: {'n[1-8]': {cpus: 32, memory: 15000}}\npartitions: {gpu_queue: {nodes: ALL, default: "
    "true}}\n";

std::string accounts_page() { return read_file(repository_path("docs/accounts.md")); }

// The place and the length of what stands in the block.
std::pair<std::size_t, std::size_t> block_in(const std::string& page, const std::string& label) {
  const std::size_t begin = page.find("```" + label + "\n") + label.size() + 4;
  return {begin, page.find("```", begin) - begin};
}

std::string accounts_block(const std::string& label) {
  const std::string page = accounts_page();
  const auto [begin, length] = block_in(page, label);
  return page.substr(begin, length);
}

// With the page's two files beside a compiled slurm.conf.
void lay_out_accounts(const Folder& folder) {
  const Folder scratch;
  ASSERT_EQ(run_confc({"compile", scratch.write("cluster.yaml", accounts_site), "-o", folder.path()}).status,
            0);
  folder.write("accounts.cfg", accounts_block("cfg"));
  folder.write("reservations.cfg", accounts_block("reservations"));
}

std::string fields_table(std::string_view title, std::initializer_list<accounting::Entity> entities) {
  std::string text =
      fmt::format("\n### {}\n\n| In the file | In a spec | Of | Meaning |\n|---|---|---|---|\n", title);
  for (const accounting::AttributeFacts& facts : accounting::all_attributes()) {
    std::vector<std::string_view> owners;
    for (const accounting::Entity entity : entities) {
      if (facts.belongs_to(entity)) owners.push_back(to_string(entity));
    }
    if (owners.empty()) continue;
    const auto in_releases = [](ReleaseSet releases) {
      return releases == ReleaseSet::all() ? "" : fmt::format(" ({})", to_string(releases));
    };
    std::vector<std::string> choices;
    for (const accounting::AttributeChoice& choice : facts.choices) {
      if (!choice.releases.empty())
        choices.push_back(fmt::format("`{}`{}", choice.name, in_releases(choice.releases)));
    }
    text +=
        fmt::format("| `{}`{} | `{}` | {} | {}{}{} |\n", facts.name, in_releases(facts.releases), facts.spec,
                    fmt::join(owners, ", "), facts.meaning, facts.inherited ? " Inherited." : "",
                    choices.empty() ? "" : fmt::format(" Values: {}.", fmt::join(choices, ", ")));
  }
  return text;
}

TEST(AccountsManual, IsCurrent) {
  using accounting::Entity;
  const Folder before;
  const Folder after;
  lay_out_accounts(before);
  lay_out_accounts(after);
  std::string edited = accounts_block("cfg");
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>{"MaxJobs=10:", "MaxJobs=4:"}, {"gpu=1", "gpu=8"}})
    edited.replace(edited.find(from), from.size(), to);
  after.write("accounts.cfg", edited + "User - 'cy'\nUser - 'dee'\n");
  const std::string shown = run_confc({"show", before.path(), "--account", "physics"}).out;
  const Outcome compared = run_confc({"diff", before.path(), after.path(), "--slurm-version", "24.11"});
  EXPECT_THAT(shown, HasSubstr("MaxJobs=2; from physics: "));
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.out, HasSubstr("MaxJobs 10 → 4 for 2 users under physics"));

  std::string page = accounts_page();
  for (const auto& [label, text] : {std::pair{"show", shown}, {"diff-output", compared.out}}) {
    const auto [begin, length] = block_in(page, label);
    page.replace(begin, length, text);
  }
  page.erase(page.find('\n', page.find("This part is generated")) + 1);
  page += "An association is the `Cluster` line, an `Account` line or a `User` line.\n" +
          fields_table("Of accounts.cfg", {Entity::qos, Entity::account, Entity::user, Entity::association}) +
          fields_table("Of reservations.cfg", {Entity::reservation});
  expect_generated("docs/accounts.md", page);
}

TEST(AccountsManual, TheSpecMeansTheTwoFiles) {
  const Folder files;
  const Folder specs;
  lay_out_accounts(files);
  const std::string spec = specs.write("cluster.yaml", std::string(accounts_site) + accounts_block("yaml"));
  const std::string imported = specs.write("imported.yaml", run_confc({"import", files.path()}).out);
  for (const std::string& other : {spec, imported}) {
    EXPECT_EQ(run_confc({"diff", files.path(), other}).status, 0) << other;
    EXPECT_EQ(run_confc({"diff", other, files.path()}).status, 0) << other;
    EXPECT_EQ(run_confc({"lint", "--strict", other}).status, 0) << run_confc({"lint", other}).out;
  }
}

TEST(AccountsCommands, CompileWritesTheFilesAndEditsThemInPlace) {
  const Folder files;
  const Folder specs;
  lay_out_accounts(files);
  std::string text = std::string(accounts_site) + accounts_block("yaml");
  text.replace(text.find("max_jobs: 2"), 11, "max_jobs: 3");
  const std::string spec = specs.write("cluster.yaml", text);
  ASSERT_EQ(run_confc({"compile", spec, "-o", files.path(), "--in-place"}).status, 0);
  EXPECT_THAT(files.read("accounts.cfg"), HasSubstr("User - 'bob':MaxJobs=3  # until the thesis is in\n"));
  EXPECT_EQ(files.read("reservations.cfg"), accounts_block("reservations"));
  ASSERT_EQ(run_confc({"compile", spec}).status, 0);
  EXPECT_THAT(specs.read("accounts.cfg"), testing::StartsWith("# Generated by confc."));
  EXPECT_EQ(run_confc({"diff", specs.path(), files.path()}).status, 0);
  specs.write("cluster.yaml", accounts_site);
  EXPECT_THAT(run_confc({"compile", spec}).out, HasSubstr("removed"));
}

TEST(AccountsCommands, ShowNamesTheSourceOfEachLimit) {
  const Folder folder;
  const std::string dump = folder.write(
      "site.cfg",
      "QOS - normal:MaxJobsPU=9\nCluster - c:MaxJobs=5\nAccount - a\nParent - a\nUser - u\nUser - v");
  const auto json = nlohmann::json::parse(run_confc({"show", dump, "--user", "u", "--format", "json"}).out);
  const auto& associations = json["accounting"]["associations"];
  ASSERT_EQ(associations.size(), 3);
  EXPECT_EQ(
      associations[2]["in_force"][0].dump(),
      R"({"field":"MaxJobs","overridden_by_qos":"normal","source":{"account":"root","partition":null,"user":null},"value":"5"})");
  EXPECT_THAT(run_confc({"show", dump}).out,
              HasSubstr("from root: MaxJobs=5 (but 9 in QOS normal) QOS=normal"));
  EXPECT_EQ(run_confc({"show", dump, "--user", "nobody"}).status, 2);
}

TEST(AccountsCommands, ImportReadsAScript) {
  const Folder folder;
  const std::string script = folder.write(
      "setup.sh", "#!/bin/sh\nsacctmgr -i add cluster site\nsacctmgr -i add account a MaxWall=2-0\n");
  EXPECT_THAT(run_confc({"import", script}).out,
              testing::AllOf(HasSubstr("name: site\n"), HasSubstr("a: {max_wall: 2d}")));
  EXPECT_THAT(run_confc({"import", script, "--format", "accounts"}).out,
              HasSubstr("MaxWallDurationPerJob=2880"));
  lay_out_accounts(folder);
  EXPECT_THAT(run_confc({"import", script}).out,
              testing::AllOf(HasSubstr("partitions:"), HasSubstr("a: {max_wall: 2d}")));
  const Outcome refused = run_confc({"import", folder.write("bad.sh", "\nsacctmgr add user $1 Account=a\n")});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("bad.sh:2: "));
}

TEST(AccountsCommands, AFileThatCannotBeReadStopsEveryCommandButLint) {
  const Folder folder;
  lay_out_accounts(folder);
  const std::string broken = folder.write("accounts.cfg", "Cluster - site\nAccount - a:MaxJobs=many\n");
  EXPECT_EQ(run_confc({"lint", "--skip-other-files", broken}).status, 1);
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"show", folder.path()},
                                             {"import", folder.path()},
                                             {"diff", folder.path(), folder.path()},
                                             {"place", folder.path(), "--", "-N1"}}) {
    const Outcome outcome = run_confc(words);
    EXPECT_EQ(outcome.status, 2) << words.front();
    EXPECT_THAT(outcome.err, HasSubstr("accounts.cfg:2:21: ")) << words.front();
  }
}

}  // namespace
}  // namespace confc::test
