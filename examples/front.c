// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Prints the Pareto front of a few points; docs/install.md says how to build it. */
#include <pmcbench/boxtree.h>
#include <stdio.h>
#include <stdlib.h>

static void print_point(void *stream, const double *point, void *payload)
{
	fprintf(stream, "%g %g\n", point[0], point[1]);
}

int main(void)
{
	static const double points[][2] = { { 2, 2 }, { 3, 3 }, { 1, 3 }, { 1, 1 }, { 0, 5 } };
	struct pmc_boxtree *tree = pmc_boxtree_create(2);

	if (!tree)
		return EXIT_FAILURE;
	for (size_t i = 0; i < sizeof(points) / sizeof(*points); i++)
		if (pmc_boxtree_insert(tree, points[i], NULL) < 0)
			return EXIT_FAILURE;
	pmc_boxtree_for_each(tree, print_point, stdout);
	pmc_boxtree_destroy(tree);
	return EXIT_SUCCESS;
}
