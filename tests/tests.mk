# The cmocka suites (tests/LAYER/test_*.c) and the command scenarios (tests/scenarios/*.sh).

CMOCKA_CFLAGS = $(call lazily,CMOCKA_CFLAGS,$(PKG_CONFIG) --cflags cmocka)
CMOCKA_LIBS = $(call lazily,CMOCKA_LIBS,$(PKG_CONFIG) --libs cmocka)

SUITE_SOURCES := $(sort $(wildcard tests/*/test_*.c))
SUITES := $(SUITE_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test suites scenarios sanitize

test: suites scenarios

suites: $(SUITES)
	@failed=; for suite in $^; do $$suite || failed="$$failed $$suite"; done; \
	[ -z "$$failed" ] || { echo "failed:$$failed"; exit 1; }

scenarios: $(PROGRAM)
	FEEDPATCH=$(abspath $(PROGRAM)) tests/run-scenarios $(SCENARIOS)

sanitize:
	$(MAKE) BUILD=$(BUILD)/sanitize CC=clang CFLAGS='-O1 -g $(SANITIZERS)' WERROR=1 test

$(BUILD)/tests/%.o: ALL_CPPFLAGS += -Itests $(CMOCKA_CFLAGS)

$(SUITES): %: %.o $(SUPPORT_OBJECTS) $(LIBRARY)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LIBS) $(CMOCKA_LIBS)

-include $(SUITES:=.d) $(SUPPORT_OBJECTS:.o=.d)
