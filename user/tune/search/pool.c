// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/pool.h"

#include <math.h>

#define POOL_SIZE 4096
#define BRED (POOL_SIZE * 3 / 4)
#define TRIES_EACH 8

struct filler {
	struct attempt *attempt;
	GPtrArray *pool;
	GHashTable *members;
};

static void offer(struct filler *filler, const struct config *config)
{
	struct config *copy;

	if (g_hash_table_contains(filler->members, config) ||
	    attempt_has_seen(filler->attempt, config) ||
	    !space_allows(filler->attempt->space, config))
		return;
	copy = config_copy(config);
	g_ptr_array_add(filler->pool, copy);
	g_hash_table_add(filler->members, copy);
}

static const struct config *pick_parent(struct attempt *attempt, const GPtrArray *hopefuls)
{
	struct random *random = &attempt->random;
	const struct evaluation *member =
		attempt->front->members->pdata[random_below(random, attempt->front->members->len)];

	if (hopefuls->len && random_below(random, 2))
		return hopefuls->pdata[random_below(random, hopefuls->len)];
	return member->config;
}

/* Along a scale, a step of any order of magnitude is as likely as any other. */
static uint32_t mutate(const struct knob *knob, uint32_t level, struct random *random)
{
	double levels = knob->levels->len, step = floor(pow(levels, random_real(random)));
	double moved = level + (random_below(random, 2) ? step : -step);

	return knob->ordered ? CLAMP(moved, 0, levels - 1) : random_below(random, levels);
}

static void breed(struct filler *filler, const GPtrArray *hopefuls)
{
	struct attempt *attempt = filler->attempt;
	struct random *random = &attempt->random;
	g_autofree struct config *child = config_copy(pick_parent(attempt, hopefuls));
	const struct config *mate = pick_parent(attempt, hopefuls);
	bool crosses = !random_below(random, 3);

	for (size_t i = 0; crosses && i < child->count; i++)
		if (random_below(random, 2))
			child->level[i] = mate->level[i];
	for (bool again = !crosses || random_below(random, 2); again;
	     again = random_below(random, 2)) {
		size_t i = random_below(random, child->count);

		child->level[i] = mutate(space_knob(attempt->space, i), child->level[i], random);
	}
	offer(filler, child);
}

void pool_fill(GPtrArray *pool, struct attempt *attempt, const GPtrArray *hopefuls)
{
	const struct space *space = attempt->space;
	g_autoptr(GHashTable) members = config_table_new(nullptr);
	g_autofree struct config *drawn = config_new(space->knobs->len);
	struct filler filler = { attempt, pool, members };

	if (space->listed && space->listed->len - attempt->evaluations->len <= POOL_SIZE) {
		for (size_t i = 0; i < space->listed->len; i++)
			offer(&filler, space->listed->pdata[i]);
		return;
	}
	for (size_t i = 0; i < hopefuls->len; i++)
		offer(&filler, hopefuls->pdata[i]);
	for (int tries = BRED * TRIES_EACH; tries && g_hash_table_size(members) < BRED; tries--)
		breed(&filler, hopefuls);
	/* Under tight constraints one draw takes thousands of tries, so a few must do. */
	for (int tries = space->constraint && !space->listed ? POOL_SIZE / 32 : 2 * POOL_SIZE;
	     tries && g_hash_table_size(members) < POOL_SIZE; tries--)
		if (space_draw(space, &attempt->random, drawn))
			offer(&filler, drawn);
}
