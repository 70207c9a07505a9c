/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An exact online Pareto archive: of all the points offered, it keeps those that no other
 * dominates. Every objective is minimised, infinities are values, and -0.0 equals 0.0.
 *
 * Trees share no state. Functions that take a const tree may run in several threads at once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PMC_BOXTREE_MAX_OBJECTIVES 64

/* A repeated point costs little more than the jump that this saves. */
#if __has_attribute(noplt)
#define PMC_BOXTREE_NO_PLT __attribute__((noplt))
#else
#define PMC_BOXTREE_NO_PLT
#endif

struct pmc_boxtree;

/* After a negative result the tree is unchanged, and still usable. */
enum pmc_boxtree_result {
	PMC_BOXTREE_NO_MEMORY = -2,
	PMC_BOXTREE_NOT_A_NUMBER = -1,
	PMC_BOXTREE_REJECTED = 0, /* a member dominates or equals the point */
	PMC_BOXTREE_INSERTED = 1,
};

/* @point is valid only during the call. The call must return, and must not change the tree. */
typedef void pmc_boxtree_callback(void *context, const double *point, void *payload);

#pragma GCC visibility push(default)

/* NULL on failure, with errno EINVAL (not 1 to 64 @objectives) or ENOMEM. */
struct pmc_boxtree *pmc_boxtree_create(unsigned int objectives);

/* Takes NULL too. It calls nothing back: release payloads first, with pmc_boxtree_for_each(). */
void pmc_boxtree_destroy(struct pmc_boxtree *tree);

/* @removed, unless NULL, hears of each member that an insert removes. It must not use the tree. */
void pmc_boxtree_on_removal(struct pmc_boxtree *tree, pmc_boxtree_callback *removed, void *context);

/* Offers a copy of @point. The tree keeps @payload only if it is inserted, and never reads it. */
enum pmc_boxtree_result pmc_boxtree_insert(struct pmc_boxtree *tree, const double *point,
					   void *payload) PMC_BOXTREE_NO_PLT;

/* Whether a member dominates or equals @point, so that an insert would reject it. */
bool pmc_boxtree_covers(const struct pmc_boxtree *tree, const double *point);

size_t pmc_boxtree_size(const struct pmc_boxtree *tree);

/* In no particular order. */
void pmc_boxtree_for_each(const struct pmc_boxtree *tree, pmc_boxtree_callback *visitor,
			  void *context);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
