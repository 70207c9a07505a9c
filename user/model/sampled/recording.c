// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The records' layouts are those of perf_event_open(2). */
#include "user/model/sampled/recording.h"

#include "user/model/sampled/perf_file.h"

#include <sys/mman.h>

#define WORD sizeof(uint64_t)
#define RECORD_KERNEL_TYPES 32 /* with room for some to come */
#define RECORD_FIRST_OF_PERF 64
#define RECORD_AUXTRACE 71
#define RECORD_COMPRESSED 81
#define RECORD_COMPRESSED2 83
#define RECORD_TYPES 96
#define BRANCH_WORDS 3
#define MMAP2_IDENTITY_SIZE 24
#define SAMPLE_BRANCH_COUNTERS (1 << 19)
#define MOST_ANCESTORS 64

struct parser {
	struct perf_file file;
	struct recording *recording;
	GHashTable *readings; /* the latest of each counter, by its id and thread */
	uint64_t lost_records, lost_samples;
};

static void process_free(void *data)
{
	struct process *process = data;

	g_array_unref(process->mappings);
	g_free(process);
}

static struct process *process_of(struct recording *recording, uint32_t number)
{
	struct process *process =
		g_hash_table_lookup(recording->processes, GUINT_TO_POINTER(number));

	if (process)
		return process;
	process = g_new(struct process, 1);
	*process = (struct process){ number, g_array_new(false, false, sizeof(struct mapping)) };
	g_hash_table_insert(recording->processes, GUINT_TO_POINTER(number), process);
	return process;
}

static void read_mapping(struct parser *parser, const struct perf_event_header *header,
			 struct cursor *record)
{
	uint32_t process = cursor_u64(record);
	bool is_code = !(header->misc & PERF_RECORD_MISC_MMAP_DATA);
	struct mapping mapping;

	mapping.start = cursor_u64(record);
	mapping.size = cursor_u64(record);
	mapping.file_offset = cursor_u64(record);
	if (header->type == PERF_RECORD_MMAP2) {
		cursor_take(record, MMAP2_IDENTITY_SIZE, 1);
		is_code = cursor_u64(record) & PROT_EXEC;
	}
	if (!is_code)
		return;
	mapping.path = perf_file_text(*record);
	g_array_append_val(process_of(parser->recording, process)->mappings, mapping);
}

static void read_fork(struct parser *parser, struct cursor *record)
{
	uint32_t child = cursor_u32(record), parent = cursor_u32(record);

	if (child != parent)
		process_of(parser->recording, child)->parent = parent;
}

/* The word that @flag stands for, or 0 if it is not among the @present. */
static uint64_t field(struct cursor *record, uint64_t present, uint64_t flag)
{
	return present & flag ? cursor_u64(record) : 0;
}

static void skip_fields(struct cursor *record, uint64_t present, uint64_t flags)
{
	cursor_take(record, __builtin_popcountll(present & flags), WORD);
}

/* perf makes sure that every event keeps its id in the same place. */
static const struct perf_file_event *event_of(const struct parser *parser, struct cursor record)
{
	const struct perf_file_event *first = (void *)parser->file.events->data;
	uint64_t present = first->attributes.sample_type;

	if (parser->file.events->len == 1)
		return first;
	if (!(present & PERF_SAMPLE_IDENTIFIER))
		skip_fields(&record, present,
			    PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
	return perf_file_event(&parser->file, cursor_u64(&record));
}

/* The first counter that is read with the sampled event becomes the clock. */
static void read_counters(struct parser *parser, const struct perf_event_attr *attributes,
			  struct cursor *record, uint32_t thread, struct memory_sample *sample)
{
	uint64_t format = attributes->read_format;
	uint64_t count = format & PERF_FORMAT_GROUP ? cursor_u64(record) : 1;
	uint64_t size = WORD * (1 + !!(format & PERF_FORMAT_ID) + !!(format & PERF_FORMAT_LOST));
	const struct perf_file_event *counter;
	uint64_t value, id, earlier;
	struct cursor values;
	void *key;

	skip_fields(record, format,
		    PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
	values = cursor_take(record, count, size);
	cursor_take(&values, 1, size);
	value = cursor_u64(&values);
	id = field(&values, format, PERF_FORMAT_ID);
	counter = values.overrun ? nullptr : perf_file_event(&parser->file, id);
	if (!counter)
		return;
	key = GSIZE_TO_POINTER(id ^ (attributes->inherit ? (uint64_t)thread << 32 : 0));
	earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->readings, key));
	g_hash_table_insert(parser->readings, key, GSIZE_TO_POINTER(value));
	sample->ticks = value - MIN(earlier, value);
	parser->recording->counter = counter->name;
}

