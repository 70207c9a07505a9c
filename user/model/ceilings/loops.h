/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The loops in loops.S, each named for the bytes in its vectors. */
#pragma once

/* In one pass. */
#define PEAK_INSTRUCTIONS 56
#define CLOCK_CYCLES 100

#ifndef __ASSEMBLER__
#include <stddef.h>

/* @bytes is a multiple of STREAM_BLOCK. A loop that streams nothing heeds only @passes. */
typedef void timed_loop(double *a, double *b, double *c, double *d, size_t bytes, size_t passes);

timed_loop loop_load_16, loop_load_32, loop_load_64;
timed_loop loop_copy_16, loop_copy_32, loop_copy_64;
timed_loop loop_triad_16, loop_triad_32, loop_triad_64;
timed_loop loop_schoenauer_16, loop_schoenauer_32, loop_schoenauer_64;
timed_loop loop_update_16, loop_update_32, loop_update_64;
timed_loop loop_scalar_16, loop_simd_16, loop_simd_32, loop_simd_64, loop_fma_32, loop_fma_64;
timed_loop loop_clock;
#endif
