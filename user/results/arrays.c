// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/arrays.h"

#include <math.h>
#include <string.h>

#define REAL_TYPE "f8"
#define LARGEST_EXACT 0x1p53

static const size_t element_sizes[] = {
	[ELEMENT_OUTCOME] = sizeof(uint8_t),
	[ELEMENT_SIZE] = sizeof(uint32_t),
	[ELEMENT_RAW] = sizeof(uint64_t),
	[ELEMENT_REAL] = sizeof(double),
};

/* Signed integers by their width in bytes, as NumPy names them. Little-endian, like x86. */
static const char *const integer_types[] = { [1] = "i1", [2] = "i2", [4] = "i4", [8] = "i8" };

/* Its own inverse. A disturbed count is stored as -1 - count, so that it stays narrow. */
static uint64_t flip_disturbed(uint64_t raw)
{
	return raw & RAW_DISTURBED ? raw ^ ~RAW_DISTURBED : raw;
}

static bool are_whole(const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!(fabs(values[i]) < LARGEST_EXACT) || values[i] != (double)(int64_t)values[i])
			return false;
	return true;
}

static int64_t element_get(enum element element, const void *elements, size_t i)
{
	switch (element) {
	case ELEMENT_OUTCOME:
		return ((const uint8_t *)elements)[i];
	case ELEMENT_SIZE:
		return ((const uint32_t *)elements)[i];
	case ELEMENT_RAW:
		return flip_disturbed(((const uint64_t *)elements)[i]);
	default:
		return ((const double *)elements)[i];
	}
}

static void element_set(enum element element, void *elements, size_t i, int64_t value)
{
	switch (element) {
	case ELEMENT_OUTCOME:
		((uint8_t *)elements)[i] = value;
		break;
	case ELEMENT_SIZE:
		((uint32_t *)elements)[i] = value;
		break;
	case ELEMENT_RAW:
		((uint64_t *)elements)[i] = flip_disturbed(value);
		break;
	case ELEMENT_REAL:
		((double *)elements)[i] = value;
		break;
	}
}

/* Packs the elements as integers, and gives the width of each. */
static size_t pack(enum element element, const void *elements, size_t count, int64_t *packed)
{
	uint64_t magnitudes = 0;
	size_t width = 1;

	for (size_t i = 0; i < count; i++) {
		packed[i] = element_get(element, elements, i);
		magnitudes |= packed[i] < 0 ? ~packed[i] : packed[i];
	}
	while (magnitudes >> (width * CHAR_BIT - 1))
		width *= 2;
	/* Each store spills over only what the next one overwrites or has been read already. */
	for (size_t i = 0; i < count; i++) {
		int64_t value = packed[i];

		memcpy((char *)packed + i * width, &value, sizeof(value));
	}
	return width;
}

static void unpack(enum element element, const char *packed, size_t width, size_t count,
		   void *elements)
{
	unsigned int spare_bits = (sizeof(uint64_t) - width) * CHAR_BIT;

	for (size_t i = 0; i < count; i++) {
		uint64_t bits;

		memcpy(&bits, packed + i * width, sizeof(bits));
		element_set(element, elements, i, (int64_t)(bits << spare_bits) >> spare_bits);
	}
}

void array_write(struct store *store, const struct array *array, const void *elements, size_t count)
{
	g_autofree int64_t *packed = g_new(int64_t, MIN(count, CHUNK_LENGTH));

	for (size_t first = 0; elements && first < count && !store->error; first += CHUNK_LENGTH) {
		const void *chunk = (const char *)elements + first * element_sizes[array->element];
		size_t length = MIN(count - first, CHUNK_LENGTH);
		bool real = array->element == ELEMENT_REAL && !are_whole(chunk, length);
		size_t width = real ? sizeof(double) : pack(array->element, chunk, length, packed);

		execute(store, "INSERT INTO arrays VALUES (?, ?, ?, ?, ?, ?)", INTEGER(array->run),
			TEXT(array->name), TEXT(array->event), INTEGER(first),
			TEXT(real ? REAL_TYPE : integer_types[width]),
			BLOB(real ? chunk : packed, length * width));
	}
}

static bool read_chunk(struct store *store, const struct array *array, size_t first, size_t length,
		       void *elements)
{
	ROWS rows =
		query(store,
		      "SELECT type, data FROM arrays "
		      "WHERE run = ? AND name = ? AND event = ? AND first = ?",
		      INTEGER(array->run), TEXT(array->name), TEXT(array->event), INTEGER(first));
	g_autofree char *padded = nullptr;
	const char *type, *data;
	size_t size, width;

	if (!next_row(store, rows))
		return false;
	type = column_text(rows, 0);
	data = sqlite3_column_blob(rows, 1);
	size = sqlite3_column_bytes(rows, 1);
	width = size / length;
	if (!type || !data || size % length || width >= G_N_ELEMENTS(integer_types))
		return false;
	if (!strcmp(type, REAL_TYPE) && array->element == ELEMENT_REAL && width == sizeof(double))
		return memcpy(elements, data, size);
	if (g_strcmp0(type, integer_types[width]))
		return false;
	padded = g_malloc0(size + sizeof(uint64_t));
	unpack(array->element, memcpy(padded, data, size), width, length, elements);
	return true;
}

void *array_read(struct store *store, const struct array *array, size_t first, size_t count)
{
	size_t size = element_sizes[array->element];
	g_autofree char *elements =
		store->error ? nullptr
			     : allocate_array(count, size, "stored samples", &store->error);

	for (size_t done = 0; done < count && !store->error; done += CHUNK_LENGTH)
		if (!read_chunk(store, array, first + done, MIN(count - done, CHUNK_LENGTH),
				elements + done * size))
			database_damaged(store, "an array is missing or has the wrong length");
	return store->error ? nullptr : g_steal_pointer(&elements);
}