static void skip_context(const struct perf_event_attr *attributes, struct cursor *record)
{
	uint64_t present = attributes->sample_type, size;

	cursor_take(record, field(record, present, PERF_SAMPLE_CALLCHAIN), WORD);
	if (present & PERF_SAMPLE_RAW)
		cursor_take(record, cursor_u32(record), 1);
	if (present & PERF_SAMPLE_BRANCH_STACK) {
		size = cursor_u64(record);
		skip_fields(record, attributes->branch_sample_type, PERF_SAMPLE_BRANCH_HW_INDEX);
		cursor_take(record, size,
			    WORD * (BRANCH_WORDS +
				    !!(attributes->branch_sample_type & SAMPLE_BRANCH_COUNTERS)));
	}
	if (field(record, present, PERF_SAMPLE_REGS_USER))
		cursor_take(record, __builtin_popcountll(attributes->sample_regs_user), WORD);
	size = field(record, present, PERF_SAMPLE_STACK_USER);
	if (size) {
		cursor_take(record, size, 1);
		cursor_u64(record);
	}
	skip_fields(record, present, PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT);
}

static bool hit_in_l1(uint64_t word)
{
	union perf_mem_data_src source = { word };

	return source.mem_lvl & PERF_MEM_LVL_HIT &&
	       (source.mem_lvl & PERF_MEM_LVL_L1 || source.mem_lvl_num == PERF_MEM_LVLNUM_L1);
}

