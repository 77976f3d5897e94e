# Shortcuts around CMake. Each installs what it needs and is missing.
#
#   make          build build/racksim
#   make demo     build it and run an example
#   make test     build everything and run every test
#   make lint     check formatting, clang-tidy, ruff and mypy
#   make format   reformat the C++ and the Python
#   make docs     rewrite docs/keys.md from the declarations

BUILD ?= build
CMAKE_FLAGS ?=
PYTHON ?= python3

VENV := .venv
CXX_FILES = $(shell find sim models tests -name '*.[ch]pp' | sort)

.PHONY: racksim demo test lint format docs configure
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
	$(VENV)/bin/pytest --racksim-binary=$(BUILD)/racksim

lint: configure $(VENV)/installed
	@scripts/install-packages lint
	@echo clang-format
	@clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	@echo clang-tidy
	@printf '%s\n' $(filter %.cpp,$(CXX_FILES)) | xargs -n 1 -P $$(getconf _NPROCESSORS_ONLN) clang-tidy-22 --quiet -p $(BUILD)

format: $(VENV)/installed
	@scripts/install-packages lint
	@echo clang-format
	@clang-format-22 -i $(CXX_FILES)
	$(VENV)/bin/ruff check --select I --fix
	$(VENV)/bin/ruff format

docs: configure
	cmake --build $(BUILD) --target test_input
	RACKSIM_WRITE_DOCS=1 $(BUILD)/tests/test_input --test-case='docs/keys.md*'

# Unlike -G, the variable leaves a folder that plain CMake has configured with its own generator.
configure:
	@scripts/install-packages build
	CMAKE_GENERATOR=Ninja cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_BUILD_TYPE=Release $(CMAKE_FLAGS)

$(VENV)/installed: pyproject.toml
	@scripts/install-packages python
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
