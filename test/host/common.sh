# shellcheck shell=bash
# What the tests of granule host share. Each takes the build folder, and runs in a new folder.
build=$(realpath "$1")
bin=$build/bin stages=$build/test/host/stages
bwrap --unshare-user --dev-bind / / true || exit 77
# shellcheck source=test/support/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/checks.sh"

export OWNERS_SECRET=1
echo secret >secret

manager_options=()
# What a daemon's command starts with, and each one's process.
launcher=()
declare -A daemons

explain_failure() {
  [[ -z ${run-} ]] || logs | tail -n 40
  tail -n 5 ./*.log
}

# Usage: api PATH [CURL OPTION...]
api() { curl -sk --noproxy '*' -H "Authorization: Bearer $(<manager/token)" "${@:2}" "$origin/api/$1"; }

start_manager() {
  : >manager.log
  "$bin/granule-manager" --state manager --port "${port:-0}" --serve "$stages" \
    "${manager_options[@]}" &>manager.log &
  manager=$!
  eventually grep -q granule:// manager.log
  join=$(grep -o 'granule://.*' manager.log) origin=$(grep -o 'http[^#]*[0-9]' manager.log | head -n 1)
  port=${origin##*:}
}

# Evaluates a jq filter on a host, or on the last run.
host() { api hosts | jq -r --arg name "$1" ".[] | select(.name == \$name) | $2"; }
of_run() { api "runs/$run" | jq -r "$1"; }
# These two are polled, and jq is slow to start.
host_is() { [[ $(api hosts) =~ \"name\":\"$1\"[^}]*\"state\":\"$2\" ]]; }
run_is() { [[ $(api "runs/$run") =~ \"state\":\"($1)\" ]]; }
logs() { api "runs/$run/logs" | jq -r '.[] | "\(.host): \(.text)"'; }
has_logged() { [[ $(logs) == *"$1"* ]]; }

# Usage: start_daemon NAME [OPTION...]
start_daemon() {
  "${launcher[@]}" "$bin/granule-host" --name "$1" --state "$1" "${@:2}" "$join" &>"$1.log" &
  daemons[$1]=$!
}

start_host() {
  start_daemon "$@"
  eventually host_is "$1" idle
}

# Usage: stage NAME HOST [PARAMETERS]
stage() { printf '{"url": "%s.so", "host": "%s", "parameters": {%s}}' "$1" "$2" "${3-}"; }

submit() {
  local IFS=, answer
  answer=$(api runs -H 'Content-Type: application/json' -d "{\"stages\": [$*]}")
  run=$(jq -e .id <<<"$answer") || fail "$answer"
}

# Usage: intrude DEED [ITEMS [HOST]]. The items come from the host ada.
intrude() {
  submit "$(stage tick ada "\"count\": ${2-3}")" "$(stage intruder "${3-ada}" \
    "\"deed\": \"$1\", \"folder\": \"${folder-$scratch}\", \"port\": $port, \"process\": $manager")"
}

# Usage: ends STATE [PART OF ITS MESSAGE]
ends() {
  eventually run_is 'done|stopped|failed'
  same "$(of_run .state)" "$1"
  has "$(of_run .message)" "${2-}"
}

stop() { api "runs/$run/stop" -H 'Content-Type: application/json' -d "{\"force\": $1}" >/dev/null; }

descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

are_gone() { ! ps -o stat= -p "$*" | grep -qv Z; }
is_childless() { [[ -z $(descendants "${daemons[$1]}") ]]; }
