# Builds, installs and checks the C library on ELF systems. docs/c.md is the manual.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
CARGO ?= cargo
CBINDGEN ?= cbindgen

# Its number changes only when a program built against an older header would break.
SONAME := libpqinv_c.so.0
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
BUILD := $(shell $(CARGO) metadata --no-deps --format-version 1 | \
	sed 's/.*"target_directory":"\([^"]*\)".*/\1/')/release
STAGE := $(BUILD)/c-check

# nodelete: the pool's threads run the library's code, so dlclose must leave it mapped.
COMPILE := $(CARGO) rustc --release -p pqinv-capi --lib --color never -- \
	-C link-arg=-Wl,-soname,$(SONAME) -C link-arg=-Wl,-z,nodelete --print native-static-libs

.PHONY: all install headers fresh-headers check check-headers
.NOTPARALLEL:

all:
	$(COMPILE)

# Cargo repeats rustc's list of system libraries from its cache. A C compiler adds libc and libgcc
# by itself, and naming libgcc_s would break `cc -static`.
install: all
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path))
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/pqinv.h include/pqinv_nist.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 "$(BUILD)/libpqinv_c.a" "$(DESTDIR)$(LIBDIR)"
	install -m 755 "$(BUILD)/libpqinv_c.so" "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libpqinv_c.so"
	libs=$$($(COMPILE) 2>&1 | sed -n 's/^note: native-static-libs: //p' | tr ' ' '\n' | \
		grep -vx -e -lc -e -lgcc_s | xargs) && \
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@VERSION@|$(VERSION)|' -e "s|@SYSTEM_LIBS@|$$libs|" pqinv.pc.in > "$(BUILD)/pqinv.pc"
	install -m 644 "$(BUILD)/pqinv.pc" "$(DESTDIR)$(LIBDIR)/pkgconfig"

fresh-headers:
	mkdir -p "$(BUILD)/c-headers"
	$(CBINDGEN) --quiet --config cbindgen.toml --output "$(BUILD)/c-headers/pqinv.h" src/lib.rs
	$(CARGO) run --release -p pqinv-capi --example nist_header > "$(BUILD)/c-headers/pqinv_nist.h"

headers: fresh-headers
	cp "$(BUILD)"/c-headers/*.h include

check-headers: fresh-headers
	@diff -u include "$(BUILD)/c-headers" || { echo "A header is stale: run 'make headers'."; false; }

# Every path is given, so that no setting of the caller's sends this copy elsewhere.
check: check-headers
	rm -rf "$(STAGE)"
	$(MAKE) install DESTDIR="$(STAGE)" PREFIX=/opt LIBDIR=/opt/lib INCLUDEDIR=/opt/include
	CC="$(CC)" CXX="$(CXX)" sh tests/check.sh "$(STAGE)"
