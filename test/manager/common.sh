# shellcheck shell=bash
# What the tests of the grid's commands share. Each takes the path of granule.
here=$(realpath "$(dirname "$0")")
PATH=$(realpath "$(dirname "$1")"):$PATH
# shellcheck source=test/support/checks.sh
source "$here/../support/checks.sh"
bwrap --unshare-user --dev-bind / / true || exit 77
example=$here/../../docs/examples/paint.json

mkdir served

start_manager() {
  : >manager.log
  granule manager --state state --serve served "$@" &>>manager.log &
  # shellcheck disable=SC2034
  manager=$!
  eventually grep -q granule:// manager.log
  GRANULE_MANAGER=$(<state/access)
  export GRANULE_MANAGER
}

frames() { ffprobe -v error -select_streams v -count_packets -show_entries stream=nb_read_packets -of csv=p=0 "$1"; }
of_run() { granule status "$1" --json | jq -r "$2"; }
run_has() { [[ $(of_run "$1" "$2") == true ]]; }

# The example for a clip of 250 tiny frames, changed by a jq filter.
example_with() {
  [[ -e served/tiny.mp4 ]] || ffmpeg -nostdin -v error -f lavfi -i testsrc=s=64x48:r=10:d=25 served/tiny.mp4
  jq ".stages[0].parameters.video = \"tiny.mp4\" | $1" "$example"
}

# Submits that at the video's own pace, and waits until frames come through.
start_slow_run() {
  run=$(example_with '.stages[2].parameters.real_time = true' | granule submit -)
  eventually run_has "$run" '.live.stages[-1].items > 0'
}
