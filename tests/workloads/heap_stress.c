// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Each step uses the runtime's heap at random, and asserts that no block disturbs another. */
#include <assert.h>
#include <pmcbench/workload.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BLOCKS 256

/* Byte i of a block holds ->mark + i. */
static struct block {
	volatile uint8_t *bytes;
	size_t size;
	uint8_t mark;
} blocks[BLOCKS];

static size_t below(size_t limit)
{
	return lrand48() % limit;
}

static void fill(struct block *block)
{
	block->mark = below(256);
	for (size_t i = 0; i < block->size; i++)
		block->bytes[i] = block->mark + i;
}

static void check(const struct block *block, size_t first, size_t end, size_t shift)
{
	for (size_t i = first; i < end; i++)
		assert(block->bytes[i] == (uint8_t)(block->mark + i + shift));
}

static void move_within(struct block *block)
{
	size_t size = below(block->size + 1);
	size_t to = below(block->size - size + 1), from = below(block->size - size + 1);

	memmove((uint8_t *)block->bytes + to, (uint8_t *)block->bytes + from, size);
	check(block, 0, to, 0);
	check(block, to, to + size, from - to);
	check(block, to + size, block->size, 0);
}

static void set_within(struct block *block)
{
	size_t size = below(block->size + 1), first = below(block->size - size + 1);

	memset((uint8_t *)block->bytes + first, 0xa5, size);
	check(block, 0, first, 0);
	for (size_t i = first; i < first + size; i++)
		assert(block->bytes[i] == 0xa5);
	check(block, first + size, block->size, 0);
}

static void replace(struct block *block, size_t size)
{
	size_t alignment = 16;

	free((void *)block->bytes);
	block->size = size;
	if (below(2)) {
		alignment <<= below(11);
		block->bytes = aligned_alloc(alignment, size);
	} else {
		block->bytes = calloc(size, 1);
		for (size_t i = 0; i < size; i++)
			assert(!block->bytes[i]);
	}
	__asm__("" : "+m"(block->bytes)); /* or the compiler would take the alignment on trust */
	assert((uintptr_t)block->bytes % alignment == 0);
}

static void resize(struct block *block, size_t size)
{
	// NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): a spent heap ends the run
	block->bytes = realloc((void *)block->bytes, size);
	check(block, 0, size < block->size ? size : block->size, 0);
	block->size = size;
}

void workload_step(void *state)
{
	struct block *block = &blocks[below(BLOCKS)];
	size_t size = 1 + below((size_t)2 << below(13));

	check(block, 0, block->size, 0);
	if (!block->bytes || below(3) == 0)
		replace(block, size);
	else if (below(2))
		resize(block, size);
	else if (below(2))
		move_within(block);
	else
		set_within(block);
	fill(block);
}
