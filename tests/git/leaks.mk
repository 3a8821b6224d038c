# For sanitized runs: the leaks that are libgit2's own.

export LSAN_OPTIONS ?= suppressions=$(abspath tests/git/leaks.supp):print_suppressions=0
