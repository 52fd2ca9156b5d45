# shellcheck shell=bash
# What a sanitized program needs in order to run under Open MPI.
support=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
export LSAN_OPTIONS=suppressions=$support/leaks.supp:print_suppressions=0
# A stage carries a copy of Granule that gives way to the rank's.
export ASAN_OPTIONS=detect_odr_violation=0
# One thread may fill the buffer of another's request, and Open MPI's atomics are not instrumented.
export TSAN_OPTIONS=suppressions=$support/races.supp:ignore_noninstrumented_modules=1
export UBSAN_OPTIONS=print_stacktrace=1
export ASAN_SYMBOLIZER_PATH=/usr/bin/llvm-symbolizer TSAN_SYMBOLIZER_PATH=/usr/bin/llvm-symbolizer

# Open MPI unloads its plugins, and their leaks would then have no name to be suppressed by.
keeper=$support/../../build/keep-plugins.so
mkdir -p "${keeper%/*}"
echo 'int dlclose(void* library) { return 0; }' | cc -shared -fPIC -x c - -o "$keeper"
export LD_PRELOAD=$keeper
