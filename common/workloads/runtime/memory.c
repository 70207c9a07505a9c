// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The mem* functions. musl's use REP MOVS, which is slow to start and counts as one instruction
 * whatever it moves. Here a size is covered from both ends by pieces that may overlap.
 */
#include "common/workloads/runtime/runtime.h"

#define UNALIGNED __attribute__((may_alias, aligned(1)))

typedef uint16_t piece2 UNALIGNED;
typedef uint32_t piece4 UNALIGNED;
typedef uint64_t piece8 UNALIGNED;
typedef uint64_t piece16 __attribute__((vector_size(16))) UNALIGNED;
#ifdef __AVX2__
typedef uint64_t block __attribute__((vector_size(32))) UNALIGNED;
#else
typedef piece16 block;
#endif

#define BLOCK sizeof(block)
#define AT(type, address) (*(type *)(address))

/* Both serve a @size of one to two pieces. */
#define MOVE_ENDS(type, to, from, size)                                                            \
	do {                                                                                       \
		type head = AT(type, from), tail = AT(type, (from) + (size) - sizeof(type));       \
		AT(type, to) = head;                                                               \
		AT(type, (to) + (size) - sizeof(type)) = tail;                                     \
	} while (0)
#define FILL_ENDS(type, to, value, size)                                                           \
	(AT(type, to) = AT(type, (to) + (size) - sizeof(type)) = (value))

/* The far ends are read first and written last, so the loops move only aligned blocks. */
static void move_long(char *to, const char *from, size_t size)
{
	block first = AT(block, from), last = AT(block, from + size - BLOCK);
	size_t skew = (uintptr_t)to % BLOCK;

	if ((uintptr_t)to - (uintptr_t)from >= size) {
#pragma GCC unroll 4
		for (size_t done = BLOCK - skew; done < size - BLOCK; done += BLOCK)
			AT(block, to + done) = AT(block, from + done);
	} else {
#pragma GCC unroll 4
		for (size_t left = size - 1 - (skew + size - 1) % BLOCK; left > BLOCK;
		     left -= BLOCK)
			AT(block, to + left - BLOCK) = AT(block, from + left - BLOCK);
	}
	AT(block, to) = first;
	AT(block, to + size - BLOCK) = last;
}

REPLACEABLE void *memmove(void *destination, const void *source, size_t size)
{
	const char *from = source;
	char *to = destination;

	if (size > 2 * BLOCK)
		move_long(to, from, size);
	else if (size > BLOCK)
		MOVE_ENDS(block, to, from, size);
	else if (size >= sizeof(piece16))
		MOVE_ENDS(piece16, to, from, size);
	else if (size >= sizeof(piece8))
		MOVE_ENDS(piece8, to, from, size);
	else if (size >= sizeof(piece4))
		MOVE_ENDS(piece4, to, from, size);
	else if (size >= sizeof(piece2))
		MOVE_ENDS(piece2, to, from, size);
	else if (size)
		*to = *from;
	return destination;
}

void *memcpy(void *destination, const void *source, size_t size) ALIAS_OF(memmove);

REPLACEABLE void *memset(void *destination, int byte, size_t size)
{
	uint64_t word = (uint8_t)byte * (UINT64_MAX / UINT8_MAX);
	char *to = destination;

	if (size > BLOCK) {
		block pattern = (block){ 0 } + word;

		FILL_ENDS(block, to, pattern, size);
#pragma GCC unroll 4
		for (size_t done = BLOCK - (uintptr_t)to % BLOCK; done < size - BLOCK;
		     done += BLOCK)
			AT(block, to + done) = pattern;
	} else if (size >= sizeof(piece16)) {
		FILL_ENDS(piece16, to, (piece16){ 0 } + word, size);
	} else if (size >= sizeof(piece8)) {
		FILL_ENDS(piece8, to, word, size);
	} else if (size >= sizeof(piece4)) {
		FILL_ENDS(piece4, to, word, size);
	} else if (size >= sizeof(piece2)) {
		FILL_ENDS(piece2, to, word, size);
	} else if (size) {
		*to = byte;
	}
	return destination;
}

REPLACEABLE int memcmp(const void *left, const void *right, size_t size)
{
	const uint8_t *a = left, *b = right;
	size_t same = 0;

	while (size - same >= sizeof(piece8) && AT(piece8, a + same) == AT(piece8, b + same))
		same += sizeof(piece8);
	for (; same < size; same++)
		if (a[same] != b[same])
			return a[same] - b[same];
	return 0;
}
