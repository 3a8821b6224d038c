# shellcheck shell=bash
# Small sources and recipes, for the scenarios of prepare, downloads and the cache.

# make_demo: the folder demo-1.0, demo.tar.gz of it, and fix.patch, which `series` lists.
make_demo() {
	write demo-1.0/src/calc.c one two three
	write demo-1.0/configure true
	chmod +x demo-1.0/configure
	seq 60000 >demo-1.0/data
	tar czf demo.tar.gz demo-1.0
	write fix.patch '--- a/src/calc.c' '+++ b/src/calc.c' '@@ -1,3 +1,3 @@' ' one' -two +2 ' three'
	write series fix.patch
}

# recipe FILE SOURCE...: a meta.yaml or recipe.yaml. Each source is its lines, joined by '; '.
recipe() {
	local source
	{
		printf 'package:\n  name: demo\n  version: "1.0"\nsource:\n'
		for source in "${@:2}"; do
			echo "  - ${source//; /$'\n    '}"
		done
	} | write "$1"
}

# pinned FILE [URL]: the lines of a source for the file, with its checksum.
pinned() {
	echo "url: ${2-file://$PWD/$1}; sha256: $(sha256 "$1")"
}

# lists FOLDER PATH...: the folder holds just these files and links.
lists() {
	equal "$(cd "$1" && find . ! -type d | cut -c 3- | sort | xargs -d '\n')" "${*:2}"
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
	for _ in {1..3000}; do
		! "$@" || return 0
		sleep 0.02
	done
	fail "never came true: $*"
}
