// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The model's file readers: a perf.data file laid out as perf_event_open(2) says, and fuzzing. */
#include "user/model/locality/profile.h"
#include "user/model/sampled/estimate.h"
#include "user/model/trace/address_file.h"

#include "tests/unit/support/unit.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORD sizeof(uint64_t)
#define ATTRIBUTE_WORDS 8
#define HEADER_SIZE 104
#define RECORDS_SIZE_WORD 6
#define CODE 0x400000
#define PROCESS (7 | UINT64_C(7) << 32)
#define MISS PERF_MEM_S(LVL, MISS)
#define HIT (PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, L1))

#define APPEND(file, ...)                                                                          \
	g_array_append_vals(file, (uint64_t[]){ __VA_ARGS__ },                                     \
			    sizeof((uint64_t[]){ __VA_ARGS__ }) / WORD)
#define RECORD(file, type, ...)                                                                    \
	APPEND(file, (type) | (sizeof((uint64_t[]){ __VA_ARGS__ }) + WORD) << 48, __VA_ARGS__)

static uint64_t word_of(const char *text)
{
	uint64_t word = 0;

	memcpy(&word, text, strlen(text));
	return word;
}

/* Event 1 is sampled, and reads event 2 as its clock. A call chain of one lies before the source.
 */
static void add_sample(GArray *file, uint64_t time, uint64_t offset, uint64_t address,
		       uint64_t clock, uint64_t source)
{
	RECORD(file, PERF_RECORD_SAMPLE, CODE + offset, PROCESS, time, address, 1, 2, time, 1,
	       clock, 2, 1, CODE, source);
}

static GArray *make_file(void)
{
	const uint64_t entry = (ATTRIBUTE_WORDS + 2) * WORD, ids = HEADER_SIZE + 2 * entry,
		       records = ids + 2 * WORD;
	GArray *file = g_array_new(false, false, WORD);

	APPEND(file, word_of("PERFILE2"), HEADER_SIZE, entry, HEADER_SIZE, 2 * entry, records, 0, 0,
	       0, 0, 0, 0, 0);
	for (uint64_t event = 0; event < 2; event++)
		APPEND(file, PERF_TYPE_RAW, event, 100,
		       PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR |
			       PERF_SAMPLE_ID | PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
			       PERF_SAMPLE_DATA_SRC,
		       PERF_FORMAT_GROUP | PERF_FORMAT_ID, 0, 0, 0, ids + event * WORD, WORD);
	APPEND(file, 1, 2);
	RECORD(file, PERF_RECORD_MMAP, PROCESS, CODE, 0x1000, 0x2000, word_of("/none"));
	add_sample(file, 1, 0x10, 0x1000, 500, MISS);
	add_sample(file, 2, 0x20, 0x2000, 600, MISS);
	add_sample(file, 3, 0x20, 0x2000, 700, HIT);
	add_sample(file, 4, 0x10, 0x1038, 1525, MISS);
	add_sample(file, 5, 0x20, 0, 1600, MISS);
	add_sample(file, 6, 0x10, 0x1000, 1654, MISS);
	RECORD(file, PERF_RECORD_LOST, 1, 3);
	g_array_index(file, uint64_t, RECORDS_SIZE_WORD) = file->len * WORD - records;
	return file;
}

static void a_distance_is_the_misses_between_two_samples_of_a_line(void **state)
{
	g_autoptr(GArray) file = make_file();
	OWNED(recording) recording = recording_parse(file->data, file->len * WORD, "file", nullptr);
	OWNED(estimate) estimate = estimate_new(recording, nullptr, 64, nullptr);
	const struct sampled_instruction *first = estimate->instructions->pdata[0];

	assert_int_equal(recording->lost, 3);
	assert_int_equal(recording->without_address, 1);
	assert_int_equal(estimate->hits, 1);
	assert_int_equal(estimate->used, 4);
	assert_string_equal(first->object, "/none");
	assert_int_equal(first->address, 0x2010);
	assert_int_equal(first->unpaired, 1);
	assert_int_equal(first->reuses[bin_of(1024)], 1);
	assert_int_equal(first->reuses[bin_of(128)], 1);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
	g_autoptr(GArray) file = make_file();

	for (size_t size = 1; size < file->len * WORD; size++) {
		g_autofree void *bytes = g_memdup2(file->data, size);
		g_autoptr(GError) error = nullptr;

		assert_null(recording_parse(bytes, size, "file", &error));
		assert_int_equal(error->code, ERROR_INPUT);
	}
}