static bool read_sample(struct parser *parser, struct cursor *record)
{
	const struct perf_file_event *event = event_of(parser, *record);
	struct memory_sample sample = {};
	uint64_t present, task;

	if (!event)
		return false;
	present = event->attributes.sample_type;
	skip_fields(record, present, PERF_SAMPLE_IDENTIFIER);
	sample.instruction = field(record, present, PERF_SAMPLE_IP);
	sample.process = task = field(record, present, PERF_SAMPLE_TID);
	sample.time = field(record, present, PERF_SAMPLE_TIME);
	sample.address = field(record, present, PERF_SAMPLE_ADDR);
	skip_fields(record, present, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
	sample.ticks =
		present & PERF_SAMPLE_PERIOD ? cursor_u64(record) : event->attributes.sample_period;
	/* One without an address leaves its counters to the next. */
	if (present & PERF_SAMPLE_READ && sample.address)
		read_counters(parser, &event->attributes, record, task >> 32, &sample);
	skip_context(&event->attributes, record);
	sample.hit = hit_in_l1(field(record, present, PERF_SAMPLE_DATA_SRC));
	if (!sample.address) {
		parser->recording->without_address++;
		return true;
	}
	g_array_append_val(parser->recording->samples, sample);
	if (!parser->recording->event)
		parser->recording->event = event->name;
	return true;
}

static bool read_record(struct parser *parser, const struct perf_event_header *header,
			struct cursor *record)
{
	switch (header->type) {
	case PERF_RECORD_SAMPLE:
		return read_sample(parser, record);
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		read_mapping(parser, header, record);
		return true;
	case PERF_RECORD_FORK:
		read_fork(parser, record);
		return true;
	case PERF_RECORD_LOST:
		cursor_u64(record);
		parser->lost_records += cursor_u64(record);
		return true;
	case PERF_RECORD_LOST_SAMPLES:
		parser->lost_samples += cursor_u64(record);
		return true;
	case RECORD_AUXTRACE:
		return !cursor_take(&parser->file.records, cursor_u64(record), 1).overrun;
	default:
		return (header->type && header->type < RECORD_KERNEL_TYPES) ||
		       (header->type >= RECORD_FIRST_OF_PERF && header->type < RECORD_TYPES);
	}
}

static bool read_records(struct parser *parser, GError **error)
{
	struct cursor *records = &parser->file.records;

	while (records->left) {
		ptrdiff_t place = records->next - parser->file.whole.next;
		struct perf_event_header header;
		uint64_t word = cursor_u64(records);
		struct cursor record;

		memcpy(&header, &word, sizeof(header));
		record = cursor_take(records, header.size - sizeof(header), 1);
		if (header.type == RECORD_COMPRESSED || header.type == RECORD_COMPRESSED2)
			return reject(error, "it is compressed; record without -z");
		if (record.overrun || !read_record(parser, &header, &record) || record.overrun)
			return perf_file_damaged(error, "the record at byte %td makes no sense",
						 place);
	}
	/* perf sums up at the end what it has already reported on the way. */
	parser->recording->lost = MAX(parser->lost_records, parser->lost_samples);
	if (parser->recording->samples->len)
		return true;
	if (!parser->recording->without_address)
		return reject(error,
			      "it holds no samples; record for longer, or with a shorter period");
	return reject(
		error,
		"none of its %lu samples has a data address; record a memory event with 'perf record -d'",
		parser->recording->without_address);
}

static int earliest_first(const void *left, const void *right)
{
	const struct memory_sample *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

struct recording *recording_parse(const void *bytes, size_t size, const char *name, GError **error)
{
	OWNED(recording) recording = g_new(struct recording, 1);
	g_autoptr(GHashTable) readings = g_hash_table_new(nullptr, nullptr);
	struct parser parser = { .recording = recording, .readings = readings };
	bool sound;

	*recording = (struct recording){
		.name = g_intern_string(name),
		.samples = g_array_new(false, false, sizeof(struct memory_sample)),
		.processes = g_hash_table_new_full(nullptr, nullptr, nullptr, process_free),
	};
	sound = perf_file_open(&parser.file, bytes, size, error) && read_records(&parser, error);
	recording->build_ids = g_hash_table_ref(parser.file.build_ids);
	perf_file_clear(&parser.file);
	if (!sound) {
		g_prefix_error(error, "%s: ", name);
		return nullptr;
	}
	g_array_sort(recording->samples, earliest_first);
	return g_steal_pointer(&recording);
}

struct recording *recording_read(const char *path, GError **error)
{
	g_autoptr(GError) cause = nullptr;
	g_autofree char *bytes = nullptr;
	size_t size;

	if (g_file_get_contents(path, &bytes, &size, &cause))
		return recording_parse(bytes, size, path, error);
	g_set_error_literal(error, PMC_ERROR, ERROR_INPUT, cause->message);
	return nullptr;
}

void recording_free(struct recording *recording)
{
	g_array_unref(recording->samples);
	g_hash_table_unref(recording->processes);
	g_hash_table_unref(recording->build_ids);
	g_free(recording);
}

/* A process that has forked still runs its parent's code. */
const struct mapping *recording_mapping(const struct recording *recording,
					const struct memory_sample *sample)
{
	static const struct mapping kernel = { .path = "[kernel]" };
	uint32_t number = sample->process;

	if ((int64_t)sample->instruction < 0)
		return &kernel;
	for (size_t generation = 0; generation < MOST_ANCESTORS; generation++) {
		const struct process *process =
			g_hash_table_lookup(recording->processes, GUINT_TO_POINTER(number));

		for (size_t i = process ? process->mappings->len : 0; i--;) {
			const struct mapping *mapping =
				&g_array_index(process->mappings, struct mapping, i);

			if (sample->instruction - mapping->start < mapping->size)
				return mapping;
		}
		if (!process || process->parent == number)
			break;
		number = process->parent;
	}
	return nullptr;
}
