# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that `dev` needs, and how it installs them.

BUILD_PACKAGES=(g++ cmake ninja-build pkg-config python3 antlr4 libantlr4-runtime-dev libyaml-cpp-dev libssh2-1-dev
  libssl-dev zlib1g-dev libtbb-dev libcli11-dev nlohmann-json3-dev libfmt-dev libexpected-dev liblua5.4-dev
  libabsl-dev)
TEST_PACKAGES=(libgtest-dev libgmock-dev librapidcheck-dev git pre-commit python3-jsonschema python3-yaml chromium
  dpkg-dev file rpm)
LINT_PACKAGES=(clang-format-19 clang-tidy-22 shellcheck flake8)
SANITIZER_PACKAGES=(clang-19 libclang-rt-19-dev llvm-19)
LOOPBACK_PACKAGES=(openssh-server openssh-client python3 procps)
FLEET_PACKAGES=(systemd munge slurmctld slurmd slurm-client slurmdbd mariadb-server-core sudo iproute2
  nftables)

# The services of those packages. The tests run their own copies in namespaces, never these.
declare -A SERVICE_OF=([openssh-server]=ssh [munge]=munge [slurmctld]=slurmctld [slurmd]=slurmd [slurmdbd]=slurmdbd
  [nftables]=nftables)

is_installed() { [ "$(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

# need PACKAGE...: installs those that are missing.
need() {
  local package missing=() services=()
  # Elsewhere CMake says what is missing.
  command -v apt-get >/dev/null || return 0
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  for package in "${!SERVICE_OF[@]}"; do is_installed "$package" || services+=("${SERVICE_OF[$package]}"); done
  echo "dev: installing ${missing[*]}" >&2
  if [ "$(id -u)" = 0 ]; then
    tools/install-packages "${services[*]}" "${missing[@]}"
  elif ! sudo tools/install-packages "${services[*]}" "${missing[@]}"; then
    echo "dev: ask an administrator to run: tools/install-packages '${services[*]}' ${missing[*]}" >&2
    return 1
  fi
}
