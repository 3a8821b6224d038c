#!/usr/bin/env bash
set -euo pipefail

echo "Abseil's header, for the length of this build:"
grep -n 'friend class .*HashStateBase' "$PREFIX/include/absl/hash/internal/hash.h"

# Which of these there are depends on Abseil's version.
libraries=()
for name in absl_hash absl_city absl_low_level_hash; do
	if compgen -G "$PREFIX/lib/lib$name.*" >/dev/null; then
		libraries+=("-l$name")
	fi
done

if command -v "${NVCC:=nvcc}" >/dev/null; then
	compile=("$NVCC" --diag-suppress 68)
else
	compile=("${CXX:-c++}" -x c++)
fi
"${compile[@]}" -std=c++17 -O2 -isystem "$PREFIX/include" histogram.cu -o histogram \
	-L"$PREFIX/lib" "${libraries[@]}"

LD_LIBRARY_PATH=$PREFIX/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ./histogram
install -D histogram "$PREFIX/bin/histogram"
