# shellcheck shell=bash
# Generated from the commands' descriptions.
_confc() {
  local words=
  case ${COMP_WORDS[1]}:$3:$2 in
  apply:--format:*) words='text json' ;;
  apply:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  apply:--strategy:*) words='stop-start reconfigure auto' ;;
  apply:--ssh-client:*) words='auto libssh2 system' ;;
  compile:--format:*) words='text json' ;;
  compile:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  diff:--format:*) words='text json markdown' ;;
  diff:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  explain:--format:*) words='text json' ;;
  explain:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  history:--format:*) words='text json' ;;
  history:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  history:--ssh-client:*) words='auto libssh2 system' ;;
  import:--format:*) words='spec accounts' ;;
  import:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  lint:--format:*) words='text json sarif github' ;;
  lint:--upgrade-to:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  lint:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  place:--format:*) words='text json' ;;
  place:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  plan:--format:*) words='text json markdown' ;;
  plan:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  plan:--strategy:*) words='stop-start reconfigure auto' ;;
  plan:--ssh-client:*) words='auto libssh2 system' ;;
  pull:--format:*) words='text json' ;;
  pull:--ssh-client:*) words='auto libssh2 system' ;;
  rollback:--format:*) words='text json' ;;
  rollback:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  rollback:--strategy:*) words='stop-start reconfigure auto' ;;
  rollback:--ssh-client:*) words='auto libssh2 system' ;;
  show:--format:*) words='text json' ;;
  show:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  simulate:--format:*) words='text json csv' ;;
  simulate:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  snapshot:--ssh-client:*) words='auto libssh2 system' ;;
  status:--format:*) words='text json' ;;
  status:--slurm-version:*) words='20.11 21.08 22.05 23.02 23.11 24.05 24.11 25.05 25.11 26.05' ;;
  status:--ssh-client:*) words='auto libssh2 system' ;;
  why:--format:*) words='text json' ;;
  why:--ssh-client:*) words='auto libssh2 system' ;;
  apply:*:-*) words='--resume --controller --yes --dry-run --format --slurm-version --config-dir --set --strategy --drain --drain-timeout --timeout --prune --no-copy --keep-backups --message --canary --batch --max-failed --max-unreachable --no-rehearsal --no-proof --allow-job-loss --allow-accounting-down --allow-cluster-rename --allow-controller-down --allow-controller-move --allow-database-move --allow-low-disk --allow-stale-ports --allow-foreign-hosts --allow-missing-gpus --allow-missing-hardware --allow-deleting-in-use --allow-killing-units --allow-no-admin --allow-lint-errors --allow-manual-change --allow-missing-accounts --allow-shared-deletion --allow-missing-qos --allow-failed-rehearsal --allow-rejected-jobs --allow-reservation-loss --allow-stale-slurmdbd --allow-upgrade --allow-state-loss --allow-state-move --allow-unmet-needs --allow-usage-loss --nodes --extra-hosts --no-health-check --slurm-path --slurmctld-service --slurmd-service --slurmdbd-service --owns --sackd-service --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  compile:*:-*) words='--output --force --check --in-place --format --slurm-version --config-dir --set --help' ;;
  diff:*:-*) words='--format --slurm-version --config-dir --set --help' ;;
  explain:*:-*) words='--format --slurm-version --help' ;;
  history:*:-*) words='--controller --format --no-health-check --slurm-version --config-dir --set --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  import:*:-*) words='--format --cluster --slurm-version --config-dir --set --help' ;;
  lint:*:-*) words='--format --fix --diff --upgrade-to --ignore --strict --skip-other-files --slurm-version --config-dir --set --help' ;;
  place:*:-*) words='--jobs --from --why --map --against --format --slurm-version --config-dir --set --help' ;;
  plan:*:-*) words='--output --format --slurm-version --config-dir --set --strategy --drain --drain-timeout --timeout --prune --no-copy --keep-backups --message --canary --batch --max-failed --max-unreachable --no-rehearsal --no-proof --allow-job-loss --allow-accounting-down --allow-cluster-rename --allow-controller-down --allow-controller-move --allow-database-move --allow-low-disk --allow-stale-ports --allow-foreign-hosts --allow-missing-gpus --allow-missing-hardware --allow-deleting-in-use --allow-killing-units --allow-no-admin --allow-lint-errors --allow-manual-change --allow-missing-accounts --allow-shared-deletion --allow-missing-qos --allow-failed-rehearsal --allow-rejected-jobs --allow-reservation-loss --allow-stale-slurmdbd --allow-upgrade --allow-state-loss --allow-state-move --allow-unmet-needs --allow-usage-loss --nodes --extra-hosts --no-health-check --slurm-path --slurmctld-service --slurmd-service --slurmdbd-service --owns --sackd-service --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  pull:*:-*) words='--controller --output --history --force --config-dir --format --extra-hosts --no-health-check --slurm-path --slurmctld-service --slurmd-service --slurmdbd-service --owns --sackd-service --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  rollback:*:-*) words='--controller --yes --dry-run --format --slurm-version --config-dir --set --strategy --drain --drain-timeout --timeout --prune --no-copy --keep-backups --message --canary --batch --max-failed --max-unreachable --no-rehearsal --no-proof --allow-job-loss --allow-accounting-down --allow-cluster-rename --allow-controller-down --allow-controller-move --allow-database-move --allow-low-disk --allow-stale-ports --allow-foreign-hosts --allow-missing-gpus --allow-missing-hardware --allow-deleting-in-use --allow-killing-units --allow-no-admin --allow-lint-errors --allow-manual-change --allow-missing-accounts --allow-shared-deletion --allow-missing-qos --allow-failed-rehearsal --allow-rejected-jobs --allow-reservation-loss --allow-stale-slurmdbd --allow-upgrade --allow-state-loss --allow-state-move --allow-unmet-needs --allow-usage-loss --nodes --extra-hosts --no-health-check --slurm-path --slurmctld-service --slurmd-service --slurmdbd-service --owns --sackd-service --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  show:*:-*) words='--format --user --account --slurm-version --config-dir --set --help' ;;
  simulate:*:-*) words='--jobs --events --warm-up --from --at --against --set --goal --keep-time-limits --html --boot-time --prolog-time --epilog-time --skip-bad --format --slurm-version --config-dir --help' ;;
  snapshot:*:-*) words='--output --controller --slurm-path --config-dir --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --help' ;;
  status:*:-*) words='--format --slurm-version --config-dir --set --nodes --extra-hosts --no-health-check --slurm-path --slurmctld-service --slurmd-service --slurmdbd-service --owns --sackd-service --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --fanout --journal-dir --help' ;;
  why:*:-*) words='--from --format --controller --slurm-path --config-dir --user --sudo --identity --port --ssh-config --known-hosts --ssh-client --connect-timeout --help' ;;
  esac
  [ "$COMP_CWORD" != 1 ] || words='apply compile diff explain history import lint place plan pull rollback show simulate snapshot status why --help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _confc confc
