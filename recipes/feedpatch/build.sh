#!/usr/bin/env bash
set -euo pipefail

# The builders set BUILD to a machine triplet; the Makefile means a folder by it.
read -ra targets <<<"${TEST_TARGETS-}"
make -j"$CPU_COUNT" BUILD=build all "${targets[@]}"
make BUILD=build install PREFIX="$PREFIX"
