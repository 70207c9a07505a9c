/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Seeded streams of points that are awkward for an archive, for its tests and its benchmark. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct stream;

struct stream_shape {
	const char *name;
	void (*draw)(struct stream *stream, double *point);
};

extern const struct stream_shape stream_shapes[]; /* ends with a null name */

/* Null if there is none of that @name. */
const struct stream_shape *stream_shape(const char *name);

/* Returns @count packed points, for g_free(). */
double *stream_generate(const struct stream_shape *shape, unsigned int objectives, size_t count,
			uint32_t seed);
