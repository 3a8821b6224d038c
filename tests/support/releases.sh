# shellcheck shell=bash
# Releases of a small project, and a recipe for them, for the scenarios of `prune` and `bump`.

# lines [SED-SCRIPT]: the project's one file, of forty distinct lines, with these changes.
lines() {
	seq -f 'int value_%g = 0;' 40 | sed "${1-}"
}

# release VERSION [SED-SCRIPT]: packs demo-VERSION.tar.gz in the working folder.
release() {
	lines "${2-}" | write "trees/demo-$1/values.c"
	tar -czf "demo-$1.tar.gz" -C trees "demo-$1"
}

# change NAME SED-SCRIPT [EARLIER-SCRIPT]: writes recipe/NAME, a patch that makes the change.
change() {
	lines "${3-}" | write trees/a/values.c
	lines "${3-};$2" | write trees/b/values.c
	(cd trees && diff_trees a b) | write "recipe/$1"
}

# recipe_text VERSION BUILD-NUMBER [ENTRY...]: prints a meta.yaml for that release.
recipe_text() {
	printf '%s\n' "{% set version = \"$1\" %}" 'package:' '  name: demo' '  version: {{ version }}' \
		'source:' "  url: ${RELEASES-file://$PWD}/demo-{{ version }}.tar.gz" \
		"  sha256: $(sha256 "demo-$1.tar.gz")"
	[ $# -le 2 ] || echo '  patches:'
	[ $# -le 2 ] || printf '    - %s\n' "${@:3}"
	printf '%s\n' 'build:' "  number: $2"
}

recipe() {
	recipe_text "$@" | write recipe/meta.yaml
}

recipe_is() {
	recipe_text "$@" | diff -u - recipe/meta.yaml
}

# changes_nothing STATUS ARGUMENT...: as `exits`, and the recipe's folder stays as it was.
changes_nothing() {
	rm -rf before
	cp -a recipe before
	exits "$@"
	same_tree before recipe
}
