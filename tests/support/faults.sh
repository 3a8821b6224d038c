# shellcheck shell=bash
# Bad days for scenarios: `. "$PROJECT/tests/support/faults.sh"`.

is_sanitized() {
	grep -q __asan_init "$FEEDPATCH"
}

# sweep OPTION... -- COMMAND...: see tests/faults/sweep.py. FAULT_STRIDE=N tries every Nth call.
sweep() {
	local injector stride=1
	injector=$(dirname "$FEEDPATCH")/tests/faults/inject
	[ -x "$injector" ] || fail "$injector is missing; 'make scenarios' builds it"
	! is_sanitized || stride=7
	python3 -I "$PROJECT/tests/faults/sweep.py" --injector "$injector" \
		--stride "${FAULT_STRIDE:-$stride}" "$@"
}

# survives [OPTION... --] ARGUMENT...: feedpatch keeps its promises, whichever call goes wrong.
survives() {
	local options=()
	if [[ $1 == --* ]]; then
		while [ "$1" != -- ]; do
			options+=("$1")
			shift
		done
		shift
	fi
	sweep "${options[@]}" -- "$FEEDPATCH" "$@"
}

as_ordinary_user() {
	[ "$(id -u)" != 0 ] || skip "root may write anywhere; see 'make test-unprivileged'"
}
