# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Builds the five kernels as parallel programs: make [N=SIZE] [OUTPUT=FOLDER]

KERNELS := mm dsyrk jacobi-2d 3d-stencil n-body
OUTPUT ?= build
CFLAGS ?= -O2 -march=native
# In a source tree; once pmcbench is installed, the compiler finds the header itself.
HEADERS := -I../../common/workloads/include

# Always built anew, since N may have changed.
.PHONY: all $(KERNELS)
all: $(KERNELS)

$(KERNELS):
	@mkdir -p $(OUTPUT)
	$(CC) $(CFLAGS) -fopenmp $(HEADERS) $(N:%=-DN=%) -o $(OUTPUT)/$@ $@.c main.c -lm
