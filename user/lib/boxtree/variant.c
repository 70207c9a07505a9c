// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/lib/boxtree/variant.h"

#ifndef VARIANT
#define VARIANT pmc_boxtree_portable
#endif

#define SAME(name) ((int)VERDICT_##name == (int)PMC_BOXTREE_##name)
static_assert(SAME(NO_MEMORY) && SAME(NOT_A_NUMBER) && SAME(REJECTED) && SAME(INSERTED),
	      "a verdict is a result");

static enum pmc_boxtree_result insert(struct pmc_boxtree *tree, const double *point, void *payload)
{
	return (enum pmc_boxtree_result)front_insert(&tree->front, point, payload);
}

const struct variant VARIANT = { insert, front_covers };
