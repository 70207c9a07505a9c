// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Holds every built-in archive to brute force. make/archives.mk builds what this loads. */
#include "tests/unit/support/brute_force.h"
#include "tests/unit/support/streams.h"
#include "tests/unit/support/unit.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>

#define OBJECTIVES 3 /* for a look inside the quad-trees */
#include "common/workloads/archives/quadtree/tree.h"

#define FOLDER "build/sanitized/archives"
#define SMALL_STACK (64 << 10)

struct archive {
	void *self;
	typeof(archive_insert) *insert;
	typeof(archive_size) *size;
	typeof(archive_export) *export;
};

struct trial {
	const char *shape;
	unsigned int objectives;
	size_t count;
	uint32_t seed;
	double *points;
	struct fate *fates;
};

/* Archives have no destructor. While they are reachable, only a node that one lost is a leak. */
static GSList *kept_archives;

static struct archive create_archive(const char *path, unsigned int objectives)
{
	void *library = dlopen(path, RTLD_NOW), *self;

	if (!library)
		fail_msg("%s", dlerror());
	self = ((typeof(archive_create) *)dlsym(library, "archive_create"))(objectives);
	kept_archives = g_slist_prepend(kept_archives, self);
	return (struct archive){ self, dlsym(library, "archive_insert"),
				 dlsym(library, "archive_size"), dlsym(library, "archive_export") };
}

static int compare_bits(const void *a, const void *b, void *bytes)
{
	return memcmp(a, b, *(size_t *)bytes);
}

static bool has_the_final_front(const struct archive *archive, const struct trial *trial)
{
	size_t size = archive->size(archive->self), bytes = trial->objectives * sizeof(double);
	g_autofree char *expected = g_malloc(size * bytes);
	g_autofree double *actual = g_malloc(size * bytes);
	char *end = expected;

	for (size_t i = 0; i < trial->count; i++)
		if (trial->fates[i].is_accepted && trial->fates[i].removed_by == trial->count)
			end = mempcpy(end, &trial->points[i * trial->objectives], bytes);
	archive->export(archive->self, actual);
	qsort_r(expected, size, bytes, compare_bits, &bytes);
	qsort_r(actual, size, bytes, compare_bits, &bytes);
	return !memcmp(expected, actual, size * bytes);
}

static void expect_fates(const char *path, const struct trial *trial)
{
	struct archive archive = create_archive(path, trial->objectives);

	assert_int_equal(archive.size(archive.self), 0);
	archive.export(archive.self, &(double){});
	for (size_t i = 0; i < trial->count; i++)
		if (archive.insert(archive.self, &trial->points[i * trial->objectives]) !=
			    trial->fates[i].is_accepted ||
		    archive.size(archive.self) != trial->fates[i].size_after)
			fail_msg("%s is wrong at point %zu of '%s', seed %u", path, i, trial->shape,
				 trial->seed);
	if (!has_the_final_front(&archive, trial))
		fail_msg("%s has the wrong front after '%s', seed %u", path, trial->shape,
			 trial->seed);
}

static void try_every_archive(const struct stream_shape *shape, unsigned int objectives,
			      size_t count, uint32_t seed)
{
	g_autofree char *pattern = g_strdup_printf(FOLDER "/*.%u.so", objectives);
	g_autofree double *points = stream_generate(shape, objectives, count, seed);
	g_autofree struct fate *fates = brute_force(points, objectives, count);
	struct trial trial = { shape->name, objectives, count, seed, points, fates };
	glob_t paths;

	assert_int_equal(glob(pattern, 0, nullptr, &paths), 0);
	for (size_t i = 0; i < paths.gl_pathc; i++)
		expect_fates(paths.gl_pathv[i], &trial);
	globfree(&paths);
}

static void every_archive_agrees_with_brute_force(void **state)
{
	static const struct {
		unsigned int objectives;
		size_t count;
	} sizes[] = { { 1, 200 }, { 2, 1000 }, { 3, 1000 }, { 9, 400 }, { 64, 150 } };

	for (uint32_t seed = 0; seed < fuzz_rounds(1); seed++)
		for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
			for (const struct stream_shape *shape = stream_shapes; shape->name; shape++)
				try_every_archive(shape, sizes[i].objectives, sizes[i].count, seed);
}

static void *try_a_chain(void *unused)
{
	try_every_archive(stream_shape("line"), 2, 2500, 0);
	return nullptr;
}

static void a_chain_of_sorted_points_fits_a_small_stack(void **state)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
	assert_int_equal(pthread_create(&thread, &attributes, try_a_chain, nullptr), 0);
	assert_int_equal(pthread_join(thread, nullptr), 0);
}

static void describe(GString *text, const struct node *node)
{
	g_string_append_printf(text, "(%g %g %g)", node->point[0], node->point[1], node->point[2]);
	for (uint32_t i = 0; i < node->son_count; i++) {
		int code = node->sons[i].code;

		g_string_append_printf(text, "%s%d%d%d:", i ? ", " : "{", code >> 2, code >> 1 & 1,
				       code & 1);
		describe(text, node->sons[i].node);
	}
	g_string_append(text, node->son_count ? "}" : "");
}

/* The worked example of Candia's thesis. */
static void the_quad_trees_build_the_published_example(void **state)
{
	static const double points[][OBJECTIVES] = { { 10, 10, 10 }, { 5, 5, 23 }, { 6, 16, 22 },
						     { 14, 18, 6 },  { 9, 8, 18 }, { 3, 25, 16 },
						     { 11, 15, 9 },  { 4, 8, 12 } };

	for (int variant = 1; variant <= 3; variant++) {
		g_autofree char *path = g_strdup_printf(FOLDER "/quadtree%d.3.so", variant);
		struct archive archive = create_archive(path, OBJECTIVES);
		g_autoptr(GString) text = g_string_new(nullptr);

		for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
			assert_true(archive.insert(archive.self, points[i]));
		describe(text, ((struct quadtree *)archive.self)->root);
		assert_string_equal(text->str, "(10 10 10){001:(5 5 23){010:(4 8 12)}, "
					       "011:(3 25 16), 110:(14 18 6){001:(11 15 9)}}");
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_archive_agrees_with_brute_force),
		cmocka_unit_test(a_chain_of_sorted_points_fits_a_small_stack),
		cmocka_unit_test(the_quad_trees_build_the_published_example),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
