// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/sampled/estimate.h"

#include <string.h>

#define ANONYMOUS "//anon"

/* A process has a clock of its own, since its addresses are its own. */
struct history {
	uint64_t now;
	GHashTable *last_seen; /* the time of each line */
};

struct estimator {
	struct estimate *estimate;
	uint64_t line;
	GHashTable *histories;	  /* by process */
	GHashTable *instructions; /* a set */
};

static void history_free(void *data)
{
	struct history *history = data;

	g_hash_table_unref(history->last_seen);
	g_free(history);
}

static struct history *history_of(struct estimator *estimator, uint32_t process)
{
	struct history *history =
		g_hash_table_lookup(estimator->histories, GUINT_TO_POINTER(process));

	if (history)
		return history;
	history = g_new(struct history, 1);
	*history = (struct history){ .last_seen = g_hash_table_new(nullptr, nullptr) };
	g_hash_table_insert(estimator->histories, GUINT_TO_POINTER(process), history);
	return history;
}

static unsigned int hash_instruction(const void *data)
{
	const struct sampled_instruction *instruction = data;

	return g_int64_hash(&instruction->address) ^ g_direct_hash(instruction->object);
}

static int same_instruction(const void *left, const void *right)
{
	const struct sampled_instruction *a = left, *b = right;

	return a->address == b->address && a->object == b->object;
}

/* The runner's copy of an image is the anonymous code of exactly its size. */
static bool holds_image(const struct mapping *mapping, const struct image *image)
{
	return mapping && !strcmp(mapping->path, ANONYMOUS) &&
	       mapping->size == image->file->text_size;
}

/* Null for one outside the image. */
static struct sampled_instruction *instruction_of(struct estimator *estimator,
						  const struct memory_sample *sample)
{
	struct estimate *estimate = estimator->estimate;
	const struct mapping *mapping = recording_mapping(estimate->recording, sample);
	struct sampled_instruction wanted = { mapping ? mapping->path : "[unknown]",
					      sample->instruction };
	struct sampled_instruction *known;

	if (estimate->image && !holds_image(mapping, estimate->image))
		return nullptr;
	if (estimate->image)
		wanted = (struct sampled_instruction){ estimate->image->name,
						       sample->instruction - mapping->start };
	else if (mapping && *mapping->path == '/' && strcmp(mapping->path, ANONYMOUS) != 0)
		wanted.address += mapping->file_offset - mapping->start;
	known = g_hash_table_lookup(estimator->instructions, &wanted);
	if (known)
		return known;
	known = g_memdup2(&wanted, sizeof(wanted));
	g_hash_table_add(estimator->instructions, known);
	g_ptr_array_add(estimate->instructions, known);
	return known;
}

static void count_sample(struct estimator *estimator, struct sampled_instruction *instruction,
			 struct history *history, void *line)
{
	uint64_t between;
	void *then;

	estimator->estimate->used++;
	instruction->samples++;
	if (!g_hash_table_lookup_extended(history->last_seen, line, nullptr, &then)) {
		instruction->unpaired++;
		return;
	}
	/* The clock has also counted this sample's own miss. */
	between = MAX(history->now - GPOINTER_TO_SIZE(then), 1) - 1;
	if (!instruction->reuses)
		instruction->reuses = g_new0(uint64_t, BINS);
	instruction->reuses[bin_of(MIN(between, UINT32_MAX))]++;
	estimator->estimate->paired++;
}

static void add_sample(struct estimator *estimator, const struct memory_sample *sample)
{
	struct estimate *estimate = estimator->estimate;
	struct history *history = history_of(estimator, sample->process);
	void *line = GSIZE_TO_POINTER(sample->address / estimator->line);
	struct sampled_instruction *instruction;

	if (!sample->hit || estimate->recording->counter)
		history->now += sample->ticks;
	if (sample->hit) {
		estimate->hits++;
		return;
	}
	instruction = instruction_of(estimator, sample);
	if (instruction)
		count_sample(estimator, instruction, history, line);
	else
		estimate->elsewhere++;
	g_hash_table_insert(history->last_seen, line, GSIZE_TO_POINTER(history->now));
}

static int most_sampled_first(const void *left, const void *right)
{
	const struct sampled_instruction *const *a = left, *const *b = right;

	return ((*a)->samples < (*b)->samples) - ((*a)->samples > (*b)->samples);
}

static void instruction_free(void *data)
{
	g_free(((struct sampled_instruction *)data)->reuses);
	g_free(data);
}

struct estimate *estimate_new(const struct recording *recording, const struct image *image,
			      uint64_t line, GError **error)
{
	OWNED(estimate) estimate = g_new(struct estimate, 1);
	g_autoptr(GHashTable) histories =
		g_hash_table_new_full(nullptr, nullptr, nullptr, history_free);
	g_autoptr(GHashTable) instructions = g_hash_table_new(hash_instruction, same_instruction);
	struct estimator estimator = { estimate, line, histories, instructions };

	*estimate = (struct estimate){
		recording,
		image,
		.instructions = g_ptr_array_new_with_free_func(instruction_free),
	};
	for (size_t i = 0; i < recording->samples->len; i++)
		add_sample(&estimator, &g_array_index(recording->samples, struct memory_sample, i));
	if (image && !estimate->used) {
		g_set_error(
			error, PMC_ERROR, ERROR_INPUT,
			"%s: none of its %u samples is a miss in %s; record 'pmcctl run --backend user' with this workload and these options, for longer or with a shorter period",
			recording->name, recording->samples->len, image->name);
		return nullptr;
	}
	g_ptr_array_sort(estimate->instructions, most_sampled_first);
	return g_steal_pointer(&estimate);
}

void estimate_free(struct estimate *estimate)
{
	g_ptr_array_unref(estimate->instructions);
	g_free(estimate);
}
