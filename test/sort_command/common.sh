# shellcheck shell=bash
# What the tests of granule sort share. Each takes the program's path, and runs in a new folder.
granule=$(realpath "$1")
# shellcheck source=test/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

# What goes before the program: nothing, or mpirun and its options.
launcher=()

explain_failure() { echo "with the launcher '${launcher[*]}'"; }

ours() { "${launcher[@]}" "$granule" sort "$@"; }

# Prints $1 lines of a number, a comma and some letters, about 25 bytes each.
table() {
  awk -v count="$1" 'BEGIN {
    srand(count)
    for (i = 0; i < count; i++) printf "%d,%x,row%d\n", rand() * 1e5, rand() * 1e9, i
  }'
}

# Checks that the output and the exit status are GNU sort's, with the file $stdin as input.
like_gnu() {
  local our_status=0 their_status=0
  ours "$@" <"${stdin:-/dev/null}" >our.out 2>our.err || our_status=$?
  sort "$@" <"${stdin:-/dev/null}" >their.out 2>their.err || their_status=$?
  ((our_status == their_status)) || fail "sort $*: status $our_status, not $their_status: $(<our.err)"
  cmp our.out their.out || fail "sort $*: the output differs"
}

# Checks that a command fails with status 2 and one line of ours, which contains $1.
refused() {
  local status=0
  "${@:2}" </dev/null 2>our.err || status=$?
  ((status == 2)) || fail "${*:2}: status $status, not 2"
  (($(grep -c '^granule sort: ' our.err) == 1)) || fail "${*:2}: not one message: $(<our.err)"
  grep -qF -- "$1" our.err || fail "${*:2}: no '$1' in: $(<our.err)"
}

# Fills many/ with a thousand parts of the sorted file $1, and with copies that are too large to be
# read at once. Their lines, sorted, go in the file expected.
make_many_inputs() {
  mkdir many
  split -a 3 -n r/1000 "$1" many/
  for copy in {1..12}; do ln "$1" "many/whole$copy"; done
  sort many/* >expected
}

# Checks that a slow sort of the file $1 shows progress on a terminal, and nowhere else.
shows_progress() {
  slowly() { (cat "$1" && sleep 1.1 && cat "$1") >"$2"; }
  mkfifo shown hidden
  slowly "$1" shown &
  slowly "$1" hidden &
  ours hidden -o out 2>our.err &
  script -qec "${launcher[*]} '$granule' sort shown -o out" /dev/null </dev/null >terminal
  wait $!
  grep -q 'reading: ' terminal || fail "no progress on a terminal"
  [[ ! -s our.err ]] || fail "progress without a terminal: $(<our.err)"
}
