# shellcheck shell=bash
# Puts the confc of the first argument on PATH, and moves into a new git repository.
PATH=$(dirname "$(readlink -f "$1")"):$PATH
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
cd "$repository" || exit
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
umask 022
git init -q -b main
output=

commit() { git add -A && git -c user.name=test -c user.email=test@localhost commit -qm "$1"; }

# Checks that $output has each of the texts.
expect() {
  local text
  for text; do
    grep -qF -- "$text" <<<"$output" || { printf 'missing: %s\nin:\n%s\n' "$text" "$output" && exit 1; }
  done
}

expect_no() { if grep -F -- "$1" <<<"$output"; then exit 1; fi; }
