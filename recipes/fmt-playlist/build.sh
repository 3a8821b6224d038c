#!/usr/bin/env bash
set -euo pipefail

# Listed under `patches:`, the one that upstream has merged would stop conda-build.
feedpatch apply "$RECIPE_DIR"/patches/*.patch

# fmt's header is mended while the compiler runs, and restored before the builder packages $PREFIX.
mkdir -p "$PREFIX/bin"
read -ra flags <<<"$CXXFLAGS $LDFLAGS"
feedpatch rewrite --prefix "$PREFIX" --rules fmt-range-adl -- \
	"$CXX" "${flags[@]}" -std=c++17 -o "$PREFIX/bin/playlist" playlist.cpp -lfmt