static void a_damaged_file_is_read_or_refused(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GArray) file = make_file();
	unsigned int rounds = fuzz_rounds(20000), refused = 0;

	for (unsigned int round = 0; round < rounds; round++) {
		g_autofree uint32_t *words = g_memdup2(file->data, file->len * WORD);
		g_autoptr(GError) error = nullptr;
		OWNED(recording) recording = nullptr;
		OWNED(estimate) estimate = nullptr;

		for (int change = g_rand_int_range(random, 1, 4); change--;)
			words[g_rand_int_range(random, 0, file->len * 2)] = awkward_number(random);
		recording = recording_parse(words, file->len * WORD, "file", &error);
		assert_true(!recording != !error);
		refused += !recording;
		estimate = recording ? estimate_new(recording, nullptr, 64, nullptr) : nullptr;
		if (estimate)
			assert_int_equal(estimate->used + estimate->hits, recording->samples->len);
	}
	assert_in_range(refused, rounds / 10, rounds - rounds / 10);
}

/* Gives a descriptor of @text with a few bytes changed, and its @path. */
static int damage_text(GRand *random, const char *text, char **path)
{
	static const char alphabet[] = "0123456789afxKMG%=[]#;.- \n\r\t\xff";
	g_autofree char *copy = g_strdup(text);
	int file = memfd_create("text", 0);

	for (int change = g_rand_int_range(random, 1, 4); change--;)
		copy[g_rand_int_range(random, 0, strlen(text))] =
			alphabet[g_rand_int_range(random, 0, sizeof(alphabet))];
	assert_int_equal(write(file, copy, strlen(text)), strlen(text));
	*path = g_strdup_printf("/proc/self/fd/%d", file);
	return file;
}

static bool accept_accesses(struct trace_sink *sink, const struct access *accesses, size_t count,
			    bool counted, GError **error)
{
	assert_in_range(count, 0, 7);
	return true;
}

static void damaged_addresses_are_read_or_refused(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (unsigned int round = 0; round < fuzz_rounds(300); round++) {
		g_autofree char *path = nullptr;
		g_autoptr(GError) error = nullptr;
		int file = damage_text(random, "0x7fff0040\nffffffffffffffc0\n# note\n1080", &path);
		bool read = address_file_stream(path, &(struct trace_sink){ accept_accesses },
						nullptr, &error);

		assert_true(read ? !error : error->code == ERROR_INPUT);
		close(file);
	}
}

static void a_damaged_description_is_refused_or_can_be_simulated(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (unsigned int round = 0; round < fuzz_rounds(3000); round++) {
		g_autofree char *path = nullptr;
		g_autoptr(GError) error = nullptr;
		int file = damage_text(
			random,
			"line = 64 \n[L1]\nsize = 32768\nways = 008\n[TLB1]\nentries = 64\nways = full",
			&path);
		struct description machine;
		OWNED(profile)
		profile =
			description_read(&machine, path, &error) ? profile_new(&machine) : nullptr;

		close(file);
		if (!profile) {
			assert_int_equal(error->code, ERROR_INPUT);
			continue;
		}
		assert_true(profile->sink.take(&profile->sink,
					       &(struct access){ UINT64_MAX, 0, 1, ACCESS_LOAD }, 1,
					       true, nullptr));
		assert_int_equal(profile_misses(profile, 0), 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_distance_is_the_misses_between_two_samples_of_a_line),
		cmocka_unit_test(a_file_cut_anywhere_is_refused),
		cmocka_unit_test(a_damaged_file_is_read_or_refused),
		cmocka_unit_test(damaged_addresses_are_read_or_refused),
		cmocka_unit_test(a_damaged_description_is_refused_or_can_be_simulated),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
