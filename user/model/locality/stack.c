// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Each touch takes the next stamp, and leaves a hole at the key's previous one. A distance is the
 * number of later stamps less the later holes. Holes are bits, under a 16-way tree in which a node
 * counts the holes in its later siblings: a query is one load a level, an update one vector add.
 * When the stamps run out, the keys are stamped again without gaps.
 */
#include "user/model/locality/stack.h"

#include <string.h>

#define WORD_SHIFT 6
#define WORD_MASK 63
#define FAN_SHIFT 4
#define FAN (1 << FAN_SHIFT)
#define MOST_LEVELS 6
#define FIRST_SLOT_BITS 13
#define STAMPS_A_SLOT_SHIFT 3
#define FEWEST_STAMP_BITS 18
#define LOOKAHEAD 16
#define GOLDEN_RATIO 0x9e3779b97f4a7c15

typedef uint32_t half_family
	__attribute__((vector_size(FAN / 2 * sizeof(uint32_t)), aligned(4), may_alias));

struct slot {
	uint64_t key;
	uint32_t id;	/* 0 while the slot is free */
	uint32_t stamp; /* 0 once the key is forgotten */
};

struct holes {
	uint64_t *bits;
	unsigned int levels;
	uint32_t *later[MOST_LEVELS];
};

struct stack {
	struct slot *slots; /* a hash table, which grows once it is half full */
	unsigned int slot_bits;
	uint32_t keys;
	uint32_t now, stamps; /* the latest stamp, and how many there are */
	struct holes holes;
};

#define ALWAYS_INLINE [[gnu::always_inline]] static inline

ALWAYS_INLINE size_t home_of(uint64_t key, unsigned int bits)
{
	return key * GOLDEN_RATIO >> (64 - bits);
}

/* The slot of @key, or the free one where it belongs. */
ALWAYS_INLINE struct slot *find(struct slot *slots, unsigned int bits, uint64_t key)
{
	size_t index = home_of(key, bits);

	while (slots[index].key != key && slots[index].id)
		index = (index + 1) & (((size_t)1 << bits) - 1);
	return &slots[index];
}

ALWAYS_INLINE uint32_t holes_after(const struct holes *holes, uint32_t stamp)
{
	uint32_t node = stamp >> WORD_SHIFT;
	uint32_t count = __builtin_popcountll(holes->bits[node] >> (stamp & WORD_MASK));

	for (unsigned int level = 0; level < holes->levels; level++, node >>= FAN_SHIFT)
		count += holes->later[level][node];
	return count;
}

ALWAYS_INLINE void add_hole(const struct holes *holes, uint32_t stamp)
{
	/* A window on this has ones for the siblings before a node. */
	static const uint32_t steps[2 * FAN] = { [0 ... FAN - 1] = 1 };
	uint32_t node = stamp >> WORD_SHIFT;

	holes->bits[node] |= UINT64_C(1) << (stamp & WORD_MASK);
	for (unsigned int level = 0; level < holes->levels; level++, node >>= FAN_SHIFT) {
		half_family *family = (half_family *)&holes->later[level][node & -FAN];
		const half_family *earlier = (const half_family *)&steps[FAN - node % FAN];

		family[0] += earlier[0];
		family[1] += earlier[1];
	}
}

static void holes_clear(struct holes *holes)
{
	g_free(holes->bits);
	for (unsigned int level = 0; level < holes->levels; level++)
		g_aligned_free(holes->later[level]);
}

static struct holes holes_new(uint32_t stamps)
{
	const size_t family_size = FAN * sizeof(uint32_t);
	struct holes holes = { g_new0(uint64_t, stamps >> WORD_SHIFT) };

	for (size_t nodes = stamps >> WORD_SHIFT; nodes > 1;) {
		nodes = (nodes + FAN - 1) / FAN;
		holes.later[holes.levels++] = g_aligned_alloc0(nodes, family_size, family_size);
	}
	return holes;
}

