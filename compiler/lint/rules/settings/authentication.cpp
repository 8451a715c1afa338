#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

constexpr std::string_view alternatives_key = "AuthAltTypes";
constexpr std::string_view alternative_options_key = "AuthAltParameters";

bool names_token_key(const TopLevel& file) {
  return file.mentions(alternative_options_key, "jwt_key=") ||
         file.mentions(alternative_options_key, "jwks=");
}

bool surely_lacks_tokens(const TopLevel& file) {
  return file.is_sound(alternatives_key) && !file.has_plugin(alternatives_key, "jwt") &&
         file.plugin("AuthType") != "jwt";
}

void check_tokens(const TopLevel& file, Report& report) {
  if (file.plugin("AuthType") == "jwt") {
    report.warning(file.where("AuthType"), "the daemons cannot talk to each other under auth/jwt",
                   "Use auth/munge or auth/slurm here, and set `AuthAltTypes=auth/jwt`.");
  } else if (names_token_key(file) && surely_lacks_tokens(file)) {
    report.warning(file.where(alternative_options_key),
                   "this key is not used without `AuthAltTypes=auth/jwt`", "Set that, or delete the line.");
  }
}

void check_slurmdbd_tokens(const Context& context, const TopLevel& top, const TopLevel& dbd, Report& report) {
  if (dbd.has_plugin(alternatives_key, "jwt") && !names_token_key(dbd) &&
      (dbd.find(alternative_options_key) != nullptr || dbd.lacks(alternative_options_key))) {
    report.error(dbd.where(alternatives_key), stops_slurmdbd,
                 "auth/jwt needs a key, and slurmdbd has no default one",
                 "Add `AuthAltParameters=jwt_key=PATH`, with the key that the controller uses.");
  }
  if (context.cluster.plugins.slurmdbd && top.has_plugin(alternatives_key, "jwt") &&
      surely_lacks_tokens(dbd)) {
    report.warning(top.where(alternatives_key),
                   "slurmdbd.conf lacks auth/jwt, so a token cannot be used for accounting",
                   "Set `AuthAltTypes` and `AuthAltParameters` in both files.");
  }
}

void check_certificate_scripts(const Context& context, const TopLevel& top, Report& report) {
  constexpr std::string_view key = "CertmgrParameters";
  if (context.release < Release::v25_05 || top.plugin("CertmgrType") != "script" ||
      (top.find(key) == nullptr && !top.lacks(key)))
    return;
  for (const std::string_view script :
       {"sign_csr_script", "generate_csr_script", "get_node_cert_key_script", "get_node_token_script"}) {
    if (top.mentions(key, script)) continue;
    report.error(top.where("CertmgrType"), script.starts_with("sign") ? stops_slurmctld : stops_slurmd,
                 fmt::format("certmgr/script needs `{}` in `{}`", script, key),
                 fmt::format("Add `{}=PATH`.", script));
    return;
  }
}

void check_authentication(const Context& context, Report& report) {
  const TopLevel top(context);
  const TopLevel dbd(context.config, context.config.slurmdbd);
  check_tokens(top, report);
  check_tokens(dbd, report);
  check_slurmdbd_tokens(context, top, dbd, report);
  check_certificate_scripts(context, top, report);
  const std::string_view type = top.plugin("AuthType");
  if (type == "slurm" && top.plugin("CredType") == "munge") {
    report.warning(top.where(top.find("CredType") != nullptr ? "CredType" : "AuthType"),
                   "under auth/slurm, job steps are still signed with MUNGE, which every host must then run",
                   "Set `CredType=cred/slurm`.");
  }
  if (type == "munge" && top.mentions("AuthInfo", "use_client_ids")) {
    report.warning(top.where("AuthInfo", "use_client_ids"), "`use_client_ids` works only with auth/slurm",
                   "Set `AuthType=auth/slurm`, or delete it.");
  }
}

}  // namespace

extern const Rule authentication_rule{
    .name = "authentication",
    .summary = "A way to authenticate is only half set up.",
    .explanation =
        "Tokens are an addition to MUNGE or auth/slurm, and must be turned on in both slurm.conf and "
        "slurmdbd.conf, where the key's path is required. auth/slurm goes with cred/slurm, and "
        "certmgr/script needs its scripts.",
    .bad = "--- slurmdbd.conf\nDbdHost=db1\nStorageType=accounting_storage/mysql\nAuthAltTypes=auth/jwt\n",
    .good =
        "--- slurmdbd.conf\nDbdHost=db1\nStorageType=accounting_storage/mysql\nAuthAltTypes=auth/jwt\n"
        "AuthAltParameters=jwt_key=/var/spool/slurmctld/jwt_hs256.key\n",
    .check = check_authentication,
};

}  // namespace confc::lint
