// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/trace/address_file.h"

#include "user/base/text.h"
#include "user/population/sheet/lines.h"

#include <string.h>

#define DIGIT_BITS 4
#define LONGEST_QUOTE 40
#define BATCHES_A_REPORT 256

/* One more than each digit's value, so that 0 is any other byte. */
static const uint8_t digits[UINT8_MAX + 1] = {
	['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['a'] = 11,
	12,	   13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16,
};

/* False unless @line is one address, or none, with any spaces and a comment. */
static bool parse(struct span line, uint64_t *address, bool *found)
{
	const char *next = line.text, *end = next + line.length, *first;
	uint64_t value = 0, lost = 0;

	while (next < end && g_ascii_isspace(*next))
		next++;
	if (end - next > 2 && next[0] == '0' && (next[1] == 'x' || next[1] == 'X') &&
	    digits[(uint8_t)next[2]])
		next += 2;
	for (first = next; next < end && digits[(uint8_t)*next]; next++) {
		lost |= value;
		value = value << DIGIT_BITS | (digits[(uint8_t)*next] - 1);
	}
	*address = value;
	*found = next > first;
	while (next < end && g_ascii_isspace(*next))
		next++;
	return !(lost >> (64 - DIGIT_BITS)) && (next == end || *next == '#');
}

static bool complain(const struct lines *lines, struct span line, GError **error)
{
	g_autofree char *start = g_strndup(line.text, MIN(line.length, LONGEST_QUOTE));
	g_autofree char *quote = text_printable(start);

	return reject(
		error,
		"%s:%zu: '%s' is not a hexadecimal address of up to 64 bits; give one a line, and start any other line with #",
		lines->name, lines->number, quote);
}

static bool stream_lines(struct lines *lines, struct trace_sink *sink, struct observer *observer,
			 GError **error)
{
	struct access batch[ACCESS_BATCH];
	struct span line;
	size_t count = 0, batches = 0;

	for (size_t i = 0; i < ACCESS_BATCH; i++)
		batch[i] = (struct access){ .size = 1, .kind = ACCESS_LOAD };
	while (lines_next(lines, &line, error)) {
		bool found;

		if (!parse(line, &batch[count].address, &found))
			return complain(lines, line, error);
		count += found;
		if (count < ACCESS_BATCH)
			continue;
		if (!sink->take(sink, batch, count, true, error) ||
		    (++batches % BATCHES_A_REPORT == 0 &&
		     !observer_progress(observer, "reading the trace", lines_progress(lines),
					error)))
			return false;
		count = 0;
	}
	if (!*error && !batches && !count)
		return reject(error, "%s holds no addresses", lines->name);
	return !*error && sink->take(sink, batch, count, true, error);
}

bool address_file_stream(const char *path, struct trace_sink *sink, struct observer *observer,
			 GError **error)
{
	struct lines lines [[gnu::cleanup(lines_close)]] = {};

	return lines_open(&lines, path, error) && stream_lines(&lines, sink, observer, error);
}
