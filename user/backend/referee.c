// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/referee.h"

#include "user/job/segment.h"

#include <inttypes.h>
#include <math.h>
#include <pmcbench/boxtree.h>
#include <stdlib.h>

/* Brute force's share, in comparisons of two points, each a few nanoseconds. */
#define BUDGET 50000000
#define BUDGET_A_POINT 64 /* so that it judges any number of small archives */

#define POINTS_A_PROGRESS 256

typedef struct pmc_boxtree pmc_boxtree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pmc_boxtree, pmc_boxtree_destroy)

struct referee {
	const char *name;
	const struct population *population;
	const struct rehearsal *rehearsal;
	struct observer *observer;
	int64_t budget;
	struct segment run;    /* the archive in hand */
	size_t *members, size; /* as indices of points */
};

static const double *point(const struct referee *referee, size_t index)
{
	return referee->population->points + index * referee->population->objectives;
}

/* Whether point @a dominates or equals point @b. */
static bool covers(const struct referee *referee, size_t a, size_t b)
{
	const double *left = point(referee, a), *right = point(referee, b);

	for (unsigned int i = 0; i < referee->population->objectives; i++)
		if (left[i] > right[i])
			return false;
	return true;
}

static bool is_covered(struct referee *referee, size_t index)
{
	for (size_t i = 0; i < referee->size; i++, referee->budget--)
		if (covers(referee, referee->members[i], index))
			return true;
	return false;
}

static G_GNUC_PRINTF(4, 5) bool object(const struct referee *referee, size_t index, GError **error,
				       const char *format, ...)
{
	g_autofree char *row = population_locate(referee->population, index);
	g_autofree char *complaint = nullptr;
	va_list arguments;

	va_start(arguments, format);
	complaint = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return fail(error, "%s: wrong answer for operation %zu (%s): %s", referee->name, index, row,
		    complaint);
}

static bool object_to_acceptance(const struct referee *referee, size_t index, GError **error)
{
	g_autofree char *row = nullptr;
	size_t cover = index - 1;

	while (!covers(referee, cover, index) ||
	       referee->rehearsal->outcomes[cover] == OUTCOME_REJECTED)
		cover--;
	row = population_locate(referee->population, cover);
	return object(referee, index, error, "archive_insert returned true, but %s %s the point",
		      row, covers(referee, index, cover) ? "equals" : "dominates");
}

/* @belongs and @size are the right answers to operation @index. */
static bool check_answer(const struct referee *referee, size_t index, bool belongs, size_t size,
			 GError **error)
{
	const struct rehearsal *rehearsal = referee->rehearsal;
	bool accepted = rehearsal->outcomes[index] != OUTCOME_REJECTED;

	if (accepted && !belongs)
		return object_to_acceptance(referee, index, error);
	if (!accepted && belongs)
		return object(referee, index, error,
			      "archive_insert returned false, but no member dominates or equals "
			      "the point");
	if (rehearsal->sizes[index] != size)
		return object(referee, index, error,
			      "archive_size then gave %" PRIu32 ", but the front has %zu members",
			      rehearsal->sizes[index], size);
	return index % POINTS_A_PROGRESS ||
	       observer_progress(referee->observer, "Checking the answers",
				 (double)index / rehearsal->operations, error);
}

static bool insert_by_brute_force(struct referee *referee, size_t index)
{
	size_t kept = 0;

	if (is_covered(referee, index))
		return false;
	for (size_t i = 0; i < referee->size; i++, referee->budget--)
		if (!covers(referee, index, referee->members[i]))
			referee->members[kept++] = referee->members[i];
	referee->members[kept] = index;
	referee->size = kept + 1;
	return true;
}

