# The fault injector for tests/scenarios/faults.sh, and `make test-unprivileged`.

INJECTOR := $(BUILD)/tests/faults/inject

.PHONY: test-unprivileged

scenarios: $(INJECTOR)

# Without CFLAGS: it starts thousands of times, and a sanitizer would only slow it.
# The kernel headers of conda-forge's oldest sysroot are too old for it.
$(INJECTOR): tests/faults/inject.c tests/faults/calls.c tests/faults/calls.h | $(SETUP)
	@mkdir -p $(@D)
	@if $(CC) -E -dM -include linux/seccomp.h -x c /dev/null | grep -q NOTIF_FLAG_CONTINUE; then \
		$(CC) -std=c17 -Itests $(DEFINES) -O2 -pthread $(WARNINGS) $(if $(WERROR),-Werror) \
			-o $@ $(filter %.c,$^); \
	else touch $@.unsupported; fi

test-unprivileged: $(PROGRAM) $(SUITES) $(INJECTOR)
	+tests/faults/unprivileged test
