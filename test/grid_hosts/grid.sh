# shellcheck shell=bash
# Starts and drives a grid on the hosts of test/support/hosts, with its manager on host0. It needs
# $build, and $private, the folder of which each host has its own. $run is the latest run, or else 1.
: "${build:?}" "${private:?}"
# shellcheck source=test/support/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/checks.sh"
cd "$private" || exit

explain_failure() {
  tail -n 10 ./*.log
  granule logs
  latest_run | jq -c 'del(.pipeline)'
}

granule() { "$build/bin/granule" "$1" --state "$private/manager" "${@:2}"; }

# Usage: asks JQ-CONDITION COMMAND... It pauses after a no, since asking takes a few processes.
asks() {
  [[ $("${@:2}" 2>/dev/null | jq "$1") == true ]] && return
  sleep 0.4
  return 1
}

latest_run() { granule status --json "${run-1}"; }
run_is() { asks "$1" latest_run; }
all_are_idle() { asks "map(select(.state == \"idle\")) | length == $1" granule hosts --json; }

# The manager serves the folder `served`.
start_grid() {
  local host join
  mkdir served
  granule manager --listen 10.77.0.1 --serve served &>manager.log &
  eventually all_are_idle 0
  join=$(granule hosts --join)
  for host in $HOSTS; do
    on "$host" "echo \$\$; exec $build/bin/granule host --state host $join" >"$host.pid" 2>"$host.log" &
  done
  disown -a  # They end with the hosts.
  eventually all_are_idle "$(wc -w <<<"$HOSTS")"
}
