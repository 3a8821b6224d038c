# Builds the example feedstocks with feedpatch, into scratch prefixes under $(DEMO).

DEMO := $(BUILD)/demo
HISTOGRAM_FILES := histogram.cu histogram.h
MICROMAMBA ?= micromamba

.PHONY: demo demo-cutlass

# Not compressed, and with every field fixed, so that the recipe's checksum holds on any machine.
$(DEMO)/histogram-1.1.tar: $(HISTOGRAM_FILES:%=recipes/abseil-histogram/upstream/%) | $(SETUP)
	@mkdir -p $(@D)
	@tar -cf $@ -C $(<D) --format=ustar --blocking-factor=20 --mtime=@0 --mode=0644 \
		--owner=0 --group=0 --numeric-owner --transform='s|^|histogram-1.1/|' $(HISTOGRAM_FILES)

# A copy, so that no system header is ever rewritten.
$(DEMO)/abseil-env.ok: | $(SETUP)
	@$(PKG_CONFIG) --exists absl_hash || { echo "demo: Abseil is missing; run make setup"; exit 1; }
	@rm -rf $(@:.ok=) && mkdir -p $(@:.ok=)/include $(@:.ok=)/lib
	@cp -RL "$$($(PKG_CONFIG) --variable=includedir absl_hash)/absl" $(@:.ok=)/include
	@cp -L "$$($(PKG_CONFIG) --variable=libdir absl_hash)"/libabsl_* $(@:.ok=)/lib
	@touch $@

demo: $(PROGRAM) $(DEMO)/histogram-1.1.tar $(DEMO)/abseil-env.ok
	@rm -rf $(DEMO)/abseil-work
	TARBALLS=$(abspath $(DEMO)) $(PROGRAM) build recipes/abseil-histogram \
		--prefix $(DEMO)/abseil-env --into $(DEMO)/abseil-work --cache $(DEMO)/cache --offline

# The headers need none of the package's dependencies.
$(DEMO)/cutlass-env.ok:
	@rm -rf $(@:.ok=)
	$(MICROMAMBA) create -qy -p $(abspath $(@:.ok=)) -c conda-forge --no-deps cutlass=3.1.0
	@touch $@

BUILD_CUTLASS = $(PROGRAM) build recipes/cutlass-transpose --prefix $(DEMO)/cutlass-env \
	--into $(DEMO)/cutlass-work --log $(DEMO)/cutlass.log --cache $(DEMO)/cache --offline

demo-cutlass: $(PROGRAM) $(DEMO)/cutlass-env.ok
	@command -v "$${NVCC:-nvcc}" >/dev/null || { echo "demo-cutlass: this needs nvcc"; exit 1; }
	@rm -rf $(DEMO)/cutlass-work
	@echo "=== Without the rule, the build must fail"
	! $(BUILD_CUTLASS) --no-rules
	@grep -q 'missing return statement' $(DEMO)/cutlass.log
	@rm -rf $(DEMO)/cutlass-work
	@echo "=== With the rule"
	$(BUILD_CUTLASS)
