/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The settings that a search may choose from. */
#pragma once

#include "user/population/evolve/random.h"
#include "user/tune/condition.h"

#define MAX_KNOBS 256

/* One setting of all the knobs. */
struct config {
	uint32_t count;
	uint32_t level[];
};

struct config *config_new(size_t knobs);
struct config *config_copy(const struct config *config);
/* A table whose keys are configs that something else owns. */
GHashTable *config_table_new(GDestroyNotify free_value);

struct space {
	GPtrArray *knobs;
	struct condition *constraint; /* may be null */

	/* Every allowed config, for a table or a small space; else null. */
	GPtrArray *listed;
	GHashTable *index; /* of ->listed */
};

struct space *space_new(void);
void space_free(struct space *space);
DEFINE_OWNED(space)

/* Takes @knob over. */
bool space_add_knob(struct space *space, struct knob *knob, GError **error);
/* Restricts the space to the configs that are listed so. Takes @config over. */
void space_list(struct space *space, struct config *config);
/* After the last of those. @constraints may be null. Refuses a space that holds nothing. */
bool space_settle(struct space *space, const char *constraints, GError **error);

static inline struct knob *space_knob(const struct space *space, size_t index)
{
	return space->knobs->pdata[index];
}

static inline uint32_t space_levels(const struct space *space, size_t knob)
{
	return space_knob(space, knob)->levels->len;
}

static inline const struct level *space_value(const struct space *space,
					      const struct config *config, size_t knob)
{
	return knob_level(space_knob(space, knob), config->level[knob]);
}

/* The number that @config gives the knob of this @kind, or NaN where there is no such knob. */
double space_number(const struct space *space, const struct config *config, enum knob_kind kind);

/* "A=1 B=x". The caller frees it. */
char *space_describe(const struct space *space, const struct config *config);

bool space_allows(const struct space *space, const struct config *config);
/* Makes @config an allowed one, uniformly at random. False if the constraints defeat that. */
bool space_draw(const struct space *space, struct random *random, struct config *config);
/* Moves @config to the nearest listed one, where there is a list. Gives whether it is allowed. */
bool space_repair(const struct space *space, struct config *config);
