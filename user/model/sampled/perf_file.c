// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/sampled/perf_file.h"

#include "user/base/text.h"

#define MAGIC "PERFILE2"
#define PIPE_HEADER_SIZE 16
#define SECTION_SIZE (2 * sizeof(uint64_t))
#define FEATURES 256
#define FEATURE_BUILD_IDS 2
#define FEATURE_EVENT_NAMES 12
#define FEATURE_DIRECTORY 24
#define BUILD_ID_FIELD 24
#define BUILD_ID_SIZE 20

const char *perf_file_text(struct cursor field)
{
	g_autofree char *raw = g_strndup(field.next, field.left);
	g_autofree char *text = text_printable(raw);

	return g_intern_string(text);
}

/* Reads an offset and a size, and gives those bytes of the file. */
static struct cursor read_section(const struct perf_file *file, struct cursor *cursor)
{
	struct cursor rest = file->whole;

	cursor_take(&rest, cursor_u64(cursor), 1);
	rest = cursor_take(&rest, cursor_u64(cursor), 1);
	cursor->overrun |= rest.overrun;
	return rest;
}

static bool read_events(struct perf_file *file, struct cursor list, uint64_t entry_size,
			GError **error)
{
	uint64_t room_for_ids = file->whole.left;

	if (entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || !list.left || list.left % entry_size)
		return perf_file_damaged(error, "its list of events has an impossible size");
	while (list.left) {
		struct cursor attributes = cursor_take(&list, entry_size - SECTION_SIZE, 1);
		struct cursor ids = read_section(file, &list);
		struct perf_file_event event = { .name = "an unnamed event" };

		if (list.overrun || ids.left > room_for_ids)
			return perf_file_damaged(error, "an event's ids lie beyond its end");
		room_for_ids -= ids.left;
		memcpy(&event.attributes, attributes.next,
		       MIN(attributes.left, sizeof(event.attributes)));
		while (ids.left)
			g_hash_table_insert(file->event_by_id, GSIZE_TO_POINTER(cursor_u64(&ids)),
					    GSIZE_TO_POINTER(file->events->len));
		g_array_append_val(file->events, event);
	}
	return true;
}

static bool read_event_names(struct perf_file *file, struct cursor feature)
{
	uint32_t count = cursor_u32(&feature), attributes_size = cursor_u32(&feature);

	for (size_t i = 0; i < MIN(count, file->events->len); i++) {
		uint32_t ids;

		cursor_take(&feature, attributes_size, 1);
		ids = cursor_u32(&feature);
		g_array_index(file->events, struct perf_file_event, i).name =
			perf_file_text(cursor_take(&feature, cursor_u32(&feature), 1));
		cursor_take(&feature, ids, sizeof(uint64_t));
	}
	return !feature.overrun;
}

static bool read_build_ids(struct perf_file *file, struct cursor feature)
{
	while (feature.left) {
		struct cursor header = feature, record, id;

		cursor_take(&header, offsetof(struct perf_event_header, size), 1);
		record = cursor_take(&feature, cursor_number(&header, sizeof(uint16_t)), 1);
		cursor_take(&record, sizeof(struct perf_event_header) + sizeof(uint32_t), 1);
		id = cursor_take(&record, BUILD_ID_FIELD, 1);
		if (record.overrun)
			return false;
		g_hash_table_insert(file->build_ids, (void *)perf_file_text(record),
				    g_bytes_new(id.next, BUILD_ID_SIZE));
	}
	return true;
}

/* Their sections follow the records, one for each bit of @present. */
static bool read_features(struct perf_file *file, struct cursor present, GError **error)
{
	struct cursor list = file->whole;

	cursor_take(&list, file->records.next + file->records.left - file->whole.next, 1);
	for (size_t bit = 0; bit < FEATURES; bit++) {
		struct cursor feature;

		if (!(present.next[bit / CHAR_BIT] >> bit % CHAR_BIT & 1))
			continue;
		feature = read_section(file, &list);
		if (list.overrun)
			return perf_file_damaged(error, "it is cut short after its samples");
		if (bit == FEATURE_DIRECTORY)
			return reject(error,
				      "its samples are in other files; record without --threads");
		if ((bit == FEATURE_EVENT_NAMES && !read_event_names(file, feature)) ||
		    (bit == FEATURE_BUILD_IDS && !read_build_ids(file, feature)))
			return perf_file_damaged(error, "the section at byte %td overruns its size",
						 feature.next - file->whole.next);
	}
	return true;
}

bool perf_file_open(struct perf_file *file, const void *bytes, size_t size, GError **error)
{
	struct cursor header = { bytes, size }, events, features;
	uint64_t entry_size;

	*file = (struct perf_file){
		.whole = header,
		.events = g_array_new(false, false, sizeof(struct perf_file_event)),
		.event_by_id = g_hash_table_new(nullptr, nullptr),
		.build_ids = g_hash_table_new_full(nullptr, nullptr, nullptr,
						   (GDestroyNotify)g_bytes_unref),
	};
	if (size < strlen(MAGIC) || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
		return reject(error, "it is not a perf.data file; make one with 'perf record -d'");
	cursor_take(&header, strlen(MAGIC), 1);
	if (cursor_u64(&header) == PIPE_HEADER_SIZE)
		return reject(error, "perf wrote it to a pipe; record with '-o FILE' instead");
	entry_size = cursor_u64(&header);
	events = read_section(file, &header);
	file->records = read_section(file, &header);
	cursor_take(&header, SECTION_SIZE, 1);
	features = cursor_take(&header, FEATURES / CHAR_BIT, 1);
	if (header.overrun)
		return perf_file_damaged(error, "it is cut short, at %zu bytes", size);
	if (!file->records.left)
		return perf_file_damaged(error,
					 "perf was stopped before it could finish the header");
	return read_events(file, events, entry_size, error) && read_features(file, features, error);
}

void perf_file_clear(struct perf_file *file)
{
	g_array_unref(file->events);
	g_hash_table_unref(file->event_by_id);
	g_hash_table_unref(file->build_ids);
}

const struct perf_file_event *perf_file_event(const struct perf_file *file, uint64_t id)
{
	void *index;

	if (!g_hash_table_lookup_extended(file->event_by_id, GSIZE_TO_POINTER(id), nullptr, &index))
		return nullptr;
	return &g_array_index(file->events, struct perf_file_event, GPOINTER_TO_SIZE(index));
}
