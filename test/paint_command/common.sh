# shellcheck shell=bash
# What the tests of granule paint share. Each takes the program's path, and runs in a new folder.
granule=$(realpath "$1")
# shellcheck source=test/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
export XDG_RUNTIME_DIR=$scratch
# An X server that is killed leaves its socket behind.
last_signal=TERM

# How many ranks `paint` runs on; 0 for no mpirun.
ranks=0

explain_failure() { echo "on $ranks ranks"; }

paint() {
  local launcher=()
  ((ranks == 0)) || launcher=(mpirun -n "$ranks")
  timeout 60 "${launcher[@]}" "$granule" paint "$@"
}

ff() { ffmpeg -nostdin -v error -y "$@"; }

# Makes the video $1 of $2 seconds, with sound. Further arguments are ffmpeg's.
make_video() { ff -f lavfi -i "testsrc=s=96x64:r=10:d=$2" -f lavfi -i "sine=d=$2" "${@:3}" "$1"; }

probe() { ffprobe -v error -of default=nw=1:nk=1 -select_streams "$2" -show_entries "$3" "$1" | xargs; }

# Checks that `paint` fails with status 2 and one line of ours, which contains $1.
refused() {
  local status=0
  paint "${@:2}" </dev/null 2>errors || status=$?
  same "$status $(grep -c '^granule paint: ' errors)" "2 1"
  grep -qF -- "$1" errors || fail "no '$1' in: $(<errors)"
}
