// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The box tree library, held to brute force. */
#include "tests/unit/support/brute_force.h"
#include "tests/unit/support/streams.h"
#include "tests/unit/support/unit.h"
#include "user/lib/boxtree/variant.h"

#include <errno.h>

struct trial {
	const char *shape;
	unsigned int objectives;
	size_t count;
	uint32_t seed;
	bool is_portable;
	unsigned int starvation; /* one allocation in this many fails, unless it is 0 */
	bool is_blurred;	 /* makes each tree of keys give way to an exact one */

	const double *points;
	struct fate *fates; /* a point's payload is its fate */
	size_t now, told, refusals;
};

static GRand *famine;
static unsigned int starvation;

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

static bool starves(void)
{
	return starvation && !g_rand_int_range(famine, 0, starvation);
}

void *__wrap_malloc(size_t size)
{
	return starves() ? nullptr : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	return starves() ? nullptr : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
	return starves() ? nullptr : __real_realloc(old, size);
}

static void expect(const struct trial *trial, bool holds, const char *what)
{
	if (!holds)
		fail_msg("wrong %s at point %zu of '%s', %u objectives, seed %u%s", what,
			 trial->now, trial->shape, trial->objectives, trial->seed,
			 trial->is_portable ? ", portable" : "");
}

/* Each member is told of once: when it is removed, or at the end. */
static void hear_of_member(void *context, const double *point, void *payload)
{
	struct trial *trial = context;
	struct fate *fate = payload;
	const double *offered = &trial->points[(fate - trial->fates) * trial->objectives];

	expect(trial, fate->is_accepted && fate->removed_by == trial->now, "member");
	expect(trial, !memcmp(point, offered, trial->objectives * sizeof(*point)), "point");
	fate->is_accepted = false;
	trial->told++;
}

static void check_offer(struct pmc_boxtree *tree, struct trial *trial)
{
	const double *point = &trial->points[trial->now * trial->objectives];
	struct fate *fate = &trial->fates[trial->now];
	size_t size = pmc_boxtree_size(tree);
	enum pmc_boxtree_result result;

	expect(trial, pmc_boxtree_covers(tree, point) != fate->is_accepted, "answer");
	trial->told = 0;
	while ((result = pmc_boxtree_insert(tree, point, fate)) == PMC_BOXTREE_NO_MEMORY) {
		expect(trial, pmc_boxtree_size(tree) == size && !trial->told, "refusal");
		trial->refusals++;
	}
	expect(trial, result == (fate->is_accepted ? PMC_BOXTREE_INSERTED : PMC_BOXTREE_REJECTED),
	       "result");
	expect(trial, pmc_boxtree_size(tree) == fate->size_after, "size");
	expect(trial, size + fate->is_accepted - trial->told == fate->size_after, "removals");
}

/* Returns how many inserts were refused for want of memory. */
static size_t run_trial(struct trial trial)
{
	g_autofree double *points = stream_generate(stream_shape(trial.shape), trial.objectives,
						    trial.count, trial.seed);
	g_autofree struct fate *fates = brute_force(points, trial.objectives, trial.count);
	g_autoptr(GRand) random = g_rand_new_with_seed(trial.seed);
	struct pmc_boxtree *tree;

	trial.points = points;
	trial.fates = fates;
	famine = random;
	starvation = trial.starvation;
	while (!(tree = pmc_boxtree_create(trial.objectives)))
		assert_int_equal(errno, ENOMEM);
	if (trial.is_portable)
		tree->variant = pmc_boxtree_portable;
	pmc_boxtree_on_removal(tree, hear_of_member, &trial);
	for (; trial.now < trial.count; trial.now++) {
		if (trial.is_blurred && tree->front.is_crowd && !tree->front.crowd.is_exact)
			tree->front.crowd.tree.setbacks = MAX_SETBACKS;
		check_offer(tree, &trial);
	}
	starvation = 0;

	trial.told = 0;
	pmc_boxtree_for_each(tree, hear_of_member, &trial);
	expect(&trial, trial.told == pmc_boxtree_size(tree), "front");
	pmc_boxtree_destroy(tree);
	return trial.refusals;
}

