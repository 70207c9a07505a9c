/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Makes an image that does what another does and records every access. It is a jump table, then a
 * translation of the original's code, then the original, whose data and addresses it goes on using.
 */
#pragma once

#include "user/image/image.h"
#include "user/model/trace/instruction.h"

enum site_role {
	SITE_ACCESS,
	SITE_LANES,   /* an access that the payload before it completes */
	SITE_PAYLOAD, /* a word of a mask, then of a vector of indices */
	SITE_ARITHMETIC,
	SITE_BEGIN, /* of an operation */
	SITE_END,
	SITE_OBSTACLE,
	SITE_LOST, /* after a jump to what was never translated */
};

/* A place in the translation that writes a record. */
struct site {
	struct access access; /* all but its address; ->instruction is that one's first site */
	enum site_role role;
	uint32_t offset; /* of its instruction, in the original */
	bool is_thread_local;
	struct lanes lanes;
	struct arithmetic arithmetic; /* on an instruction's first site */
	const char *obstacle;
};

struct translation {
	struct image image;	 /* it owns only its ->file */
	uint32_t code, original; /* offsets into that */
	GArray *sites;
};

/* @arithmetic also records the instructions that only compute. The sites are the same either way.
 */
struct translation *translate(const struct image *original, bool arithmetic, GError **error);
void translation_free(struct translation *translation);
DEFINE_OWNED(translation)

static inline const uint8_t *image_text(const struct image *image)
{
	return (const uint8_t *)(image->file + 1);
}

/* Whether an instruction starts at @offset of the original's text. */
static inline bool translation_covers(const struct translation *translation, uint32_t offset)
{
	return ((const uint32_t *)image_text(&translation->image))[offset];
}
