# The tests, and the checks on the source. Other parts add theirs to TEST_STAGES.
TEST_STAGES += lint test-c test-python test-emulated test-reproducible

.PHONY: test checked lint test-c test-python test-emulated test-reproducible test-long-counts
test: setup test-packages ## Install what the tests need, and run them all
	@$(MAKE) firmware renode
	@for stage in $(TEST_STAGES); do echo "== $$stage"; $(MAKE) $$stage || exit; done

checked_options = -DISOSIGN_CHECKED=ON -DISOSIGN_TESTS=ON -DUNITY_DIR="$(UNITY_DIR)"
run_c_tests = ctest --test-dir build/$(1) -j $(JOBS) --output-on-failure --no-tests=error --progress

# The host's build with contracts enforced: the C tests, and the library that Python tests call.
checked: $(UNITY_DIR)/unity.c
	@$(call configure,build/check,$(checked_options))
	@$(call build_quietly,build/check,$(if $(TARGET),--target $(TARGET)))

# Natively and on AArch64 with every prime; on portable C with the smallest of each family.
test-c: checked ## Run the C tests: natively, on AArch64 and on portable C
	@$(call run_c_tests,check)
	@$(call configure,build/check-aarch64,$(checked_options) --toolchain cmake/aarch64-linux.cmake -DISOSIGN_PORT=none)
	@$(call build_quietly,build/check-aarch64)
	@$(call run_c_tests,check-aarch64)
	@$(MAKE) test-c-portable ISOSIGN_SETS="signhd254;sidh503"

.PHONY: test-c-portable
test-c-portable: $(UNITY_DIR)/unity.c
	@$(call configure,build/check-portable,$(checked_options) -DISOSIGN_KERNELS=portable -DISOSIGN_PORT=none)
	@$(call build_quietly,build/check-portable)
	@$(call run_c_tests,check-portable)

test-python: host checked firmware ## Run pytest, with the end-to-end suite on the native port
	$(PYTHON) -m pytest -q -n $(JOBS) --dist loadfile

# The end-to-end suite again, on the bare port: its quick set, and on the Raspberry Pi's image all but the long tests.
test-emulated: host firmware ## Run the end-to-end suite on the emulated boards
	@$(MAKE) -j $(JOBS) --output-sync $(addprefix test-on-,qemu-rpi3 $(EMULATOR) qemu-a57 qemu-a15)

test-on-%:
	ISOSIGN_DEVICE=$* $(PYTHON) -m pytest -q -m $(if $(filter qemu-rpi3,$*),"not long",quick) tests/e2e

# The second build is of a copy in another folder, and takes nothing from a compiler cache.
test-reproducible: firmware ## Build the bare images again elsewhere, and compare the bytes
	@set -e; copy=$$(mktemp -d -t "isosign copy.XXXXXX"); trap 'rm -rf "$$copy"' EXIT; \
	git ls-files -z | xargs -0 cp --parents -t "$$copy"; \
	CCACHE_DISABLE=1 $(MAKE) -C "$$copy" firmware FIRMWARE_DIR=elsewhere; \
	for image in $(BARE_BOARDS:%=%/isosign.elf) rpi3/kernel8.img; do cmp "$(FIRMWARE_DIR)/$$image" "$$copy/elsewhere/$$image"; done

test-long-counts: host ## Check the bare port's counters past 2^32, and entropy past 2^16 requests (slow)
	ISOSIGN_SWEEP=1 $(PYTHON) -m pytest tests/ports/bare -k "two_to_the_32 or ring_index" $(PYTEST)

# These need Zephyr's headers, so clang-tidy reads them in `make zephyr-lint`.
ZEPHYR_FILES = $(filter firmware/port/zephyr/%.c zephyr/%.c boards/%.c tests/ports/zephyr/%.c examples/zephyr/%.c,$(C_FILES))
C_FILES = $(shell git ls-files '*.[ch]' ':!firmware/generated')
lint: host checked firmware linux-bench ## Run the generator's check, ruff, mypy, clang-format and clang-tidy
	$(PYTHON) -m tools.generate --check
	$(PYTHON) -m ruff check --quiet
	$(PYTHON) -m ruff format --check --quiet
	$(PYTHON) -m mypy --strict
	@clang-format --dry-run --Werror $(C_FILES)
	@$(PYTHON) -m tools.lint $(addprefix --build build/,check host $(BARE_BOARDS:%=firmware/%) linux $(LINT_BUILDS)) \
	  $(filter-out $(ZEPHYR_FILES),$(filter %.c,$(C_FILES)))

# After a change to how the signer samples. Keys must not change.
.PHONY: nist-answers
nist-answers: | $(PYTHON) ## Write the known answers of NIST's interface again
	PYTHONPATH=. $(PYTHON) tests/library/nist_answers.py

# The end-to-end suite, on the port that ISOSIGN_DEVICE and ISOSIGN_IMAGE choose. PYTEST="-m quick" runs the short set.
.PHONY: test-e2e test-install
test-e2e: host ## Run the end-to-end suite on ISOSIGN_DEVICE
	$(PYTHON) -m pytest tests/e2e $(PYTEST)

test-install: | $(PYTHON) ## Build the package, and install it in new environments
	$(PYTHON) -m pytest tests/host/install

# Every case of the device's fault tests, of which `make test` runs a seeded sample.
.PHONY: test-faults
test-faults: host firmware-virt ## Run every case of the fault tests (slow)
	ISOSIGN_SWEEP=1 $(PYTHON) -m pytest -rP --show-capture=stdout tests/device

# The long runs of Π-signHD and FastSQIsignHD, of which `make test` runs a seeded sample.
.PHONY: test-signhd-sweep signhd-cases

# 10,000 signatures of each scheme over 100 keys.
test-signhd-sweep: host ## Make and verify 10,000 signatures of each Π-signHD set (slow)
	ISOSIGN_SWEEP=1 $(PYTHON) -m pytest -rP tests/schemes/signhd

signhd-cases: | $(PYTHON) ## Write Π-signHD's rejection cases again
	PYTHONPATH=.:tests $(PYTHON) -m schemes.signhd.make_cases

# Writes the labelled rejection cases of SIUS and Yoo again.
.PHONY: sidh-family-cases
sidh-family-cases: host ## Write the rejection cases of SIUS and Yoo again
	PYTHONPATH=.:host:tests $(PYTHON) -m schemes.sidh_family.make_cases
