#!/usr/bin/env bash
set -euo pipefail

# 940 is "missing return statement", which a build with -Werror all-warnings would stop at too.
"${NVCC:-nvcc}" -std=c++17 -O2 --expt-relaxed-constexpr --diag-error 940 -I"$PREFIX/include" \
	transpose.cu -o transpose

./transpose
install -D transpose "$PREFIX/bin/transpose"
