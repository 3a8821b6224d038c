#!/usr/bin/env bash
set -euo pipefail

mkdir -p "$PREFIX/bin"
if command -v "${NVCC:-nvcc}" >/dev/null; then
	"${NVCC:-nvcc}" -o "$PREFIX/bin/row-sums" row_sums.cu
else
	echo "There is no nvcc, so only the CPU side is built."
	"${CXX:-c++}" -x c++ -o "$PREFIX/bin/row-sums" row_sums.cu
fi
"$PREFIX/bin/row-sums"
