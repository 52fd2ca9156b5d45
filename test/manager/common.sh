# shellcheck shell=bash
# What the tests of the grid's commands share. Each takes the path of granule.
here=$(realpath "$(dirname "$0")")
PATH=$(realpath "$(dirname "$1")"):$PATH
# shellcheck source=test/support/checks.sh
source "$here/../support/checks.sh"
bwrap --unshare-user --dev-bind / / true || exit 77
example=$here/../../docs/examples/paint.json

start_manager() {
  : >manager.log
  granule manager --state state "$@" &>>manager.log &
  # shellcheck disable=SC2034
  manager=$!
  eventually grep -q granule:// manager.log
  GRANULE_MANAGER=$(<state/access)
  export GRANULE_MANAGER
}

of_run() { granule status "$1" --json | jq -r "$2"; }
run_has() { [[ $(of_run "$1" "$2") == true ]]; }

# The example, changed by a jq filter.
example_with() { jq "$1" "$example"; }

# Submits the example at the video's own pace, and waits until frames come through.
start_slow_run() {
  run=$(example_with '.stages[2].parameters.real_time = true' | granule submit -)
  eventually run_has "$run" '.live.stages[-1].items > 3'
}
