/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Hides glibc's namesake, which under -ffast-math promises vector functions that musl lacks. */
#include <bits/libm-simd-decl-stubs.h>
