// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/referee.h"

#include "user/job/segment.h"

#include <inttypes.h>
#include <stdlib.h>

/* In comparisons of two points, each a few nanoseconds. */
#define FULL_BUDGET 200000000
#define SAMPLE_BUDGET 50000000
#define BUDGET_A_POINT 64 /* so that any number of small archives are all checked in full */
#define SCANS_A_SIZE 8

#define FEWEST_SAMPLES 16
#define POINTS_A_PROGRESS 256
#define NOBODY SIZE_MAX

struct referee {
	const char *name;
	const struct population *population;
	const struct rehearsal *rehearsal;
	struct observer *observer;
	int64_t budget;
	size_t first, end; /* the points of the archive in hand */

	/*
	 * Indices of points, ascending: the members when the budget ran out, then all that the
	 * archive has accepted since.
	 */
	size_t *held, held_count;
	bool sampling;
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

/* The first point held from position @from on that covers point @index. */
static size_t find_cover(struct referee *referee, size_t from, size_t index)
{
	for (size_t i = from; i < referee->held_count; i++, referee->budget--)
		if (covers(referee, referee->held[i], index))
			return referee->held[i];
	return NOBODY;
}

static bool was_accepted(const struct referee *referee, size_t index)
{
	return referee->rehearsal->outcomes[index] != OUTCOME_REJECTED;
}

static uint64_t size_before(const struct referee *referee, size_t index)
{
	return index == referee->first ? 0 : referee->rehearsal->sizes[index - 1];
}

static G_GNUC_PRINTF(4, 5) bool object(const struct referee *referee, size_t index, GError **error,
				       const char *format, ...)
{
	g_autofree char *row = population_locate(referee->population, index);
	g_autofree char *complaint = NULL;
	va_list arguments;

	va_start(arguments, format);
	complaint = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return fail(error, "%s: wrong answer for operation %zu (%s): %s", referee->name, index, row,
		    complaint);
}

static bool check_result(struct referee *referee, size_t index, GError **error)
{
	size_t cover = find_cover(referee, 0, index);
	g_autofree char *row = NULL;

	if (was_accepted(referee, index) == (cover == NOBODY))
		return true;
	if (cover == NOBODY)
		return object(referee, index, error,
			      "archive_insert returned false, but no member dominates or equals "
			      "the point");
	row = population_locate(referee->population, cover);
	return object(referee, index, error, "archive_insert returned true, but %s %s the point",
		      row, covers(referee, index, cover) ? "equals" : "dominates");
}

static bool check_size(const struct referee *referee, size_t index, uint64_t expected,
		       GError **error)
{
	uint32_t size = referee->rehearsal->sizes[index];

	return size == expected ||
	       object(referee, index, error,
		      "archive_size then gave %" PRIu32 ", but brute force holds %" PRIu64, size,
		      expected);
}

static bool check_in_full(struct referee *referee, size_t index, GError **error)
{
	size_t kept = 0;

	if (!check_result(referee, index, error))
		return false;
	if (was_accepted(referee, index)) {
		for (size_t i = 0; i < referee->held_count; i++, referee->budget--)
			if (!covers(referee, index, referee->held[i]))
				referee->held[kept++] = referee->held[i];
		referee->held[kept] = index;
		referee->held_count = kept + 1;
	}
	return check_size(referee, index, referee->held_count, error);
}

/* A held point is still a member unless a later one covers it. This gives up where that is dear. */
static bool check_sampled_size(struct referee *referee, size_t index, GError **error)
{
	int64_t floor = referee->budget - SCANS_A_SIZE * (int64_t)referee->held_count;
	uint64_t expected = size_before(referee, index) + 1;

	for (size_t i = 0; i < referee->held_count; i++) {
		if (referee->budget < floor)
			return true;
		if (covers(referee, index, referee->held[i]) &&
		    find_cover(referee, i + 1, referee->held[i]) == NOBODY)
			expected--;
	}
	return check_size(referee, index, expected, error);
}

/* What can be told of any answer at no cost, and the rest if it is @chosen. */
static bool check_in_part(struct referee *referee, size_t index, bool chosen, GError **error)
{
	uint64_t before = size_before(referee, index), size = referee->rehearsal->sizes[index];

	if (chosen && !check_result(referee, index, error))
		return false;
	if (!was_accepted(referee, index))
		return check_size(referee, index, before, error);
	if (size < 1 || size > before + 1)
		return object(referee, index, error,
			      "archive_size went from %" PRIu64 " to %" PRIu64, before, size);
	if (chosen && !check_sampled_size(referee, index, error))
		return false;
	referee->held[referee->held_count++] = index;
	return true;
}

static bool show_progress(const struct referee *referee, size_t index, GError **error)
{
	return observer_progress(referee->observer, "checking by brute force",
				 (double)index / referee->rehearsal->operations, error);
}

/* How far apart samples that each scan the held points must be, to fit this archive's share. */
static size_t sample_spacing(const struct referee *referee, size_t candidates)
{
	double share = (double)(referee->end - referee->first) / referee->rehearsal->operations;
	size_t samples = SAMPLE_BUDGET * share / (referee->held_count + 1);

	return candidates / MAX(samples, FEWEST_SAMPLES) + 1;
}

static bool check_answers(struct referee *referee, GError **error)
{
	size_t index = referee->first;
	size_t due[2] = { 0 }; /* the next rejected and the next accepted point to be chosen */

	for (; index < referee->end && referee->budget > 0; index++)
		if (!check_in_full(referee, index, error) ||
		    (index % POINTS_A_PROGRESS == 0 && !show_progress(referee, index, error)))
			return false;
	referee->sampling = index < referee->end;
	for (; index < referee->end; index++) {
		size_t *next = &due[was_accepted(referee, index)];
		bool chosen = index >= *next;

		if (chosen)
			*next = index + sample_spacing(referee, referee->end - referee->first);
		if (!check_in_part(referee, index, chosen, error) ||
		    (chosen && !show_progress(referee, index, error)))
			return false;
	}
	return true;
}

static int compare_points(const void *a, const void *b, void *objectives)
{
	const double *left = a, *right = b;

	for (unsigned int i = 0; i < *(unsigned int *)objectives; i++)
		if (left[i] != right[i])
			return left[i] < right[i] ? -1 : 1;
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

static bool check_front(struct referee *referee, double *front, size_t size, GError **error)
{
	unsigned int objectives = referee->population->objectives;
	size_t spacing = sample_spacing(referee, referee->held_count), found = 0;
	size_t last = referee->end - 1;

	if (size != referee->rehearsal->sizes[last])
		return object(referee, last, error, "archive_size changed to %zu with no insert",
			      size);
	qsort_r(front, size, objectives * sizeof(double), compare_points, &objectives);
	for (size_t i = 0; i < referee->held_count; i++) {
		size_t index = referee->held[i];
		bool exported = is_exported(point(referee, index), front, size, objectives);

		found += exported;
		if (referee->sampling && i % spacing)
			continue;
		if (exported != (!referee->sampling || find_cover(referee, i + 1, index) == NOBODY))
			return object(referee, index, error, "archive_export %s",
				      exported ? "gives the point, which a later one dominates"
					       : "leaves out the point, which nothing dominates");
	}
	return found == size ||
	       object(referee, last, error, "archive_export then gave points that are not members");
}

bool referee_check(const char *name, const struct population *population,
		   const struct rehearsal *rehearsal, struct observer *observer, GError **error)
{
	g_autofree size_t *held =
		allocate_array(rehearsal->operations, sizeof(*held), "brute force", error);
	struct referee referee = { name, population, rehearsal, observer, .held = held };
	double *front = rehearsal->fronts;
	const size_t *size = rehearsal->front_sizes;
	struct segment run = {};
	bool sampled = false;

	if (!held)
		return false;
	referee.budget = FULL_BUDGET;
	for (; segment_advance(&run, population, rehearsal->operations, PER_RUN); size++) {
		referee.first = run.first;
		referee.end = run.end;
		referee.held_count = 0;
		referee.budget =
			MAX(referee.budget, 0) + BUDGET_A_POINT * (referee.end - referee.first);
		if (!check_answers(&referee, error) || !check_front(&referee, front, *size, error))
			return false;
		front += *size * population->objectives;
		sampled |= referee.sampling;
	}
	if (sampled)
		observer_notice(observer,
				"%s: the input is large, so brute force checked its start in full "
				"and a sample of the rest",
				name);
	return true;
}
