# shellcheck shell=bash
# What all commands share: help, version, and mistakes in usage.

test_version() {
	exits 0 --version
	grep -Eq '^feedpatch [0-9]+\.[0-9]+\.[0-9]+$' "$STDOUT"
}

test_unknown_command_fails_in_json_too() {
	exits 2 frobnicate --json
	json .error.status 2
	says "unknown command 'frobnicate'"
}