[[gnu::target_clones("avx2", "default")]] static void restamp(struct stack *stack)
{
	uint32_t holes = holes_after(&stack->holes, 0);

	for (size_t i = 0; i < (size_t)1 << stack->slot_bits; i++)
		if (stack->slots[i].stamp)
			stack->slots[i].stamp -=
				holes - holes_after(&stack->holes, stack->slots[i].stamp);
	stack->now -= holes;
	stack->stamps = 1U << MAX(stack->slot_bits + STAMPS_A_SLOT_SHIFT, FEWEST_STAMP_BITS);
	holes_clear(&stack->holes);
	stack->holes = holes_new(stack->stamps);
}

static bool grow(struct stack *stack, GError **error)
{
	size_t size = (size_t)1 << stack->slot_bits;
	struct slot *slots;

	if (size / 2 >= STACK_MOST_KEYS)
		return fail(error, "the trace touches more than the limit of %d distinct lines",
			    STACK_MOST_KEYS);
	slots = allocate_array(2 * size, sizeof(*slots), "the trace's distinct lines", error);
	if (!slots)
		return false;
	stack->slot_bits++;
	for (size_t i = 0; i < size; i++)
		if (stack->slots[i].id)
			*find(slots, stack->slot_bits, stack->slots[i].key) = stack->slots[i];
	g_free(stack->slots);
	stack->slots = slots;
	return true;
}

/* It works on a copy, which the compiler can keep in registers. */
[[gnu::target_clones("avx2", "default")]] static void
touch(struct stack *shared, const uint64_t *keys, size_t count, struct reuse *reuses)
{
	struct stack stack = *shared;

	for (size_t i = 0; i < count; i++) {
		uint32_t distance = FIRST_TOUCH;
		struct slot *slot;

		if (i + LOOKAHEAD < count)
			__builtin_prefetch(
				&stack.slots[home_of(keys[i + LOOKAHEAD], stack.slot_bits)]);
		if (i && keys[i] == keys[i - 1]) {
			reuses[i] = (struct reuse){ reuses[i - 1].id };
			continue;
		}
		slot = find(stack.slots, stack.slot_bits, keys[i]);
		if (slot->stamp) {
			distance = stack.now - slot->stamp - holes_after(&stack.holes, slot->stamp);
			add_hole(&stack.holes, slot->stamp);
		} else if (!slot->id) {
			*slot = (struct slot){ keys[i], ++stack.keys };
		}
		slot->stamp = ++stack.now;
		reuses[i] = (struct reuse){ slot->id, distance };
	}
	shared->keys = stack.keys;
	shared->now = stack.now;
}

bool stack_touch(struct stack *stack, const uint64_t *keys, size_t count, struct reuse *reuses,
		 GError **error)
{
	if (stack->keys > (size_t)1 << (stack->slot_bits - 1) && !grow(stack, error))
		return false;
	if (stack->now + count >= stack->stamps)
		restamp(stack);
	touch(stack, keys, count, reuses);
	return true;
}

uint32_t stack_forget(struct stack *stack, uint64_t key)
{
	struct slot *slot = find(stack->slots, stack->slot_bits, key);

	if (slot->stamp)
		add_hole(&stack->holes, slot->stamp);
	slot->stamp = 0;
	return slot->id;
}

uint32_t stack_keys(const struct stack *stack)
{
	return stack->keys;
}

struct stack *stack_new(void)
{
	struct stack *stack = g_new(struct stack, 1);

	*stack = (struct stack){ g_new0(struct slot, 1 << FIRST_SLOT_BITS), FIRST_SLOT_BITS,
				 .stamps = 1 << FEWEST_STAMP_BITS,
				 .holes = holes_new(1 << FEWEST_STAMP_BITS) };
	return stack;
}

void stack_free(struct stack *stack)
{
	holes_clear(&stack->holes);
	g_free(stack->slots);
	g_free(stack);
}
