// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* stream SHAPE OBJECTIVES POINTS: prints one of the tests' awkward streams. */
#include "tests/unit/support/streams.h"

#include <glib.h>
#include <stdio.h>

#define SEED 2

int main(int argc, char **argv)
{
	const struct stream_shape *shape = argc == 4 ? stream_shape(argv[1]) : nullptr;
	unsigned int objectives = shape ? strtoul(argv[2], nullptr, 10) : 0;
	size_t count = shape ? strtoul(argv[3], nullptr, 10) : 0;
	g_autofree double *values = nullptr;

	if (!objectives || !count) {
		fputs("Usage: stream SHAPE OBJECTIVES POINTS\n", stderr);
		return 2;
	}
	values = stream_generate(shape, objectives, count, SEED);
	for (size_t i = 0; i < count * objectives; i++)
		printf("%.17g%c", values[i], (i + 1) % objectives ? ' ' : '\n');
	return 0;
}
