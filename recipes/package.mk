# The conda package, and the proof that recipes can use it. See docs/install.md.

PACKAGE := $(abspath $(BUILD))/package
CHANNEL := $(PACKAGE)/channel
CHANNELS := -c file://$(CHANNEL) -c conda-forge
EXAMPLE := recipes/fmt-playlist
RATTLER_BUILD ?= rattler-build
CONDA_BUILD_PROGRAM ?= conda-build
MICROMAMBA ?= micromamba
PACKAGE_TESTS ?= test
PACKAGE_CHECKS := package-rattler-build package-conda-build package-installed

# Caches of their own, since the checks are there to catch a feedpatch that damages one. The
# recipe's make must not inherit this one's variables.
IN_PACKAGE_SANDBOX = env -u MAKEFLAGS -u MAKELEVEL RATTLER_CACHE_DIR=$(PACKAGE)/rattler-cache \
	CONDA_PKGS_DIRS=$(PACKAGE)/conda-cache

.PHONY: package package-check $(PACKAGE_CHECKS)

package:
	rm -rf $(CHANNEL) $(PACKAGE)/rattler-cache/pkgs/feedpatch-* $(PACKAGE)/conda-cache/feedpatch-*
	$(IN_PACKAGE_SANDBOX) FEEDPATCH_PACKAGE_TESTS='$(PACKAGE_TESTS)' $(RATTLER_BUILD) build \
		--recipe recipes/feedpatch --output-dir $(CHANNEL) -c conda-forge

package-check: $(PACKAGE_CHECKS)

$(PACKAGE_CHECKS): package

package-rattler-build:
	rm -rf $(PACKAGE)/by-rattler-build
	$(IN_PACKAGE_SANDBOX) $(RATTLER_BUILD) build --recipe $(EXAMPLE)/recipe.yaml \
		--output-dir $(PACKAGE)/by-rattler-build --package-format tar-bz2 $(CHANNELS)
	recipes/check-example $(PACKAGE)/by-rattler-build $(PACKAGE)/rattler-cache/pkgs

package-conda-build:
	rm -rf $(PACKAGE)/by-conda-build
	$(IN_PACKAGE_SANDBOX) $(CONDA_BUILD_PROGRAM) $(EXAMPLE) --croot $(PACKAGE)/by-conda-build \
		--package-format 1 --no-anaconda-upload --override-channels $(CHANNELS)
	recipes/check-example $(PACKAGE)/by-conda-build $(PACKAGE)/conda-cache

package-installed:
	rm -rf $(PACKAGE)/environment
	$(IN_PACKAGE_SANDBOX) $(MICROMAMBA) create -qy -p $(PACKAGE)/environment \
		--override-channels $(CHANNELS) feedpatch
	$(call try_installed,$(PACKAGE)/environment)
