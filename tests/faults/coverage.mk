# `make coverage` runs the tests under gcov and prints the share of lines that ran, by layer.
# Each file's lines are in build/coverage/report/index.html.

COVERAGE := $(BUILD)/coverage

.PHONY: coverage

coverage:
	@mkdir -p $(COVERAGE)/report
	@find $(COVERAGE) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERAGE) CC=gcc CFLAGS='-O0 --coverage -fprofile-update=atomic' test
	@gcovr --root . --filter src/ --html-details $(COVERAGE)/report/index.html \
		--csv $(COVERAGE)/report/files.csv $(COVERAGE)/src
	@awk -F '[,/]' 'NR > 1 { for (i = 1; i <= 2; i++) { lines[$$i] += $$(NF - 8); ran[$$i] += $$(NF - 7) } } \
		END { for (part in lines) printf "%-8s %5.1f%% of %d lines\n", part, \
			100 * ran[part] / lines[part], lines[part] }' $(COVERAGE)/report/files.csv | sort
