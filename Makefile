# Shortcuts around CMake. Each installs what it needs and is missing.
#
#   make          build build/racksim
#   make demo     build it and run an example
#   make test     build everything and run every test
#   make lint     check formatting, clang-tidy, ruff and mypy
#   make format   reformat the C++ and the Python
#   make docs     rewrite docs/keys.md from the declarations
#
#   make sanitize           the C++ and command-line tests under ASan and UBSan
#   make sanitize-threads   every threaded command under TSan
#   make fuzz               fuzz each of FUZZ_TARGETS for FUZZ_SECONDS

BUILD ?= build
CMAKE_FLAGS ?=
PYTHON ?= python3
CLANG ?= clang++-22
FUZZ_TARGETS ?= quantities scenarios traces logs
FUZZ_SECONDS ?= 180

VENV := .venv
CXX_FILES = $(shell find sim models tests -name '*.[ch]pp' | sort)

.PHONY: racksim demo test lint format docs sanitize sanitize-threads fuzz configure configure-address configure-thread
# Two package installs must not overlap; Ninja uses every core anyway.
.NOTPARALLEL:

racksim: configure
	cmake --build $(BUILD) --target racksim

demo: racksim
	$(BUILD)/racksim run scenarios/helios/chat.yaml

test: configure $(VENV)/installed
	@scripts/install-packages browser
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(getconf _NPROCESSORS_ONLN)
	$(VENV)/bin/pytest --racksim-binary=$(BUILD)/racksim --numprocesses auto --dist worksteal

lint: configure $(VENV)/installed
	@scripts/install-packages lint
	@echo clang-format
	@clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	@echo clang-tidy
	@$(VENV)/bin/python scripts/tidy.py $(BUILD)

format: $(VENV)/installed
	@scripts/install-packages lint
	@echo clang-format
	@clang-format-22 -i $(CXX_FILES)
	$(VENV)/bin/ruff check --select I --fix
	$(VENV)/bin/ruff format

docs: configure
	cmake --build $(BUILD) --target test_input
	RACKSIM_WRITE_DOCS=1 $(BUILD)/tests/test_input --test-case='docs/keys.md*'

# The sanitizers' usual exit status, 1, is also that of a missed SLO.
sanitize fuzz: export ASAN_OPTIONS = exitcode=99:detect_stack_use_after_return=1
sanitize fuzz: export UBSAN_OPTIONS = exitcode=99:print_stacktrace=1
sanitize: export LSAN_OPTIONS = suppressions="$(CURDIR)/tests/support/library_leaks.txt":print_suppressions=0
sanitize-threads: export TSAN_OPTIONS = exitcode=99:halt_on_error=1

sanitize: configure-address $(VENV)/installed
	cmake --build $(BUILD)-address
	ctest --test-dir $(BUILD)-address --output-on-failure --no-tests=error --parallel $$(getconf _NPROCESSORS_ONLN)
	$(VENV)/bin/pytest --racksim-binary=$(BUILD)-address/racksim -m 'not measures_memory' --numprocesses auto --dist worksteal tests/cli

sanitize-threads: configure-thread $(VENV)/installed
	cmake --build $(BUILD)-thread --target racksim
	$(VENV)/bin/pytest --racksim-binary=$(BUILD)-thread/racksim tests/cli/test_threads.py

fuzz: configure-address
	cmake --build $(BUILD)-address --target $(FUZZ_TARGETS:=_fuzzer)
	for target in $(FUZZ_TARGETS); do tests/fuzz/run $(BUILD)-address $$target $(FUZZ_SECONDS) || exit; done

# The threaded tests are short, so their time goes to the build.
configure-address: OPTIMISE = -O1
configure-thread: OPTIMISE = -O0
configure-address configure-thread: configure-%:
	@scripts/install-packages build
	@scripts/install-packages sanitize
	cmake -G Ninja -S . -B $(BUILD)-$* --log-level=WARNING -DCMAKE_CXX_COMPILER=$(CLANG) -DCMAKE_BUILD_TYPE=Release \
	  -DCMAKE_CXX_FLAGS_RELEASE=$(OPTIMISE) -DRACKSIM_SANITIZE=$* $(CMAKE_FLAGS)

# Unlike -G, the variable leaves a folder that plain CMake has configured with its own generator.
configure:
	@scripts/install-packages build
	CMAKE_GENERATOR=Ninja cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_BUILD_TYPE=Release $(CMAKE_FLAGS)

$(VENV)/installed: pyproject.toml
	@scripts/install-packages python
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
