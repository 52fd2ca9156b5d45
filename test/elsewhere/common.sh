# shellcheck shell=bash
# What the checks of docs/cluster.md share.
set -euo pipefail
export LC_ALL=C
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the block of that page whose first line is $1.
documented() {
  awk -v first="$1" '$0 == first { inside = 1 } inside && /^```/ { exit } inside' \
    "$root/docs/cluster.md" | grep ''
}
