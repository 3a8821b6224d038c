# Linters and type checks. `make lint FILES='a.c b.h'` limits the C checks to those files.

FILES ?= $(shell find src tests -name '*.[ch]' -not -path '*/cases/*')
SCRIPTS = $(shell grep -rlE '^#!.*\b(ba)?sh$$|^# shellcheck shell=' .ci recipes tests docs)
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES)))

.PHONY: format lint lint-format lint-tidy lint-cppcheck lint-scripts lint-layers

format:
	@clang-format -i $(FILES)

lint: lint-format lint-tidy lint-cppcheck lint-scripts lint-layers

lint-format:
	@clang-format --dry-run -Werror $(FILES)

lint-tidy: $(PROGRAM)
	@$(MAKE) -s --no-print-directory $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -Itests $(CMOCKA_CFLAGS) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

lint-cppcheck: $(PROGRAM)
	@cppcheck --quiet --error-exitcode=1 --std=c11 --enable=warning,performance,portability \
		--inline-suppr -Isrc -I$(BUILD)/generated $(DEFINES) $(filter src/%.c,$(FILES))

lint-scripts:
	@shellcheck -x -P SCRIPTDIR $(SCRIPTS)
	@flake8 tests

lint-layers:
	@.ci/layers
