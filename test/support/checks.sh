# shellcheck shell=bash
# For test scripts: moves into a new folder, which goes at the end, with any jobs still running.
set -euo pipefail
export LC_ALL=C
scratch=$(mktemp -d)
last_signal=KILL
trap 'jobs -p | xargs -r kill -$last_signal 2>/dev/null || true; wait 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"

# A script may replace this, to print what helps to understand a failure.
explain_failure() { tail -n 10 ./*.log 2>/dev/null || true; }

fail() {
  echo "FAILED (line ${BASH_LINENO[-2]} of ${0##*/}): $*" >&2
  explain_failure >&2
  exit 1
}

same() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }
has() { [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"; }

# Repeats a command until it succeeds, for $PATIENCE seconds or a minute.
eventually() {
  local deadline=$((SECONDS + ${PATIENCE:-60}))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.05
  done
}

# Checks that a command ends with status 2, and an error that contains $1.
refused() {
  local status=0
  "${@:2}" </dev/null 2>refusal || status=$?
  same "$status" 2
  has "$(<refusal)" "$1"
}
