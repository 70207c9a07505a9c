/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads untrusted bytes. Going past the end gives zeros and sticks, so it is checked once. */
#pragma once

#include <stdckdint.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const char *next;
	uint64_t left;
	bool overrun;
};

/* The next @count items of @size bytes. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t count, uint64_t size)
{
	struct cursor piece = { cursor->next };

	if (cursor->overrun || ckd_mul(&piece.left, count, size) || piece.left > cursor->left) {
		*cursor = (struct cursor){ cursor->next, .overrun = true };
		return *cursor;
	}
	cursor->next += piece.left;
	cursor->left -= piece.left;
	return piece;
}

/* A little-endian number of @size bytes. */
static inline uint64_t cursor_number(struct cursor *cursor, size_t size)
{
	struct cursor piece = cursor_take(cursor, 1, size);
	uint64_t number = 0;

	memcpy(&number, piece.next, piece.left);
	return number;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	return cursor_number(cursor, sizeof(uint64_t));
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	return cursor_number(cursor, sizeof(uint32_t));
}