static void every_number_of_objectives_agrees_with_brute_force(void **state)
{
	const struct stream_shape *shape = stream_shapes;

	for (uint32_t seed = 0; seed < fuzz_rounds(2); seed++) {
		for (unsigned int m = 1; m <= PMC_BOXTREE_MAX_OBJECTIVES; m++) {
			run_trial((struct trial){ shape->name, m, 400, seed, seed % 2 });
			shape = shape[1].name ? shape + 1 : stream_shapes;
		}
	}
}

static void tall_trees_agree_with_brute_force(void **state)
{
	for (uint32_t seed = 0; seed < fuzz_rounds(2); seed++)
		for (const struct stream_shape *shape = stream_shapes; shape->name; shape++)
			for (unsigned int m = 2; m <= 3; m++)
				run_trial((struct trial){ shape->name, m, 4000, seed, seed % 2 });
}

static void exact_trees_agree_with_brute_force(void **state)
{
	static const unsigned int objectives[] = { 3, 3, 5, 21 };

	for (uint32_t seed = 0; seed < fuzz_rounds(4); seed++)
		for (const struct stream_shape *shape = stream_shapes; shape->name; shape++)
			run_trial((struct trial){ shape->name, objectives[seed % 4],
						  seed % 4 < 2 ? 2000 : 500, seed, seed % 3 == 1,
						  .starvation = seed % 2 * 8, .is_blurred = true });
}

static struct pmc_boxtree *tree_of(const char *shape, unsigned int objectives, size_t count)
{
	g_autofree double *points = stream_generate(stream_shape(shape), objectives, count, 0);
	struct pmc_boxtree *tree = pmc_boxtree_create(objectives);

	for (size_t i = 0; i < count; i++)
		assert_true(pmc_boxtree_insert(tree, &points[i * objectives], nullptr) >= 0);
	return tree;
}

static void only_a_front_that_keys_cannot_resolve_gets_an_exact_tree(void **state)
{
	struct pmc_boxtree *plane = tree_of("plane", 3, 20000),
			   *patches = tree_of("patches", 3, 20000);

	assert_false(plane->front.crowd.is_exact);
	assert_true(patches->front.crowd.is_exact);
	pmc_boxtree_destroy(plane);
	pmc_boxtree_destroy(patches);
}

size_t __sanitizer_get_current_allocated_bytes(void);

static void a_front_that_dwindles_gives_its_memory_back(void **state)
{
	static const double leader[] = { 0.01, 0.01, 0.01 };

	for (unsigned int m = 2; m <= 3; m++) {
		struct pmc_boxtree *tree = tree_of("plane", m, 30000);
		size_t peak = __sanitizer_get_current_allocated_bytes(), after, none;

		assert_int_equal(pmc_boxtree_insert(tree, leader, nullptr), PMC_BOXTREE_INSERTED);
		assert_in_range(pmc_boxtree_size(tree), 400, 2000);
		after = __sanitizer_get_current_allocated_bytes();
		pmc_boxtree_destroy(tree);
		none = __sanitizer_get_current_allocated_bytes();
		assert_true(after - none < (peak - none) / 4);
	}
}

/* Scans the @members, of which the removed have become NaN, and returns the size that is left. */
static size_t remove_dominated(double *members, unsigned int objectives, size_t count,
			       const double *point, bool *is_covered)
{
	size_t size = 0;

	*is_covered = false;
	for (double *member = members; count--; member += objectives) {
		bool covers = true, is_dominated = true;

		for (unsigned int i = 0; i < objectives; i++) {
			covers &= member[i] <= point[i];
			is_dominated &= point[i] <= member[i];
		}
		*is_covered |= covers;
		if (is_dominated)
			member[0] = NAN;
		size += !isnan(member[0]);
	}
	return size;
}

