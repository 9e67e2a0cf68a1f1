# Shortcuts over CMake. Each first installs, or lists, the packages that it lacks.
BUILD ?= build
CMAKE_FLAGS ?=
# The tests labelled slow need emulators or a browser. `.ci/run` runs them too.
CTEST_FLAGS ?= --label-exclude slow
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
DEMO_FLAGS ?= $(if $(DISPLAY)$(WAYLAND_DISPLAY),--window,--replay examples/planet-defence/recordings/victory.json)

.PHONY: all demo test bench vscode test-vscode clean
.NOTPARALLEL:
# Some tests run make themselves, and must not inherit these variables.
unexport MAKEFLAGS MAKELEVEL BUILD

all:
	@scripts/require build
	@CMAKE_GENERATOR=Ninja cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD) --parallel $(JOBS) --target product

demo: all
	$(BUILD)/bin/cherub run examples/planet-defence $(DEMO_FLAGS)

test: all
	@scripts/require test
	@cmake --build $(BUILD) --parallel $(JOBS)
	@ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

bench: all
	@scripts/require bench node browser
	@cmake --build $(BUILD) --parallel $(JOBS)
	bench/compare --build $(BUILD) $(BENCH_FLAGS)

vscode:
	@scripts/require node
	@mkdir -p $(BUILD)
	@scripts/with-packages vscode npm run --silent build
	@scripts/with-packages vscode vsce package --no-dependencies --allow-missing-repository --skip-license \
	    --out "$(abspath $(BUILD))/cherub.vsix"

# It needs code-server on the PATH, which Debian does not package.
test-vscode: all vscode
	@scripts/require browser
	CHERUB="$(abspath $(BUILD))/bin/cherub" CHERUB_VSIX="$(abspath $(BUILD))/cherub.vsix" node vscode/out/editor.test.js

clean:
	rm -rf $(BUILD)