static bool insert_in_tree(const struct referee *referee, struct pmc_boxtree *tree, size_t index,
			   bool *belongs, GError **error)
{
	enum pmc_boxtree_result result =
		tree ? pmc_boxtree_insert(tree, point(referee, index), GSIZE_TO_POINTER(index))
		     : PMC_BOXTREE_NO_MEMORY;

	*belongs = result == PMC_BOXTREE_INSERTED;
	return result >= 0 || fail(error, "not enough memory to check %s", referee->name);
}

static void add_member(void *context, const double *member [[maybe_unused]], void *index)
{
	struct referee *referee = context;

	referee->members[referee->size++] = GPOINTER_TO_SIZE(index);
}

/* Takes over from brute force at operation @first, and gives it the last members back. */
static bool check_by_tree(struct referee *referee, size_t first, GError **error)
{
	g_autoptr(pmc_boxtree) tree = pmc_boxtree_create(referee->population->objectives);
	bool belongs;

	for (size_t i = 0; i < referee->size; i++)
		if (!insert_in_tree(referee, tree, referee->members[i], &belongs, error))
			return false;
	for (size_t index = first; index < referee->run.end; index++)
		if (!insert_in_tree(referee, tree, index, &belongs, error) ||
		    !check_answer(referee, index, belongs, pmc_boxtree_size(tree), error))
			return false;
	referee->size = 0;
	pmc_boxtree_for_each(tree, add_member, referee);
	return true;
}

static bool check_answers(struct referee *referee, GError **error)
{
	size_t index = referee->run.first;

	referee->size = 0;
	referee->budget = MAX(referee->budget, 0) + BUDGET_A_POINT * (referee->run.end - index);
	for (; index < referee->run.end && referee->budget > 0; index++) {
		bool belongs = insert_by_brute_force(referee, index);

		if (!check_answer(referee, index, belongs, referee->size, error))
			return false;
	}
	return index == referee->run.end || check_by_tree(referee, index, error);
}

static int compare_points(const void *a, const void *b, void *objectives)
{
	const double *left = a, *right = b;

	for (unsigned int i = 0; i < *(unsigned int *)objectives; i++)
		if (left[i] != right[i])
			return left[i] < right[i] || isnan(right[i]) ? -1 : 1;
	return 0;
}

/* In a sorted @front. */
static bool is_exported(const double *wanted, const double *front, size_t size,
			unsigned int objectives)
{
	while (size) {
		const double *middle = front + size / 2 * objectives;
		int order = compare_points(wanted, middle, &objectives);

		if (!order)
			return true;
		if (order > 0)
			front = middle + objectives;
		size = order > 0 ? (size - 1) / 2 : size / 2;
	}
	return false;
}

/* The members are distinct, so a front of their number that has them all has nothing else. */
static bool check_front(const struct referee *referee, double *front, size_t size, GError **error)
{
	unsigned int objectives = referee->population->objectives;

	if (size != referee->size)
		return object(referee, referee->run.end - 1, error,
			      "archive_size changed to %zu with no insert", size);
	qsort_r(front, size, objectives * sizeof(double), compare_points, &objectives);
	for (size_t i = 0; i < size; i++)
		if (!is_exported(point(referee, referee->members[i]), front, size, objectives))
			return object(
				referee, referee->members[i], error,
				"archive_export leaves out the point, which nothing dominates");
	return true;
}

bool referee_check(const char *name, const struct population *population,
		   const struct rehearsal *rehearsal, struct observer *observer, GError **error)
{
	g_autofree size_t *members =
		allocate_array(rehearsal->operations, sizeof(*members), "brute force", error);
	struct referee referee = {
		name, population, rehearsal, observer, BUDGET, .members = members
	};
	const size_t *size = rehearsal->front_sizes;
	double *front = rehearsal->fronts;

	if (!members)
		return false;
	while (segment_advance(&referee.run, population, rehearsal->operations, PER_RUN)) {
		if (!check_answers(&referee, error) || !check_front(&referee, front, *size, error))
			return false;
		front += *size++ * population->objectives;
	}
	return true;
}
