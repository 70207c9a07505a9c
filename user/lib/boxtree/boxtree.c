// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/lib/boxtree/variant.h"

#include <errno.h>

static_assert(PMC_BOXTREE_MAX_OBJECTIVES == OBJECTIVES_LIMIT, "the header states the limit");

static const struct variant *pick_variant(unsigned int objectives)
{
	static const struct variant *const unrolled[OBJECTIVES_LIMIT + 1] = {
		[2] = &pmc_boxtree_avx2_2,   [3] = &pmc_boxtree_avx2_3,
		[4] = &pmc_boxtree_avx2_4,   [5] = &pmc_boxtree_avx2_5,
		[6] = &pmc_boxtree_avx2_6,   [7] = &pmc_boxtree_avx2_7,
		[8] = &pmc_boxtree_avx2_8,   [9] = &pmc_boxtree_avx2_9,
		[10] = &pmc_boxtree_avx2_10, [11] = &pmc_boxtree_avx2_11,
		[12] = &pmc_boxtree_avx2_12, [13] = &pmc_boxtree_avx2_13,
		[14] = &pmc_boxtree_avx2_14, [15] = &pmc_boxtree_avx2_15,
		[16] = &pmc_boxtree_avx2_16, [17] = &pmc_boxtree_avx2_17,
		[18] = &pmc_boxtree_avx2_18, [19] = &pmc_boxtree_avx2_19,
		[20] = &pmc_boxtree_avx2_20,
	};

	__builtin_cpu_init(); /* the caller may be a constructor */
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
	    !__builtin_cpu_supports("bmi2"))
		return &pmc_boxtree_portable;
	return unrolled[objectives] ? unrolled[objectives] : &pmc_boxtree_avx2;
}

struct pmc_boxtree *pmc_boxtree_create(unsigned int objectives)
{
	struct pmc_boxtree *tree;

	if (!objectives || objectives > OBJECTIVES_LIMIT) {
		errno = EINVAL;
		return nullptr;
	}
	tree = malloc(sizeof(*tree));
	if (!tree || !front_open(&tree->front, objectives)) {
		pmc_boxtree_destroy(tree);
		errno = ENOMEM;
		return nullptr;
	}
	tree->variant = *pick_variant(objectives);
	return tree;
}

void pmc_boxtree_destroy(struct pmc_boxtree *tree)
{
	if (tree)
		front_close(&tree->front);
	free(tree);
}

void pmc_boxtree_on_removal(struct pmc_boxtree *tree, pmc_boxtree_callback *removed, void *context)
{
	tree->front.on_removal = (struct listener){ removed, context };
}

enum pmc_boxtree_result pmc_boxtree_insert(struct pmc_boxtree *tree, const double *point,
					   void *payload)
{
	return tree->variant.insert(tree, point, payload);
}

bool pmc_boxtree_covers(const struct pmc_boxtree *tree, const double *point)
{
	return tree->variant.covers(&tree->front, point);
}

size_t pmc_boxtree_size(const struct pmc_boxtree *tree)
{
	return front_size(&tree->front);
}

void pmc_boxtree_for_each(const struct pmc_boxtree *tree, pmc_boxtree_callback *visitor,
			  void *context)
{
	front_visit(&tree->front, &(struct listener){ visitor, context });
}
