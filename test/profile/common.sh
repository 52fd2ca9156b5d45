# shellcheck shell=bash
# What the tests of granule profile share. Each takes the program's path, and runs in a new folder.
granule=$(realpath "$1")
programs=$(realpath "$(dirname "$0")/programs")
# shellcheck source=test/support/checks.sh
. "$(dirname "$0")/../support/checks.sh"
# By default mpirun takes seconds to end a job.
export OMPI_MCA_odls_base_sigkill_timeout=0

# Builds programs/$1.c as any user would.
build() { mpicc -o "$1" "$programs/$1.c" "${@:2}"; }

# Usage: profile RANKS [OPTION...] PROGRAM [ARGUMENT...]
profile() {
  rm -f report.json
  mpirun -n "$1" "$granule" profile --report=report.json "${@:2}"
}

# Whether a condition in jq's language is true of report.json.
holds() {
  jq -e 'def call(name): first(.profile.calls[] | select(.name == "MPI_" + name)) // null;
    def moved(name): call(name) | [.calls, .bytes_sent, .bytes_received];
    def near(value): . - value | fabs < 0.05;
    '"$1" report.json >/dev/null
}

expect() {
  local condition
  for condition; do
    holds "$condition" || fail "not so: $condition, in $(jq -c . report.json)"
  done
}
