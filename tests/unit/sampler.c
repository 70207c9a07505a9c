// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The loader and the sampler's arithmetic, which the module trusts with untrusted bytes. */
#include "common/sampler/sampler.h"
#include "tests/unit/support/unit.h"
#include "user/image/image.h"

#define WRAP (UINT64_C(1) << 32)
#define STACK_SIZE 4096
#define HEAP_SIZE 8192
#define LARGEST_FUZZED_IMAGE (16 << 20)

static int build_image(void **image)
{
	*image = image_build("list", &(struct build_settings){}, 3, IMAGE_MEASURED, nullptr,
			     nullptr);
	return !*image;
}

static int free_image(void **image)
{
	image_free(*image);
	return 0;
}

static void load(struct instance *instance, const struct pmc_image *file)
{
	instance_lay_out(instance, file, STACK_SIZE, HEAP_SIZE);
	instance_place(instance, g_malloc0(instance->offsets[INSTANCE_PARTS]));
	instance_reset(instance, nullptr);
}

static uint64_t widened(uint64_t count, uint64_t rest_of_window)
{
	g_autofree struct pmc_replay *replay = g_malloc0(pmc_replay_size(1, 1));
	struct sampler sampler = { .replay = replay };
	uint64_t window = count + rest_of_window;

	replay->counters = 1;
	sampler.long_sample = pmc_replay_sample(replay, 0);
	sampler.long_sample->counts[0] = count % WRAP;
	sampler_widen(&sampler, &window);
	return sampler.long_sample->counts[0];
}

static void a_long_sample_gets_its_high_bits_back(void **image)
{
	static const uint64_t counts[] = { 0, 5, WRAP - 1, WRAP, WRAP + 1, 7 * WRAP - 1 };
	static const uint64_t rests[] = { 0, 1, 1000000, WRAP - 1 };

	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		for (size_t j = 0; j < G_N_ELEMENTS(rests); j++)
			assert_int_equal(widened(counts[i], rests[j]), counts[i]);
}

static void a_script_knows_its_operations_and_samples(void **image)
{
	static const struct pmc_stretch script[] = {
		{ PMC_START },		{ PMC_CALIBRATE, 4, 10 },   { PMC_SKIP, 1, 100 },
		{ PMC_MEASURE, 4, 20 }, { PMC_REPEAT_COLD, 1, 30 }, { PMC_FINISH },
	};
	struct script_totals totals;

	assert_null(script_check(script, G_N_ELEMENTS(script), &totals));
	assert_int_equal(totals.operations, 100 + 4 * 20 + 1);
	assert_int_equal(totals.samples, 10 + 20 + 30);
	assert_true(totals.repeats);
}

static void a_snapshot_undoes_an_operation_every_time(void **image)
{
	g_autofree char *memory = nullptr, *before = nullptr;
	struct snapshot snapshot;
	struct instance instance;

	load(&instance, ((struct image *)*image)->file);
	memory = g_malloc(snapshot_size(&instance));
	before = g_memdup2(instance.memory, instance.offsets[INSTANCE_PARTS]);
	snapshot_take(&snapshot, &instance, memory, nullptr);
	for (int round = 0; round < 3; round++) {
		instance.control->bytes_held += 16;
		instance_part(&instance, INSTANCE_HEAP)[0]++;
		instance_part(&instance, INSTANCE_HEAP)[HEAP_SIZE - 1]++;
		snapshot_restore(&snapshot, &instance, nullptr);
		assert_memory_equal(instance.memory, before, instance.offsets[INSTANCE_PARTS]);
	}
	g_free(instance.memory);
}

static void spoil(struct pmc_image *file, size_t size, GRand *random)
{
	uint32_t *words = (uint32_t *)file;
	size_t word = g_rand_int_range(random, 0, offsetof(struct pmc_image, entries.probes) / 4);

	if (g_rand_boolean(random))
		word = size / 4 - 1; /* the last relocation */
	if (g_rand_boolean(random))
		words[word] = awkward_number(random);
	else
		words[word] += g_rand_int_range(random, -2, 3) *
			       (g_rand_boolean(random) ? 8 : PMC_PAGE_SIZE);
}

/* The sanitizers judge what is accepted. */
static void a_spoilt_image_is_refused_or_loads_within_its_memory(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	const struct image *image = *state;
	unsigned int accepted = 0, rounds = fuzz_rounds(2000);
	struct instance instance;

	for (unsigned int round = 0; round < rounds; round++) {
		g_autofree struct pmc_image *file = g_memdup2(image->file, image->file_size);

		for (int changes = g_rand_int_range(random, 1, 4); changes; changes--)
			spoil(file, image->file_size, random);
		if (image_check(file, image->file_size) || file->memory_size > LARGEST_FUZZED_IMAGE)
			continue;
		accepted++;
		load(&instance, file);
		g_free(instance.memory);
	}
	assert_in_range(accepted, 1, rounds - 1);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_long_sample_gets_its_high_bits_back),
		cmocka_unit_test(a_script_knows_its_operations_and_samples),
		cmocka_unit_test(a_snapshot_undoes_an_operation_every_time),
		cmocka_unit_test(a_spoilt_image_is_refused_or_loads_within_its_memory),
	};

	return cmocka_run_group_tests(tests, build_image, free_image);
}
