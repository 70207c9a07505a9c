# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The tuner's surrogate is loops over floats, which GCC vectorises only when told so.

build/release/user/tune/search/%.o: COMPILE += -O3 -fno-trapping-math -fno-math-errno
