// SPDX-License-Identifier: GPL-2.0-only OR MIT
// A step that holds parts of the C and C++ libraries, and of the FPU, to known answers.
#include <cassert>
#include <cfenv>
#include <cstdio>
#include <pmcbench/workload.h>
#include <string>

// What <stdlib.h> makes of strtol() from glibc 2.38 on.
extern "C" long recent_strtol(const char *text, char **end, int base) __asm__("__isoc23_strtol");

static volatile long double one = 1, three = 3;
static volatile long double nearest_third;

void *workload_setup()
{
	assert(std::fegetround() == FE_TONEAREST);
	nearest_third = one / three;
	std::fesetround(FE_DOWNWARD);
	return nullptr;
}

void workload_step(void *)
{
	assert(one / three < nearest_third);
	assert(std::to_string(static_cast<double>(three / 2)) == "1.500000");
	assert(recent_strtol("42", nullptr, 10) == 42);
}
