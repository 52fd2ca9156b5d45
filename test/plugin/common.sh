# shellcheck shell=bash
# What the tests of exported stages share. Each takes the build folder, and runs in a new folder.
source_folder=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
# shellcheck source=test/support/checks.sh
source "$source_folder/test/support/checks.sh"
mkdir outputs
echo cm >unit

# Where `stage` looks for a name, and the program that `run` starts.
stages=$build/test/plugin/stages
rank_program=$build/bin/granule-rank

explain_failure() { grep -sv '^progress\|^preview' events ./*.log || true; }

# Usage: stage NAME-OR-PATH [RANK [PARAMETERS]]. A rank that ends in + lets it move.
stage() {
  local code=$1 rank=${2:-0} movable=false
  [[ $code == */* ]] || code=$stages/$code.so
  [[ $rank != *+ ]] || movable=true
  printf '{"name": "%s", "code": "%s", "rank": %d, "movable": %s, "parameters": {%s}}' \
    "$(basename "$code" .so)" "$code" "${rank%+}" $movable "${3-}"
}

# Usage: run RANKS STAGE... 0 means no mpirun. Leaves what the ranks told their hosts in said/RANK,
# and all of it in `events`. A rank runs in the folder rank<RANK>, if there is one.
run() {
  local IFS=, launcher=() status=0
  echo "{\"outputs\": \"outputs\", \"stages\": [${*:2}]}" >job.json
  (($1 == 0)) || launcher=(mpirun -n "$1")
  rm -rf said && mkdir said
  # shellcheck disable=SC2016  # Each rank's shell expands it.
  timeout 100 "${launcher[@]}" sh -c 'rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}
    cd "rank$rank" 2>/dev/null; exec "$0" "$1/job.json" >"$1/said/$rank" 2>&1' \
    "$rank_program" "$PWD" &>launcher.log || status=$?
  cat said/* >events
  return $status
}

# Evaluates a jq filter on the report.
report() { sed -n '/^report {/,/^}/{s/^report //;p}' events | jq -c "$1"; }

# Usage: run_fails MESSAGE RANKS STAGE... Some rank must own the fault.
run_fails() {
  ! run "${@:2}" || fail "it ran"
  grep -qF -- "failed $1" events || fail "no '$1'"
}