/* Too many points for brute force throughout: a plane's are all kept, and the last few leave it. */
static void a_tree_of_four_levels_agrees_with_a_scan(void **state)
{
	const size_t count = 200000, planar = count - 60;

	for (unsigned int m = 2; m <= 3; m++) {
		g_autofree double *points = stream_generate(stream_shape("plane"), m, count, m);
		struct pmc_boxtree *tree = pmc_boxtree_create(m);

		for (size_t i = 0; i < planar; i++)
			assert_int_equal(pmc_boxtree_insert(tree, &points[i * m], nullptr), 1);
		assert_false(tree->front.crowd.is_exact);
		assert_true((m == 2 ? tree->front.crowd.stairs.height
				    : tree->front.crowd.tree.height) >= 3);
		for (size_t i = planar; i < count; i++) {
			double *point = &points[i * m];
			bool is_covered;
			size_t size;

			point[i % m] += (i % 2 ? 1e-4 : -1e-3) * (i - planar + 1);
			size = remove_dominated(points, m, i, point, &is_covered);
			assert_int_equal(pmc_boxtree_covers(tree, point), is_covered);
			assert_int_equal(pmc_boxtree_insert(tree, point, nullptr), !is_covered);
			assert_int_equal(pmc_boxtree_size(tree), size + !is_covered);
			point[0] = is_covered ? NAN : point[0];
		}
		pmc_boxtree_destroy(tree);
	}
}

static void a_failed_allocation_loses_nothing(void **state)
{
	size_t refusals = 0;

	for (uint32_t seed = 0; seed < fuzz_rounds(1); seed++)
		for (const struct stream_shape *shape = stream_shapes; shape->name; shape++)
			for (unsigned int m = 2; m <= 3; m++)
				refusals += run_trial(
					(struct trial){ shape->name, m, 1500, seed + m, false, 2 });
	assert_true(refusals > 0);
}

static void a_point_with_a_nan_is_refused(void **state)
{
	for (unsigned int objectives = 1; objectives <= 12; objectives++) {
		struct pmc_boxtree *tree = pmc_boxtree_create(objectives);
		double point[12] = {};

		assert_int_equal(pmc_boxtree_insert(tree, point, nullptr), PMC_BOXTREE_INSERTED);
		for (unsigned int i = 0; i < objectives; i++) {
			point[i] = NAN;
			assert_true(pmc_boxtree_insert(tree, point, nullptr) ==
				    PMC_BOXTREE_NOT_A_NUMBER);
			assert_true(pmc_boxtree_insert(tree, point, nullptr) ==
				    PMC_BOXTREE_NOT_A_NUMBER);
			assert_false(pmc_boxtree_covers(tree, point));
			point[i] = 0;
		}
		assert_int_equal(pmc_boxtree_size(tree), 1);
		pmc_boxtree_destroy(tree);
	}
}

static void objectives_out_of_range_are_refused(void **state)
{
	assert_null(pmc_boxtree_create(0));
	assert_int_equal(errno, EINVAL);
	errno = 0;
	assert_null(pmc_boxtree_create(PMC_BOXTREE_MAX_OBJECTIVES + 1));
	assert_int_equal(errno, EINVAL);
	pmc_boxtree_destroy(nullptr);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_number_of_objectives_agrees_with_brute_force),
		cmocka_unit_test(tall_trees_agree_with_brute_force),
		cmocka_unit_test(exact_trees_agree_with_brute_force),
		cmocka_unit_test(only_a_front_that_keys_cannot_resolve_gets_an_exact_tree),
		cmocka_unit_test(a_front_that_dwindles_gives_its_memory_back),
		cmocka_unit_test(a_tree_of_four_levels_agrees_with_a_scan),
		cmocka_unit_test(a_failed_allocation_loses_nothing),
		cmocka_unit_test(a_point_with_a_nan_is_refused),
		cmocka_unit_test(objectives_out_of_range_are_refused),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
