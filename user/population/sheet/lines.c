// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/lines.h"

#include "user/base/on_demand.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY "libarchive.so.13"
#define CHUNK_BYTES (1 << 17)
#define BUFFER_BYTES (MAX_LINE_BYTES + 2 * CHUNK_BYTES) /* UTF-16 can grow by half as UTF-8 */
#define UTF8_MARK "\xef\xbb\xbf"

static bool reject_damaged(const struct lines *lines, GError **error)
{
	const char *cause = CALL(lines, archive_error_string, lines->archive);

	return reject(error, "%s: cannot be read to its end (%s); is it damaged or cut short?",
		      lines->name, cause ? cause : "decompression failed");
}

/* Converts the bytes from @start to ->end in place, holding back an incomplete character. */
static bool convert_utf16(struct lines *lines, char *start, GError **error)
{
	size_t room = lines->buffer + BUFFER_BYTES - start, left;
	char *input;

	g_byte_array_append(lines->utf16, (uint8_t *)start, lines->end - start);
	input = (char *)lines->utf16->data;
	left = lines->utf16->len;
	lines->end = start;
	if (g_iconv(lines->from_utf16, &input, &left, &lines->end, &room) == (size_t)-1 &&
	    (errno != EINVAL || lines->drained))
		return reject(error, "%s: is not valid UTF-16; save it as UTF-8", lines->name);
	g_byte_array_remove_range(lines->utf16, 0, lines->utf16->len - left);
	return true;
}

static bool read_chunk(struct lines *lines, GError **error)
{
	size_t kept = lines->end - lines->next;
	ssize_t got;

	if (kept > MAX_LINE_BYTES)
		return reject(error, "%s:%zu: the line is longer than the limit of 1 MiB",
			      lines->name, lines->number + 1);
	lines->next = memmove(lines->buffer, lines->next, kept);
	got = CALL(lines, archive_read_data, lines->archive, lines->buffer + kept, CHUNK_BYTES);
	if (got < 0)
		return reject_damaged(lines, error);
	lines->end = lines->buffer + kept + got;
	lines->drained = got < CHUNK_BYTES;
	return !lines->from_utf16 || convert_utf16(lines, lines->buffer + kept, error);
}

static bool starts_with(const struct lines *lines, const char *bytes)
{
	return (size_t)(lines->end - lines->next) >= strlen(bytes) &&
	       !memcmp(lines->next, bytes, strlen(bytes));
}

static bool holds(const struct lines *lines, char byte)
{
	return memchr(lines->next, byte, lines->end - lines->next);
}

static bool read_opening(struct lines *lines, GError **error)
{
	if (!read_chunk(lines, error))
		return false;
	if (starts_with(lines, "\xff\xfe") || starts_with(lines, "\xfe\xff")) {
		lines->from_utf16 = g_iconv_open("UTF-8", "UTF-16");
		lines->utf16 = g_byte_array_new();
		if (!convert_utf16(lines, lines->buffer, error))
			return false;
	}
	/* The layout is found from what is buffered, so that must reach past a long preamble. */
	while (!lines->drained && lines->end - lines->next <= MAX_LINE_BYTES)
		if (!read_chunk(lines, error))
			return false;
	if (holds(lines, '\0'))
		return reject(error, "%s: is not text; save it as CSV or plain text, in UTF-8",
			      lines->name);
	lines->terminator = holds(lines, '\r') && !holds(lines, '\n') ? '\r' : '\n';
	return true;
}

static bool open_decompressor(struct lines *lines, GError **error)
{
	struct archive_entry *entry;
	int status;

	lines->library = on_demand_open(LIBRARY);
	if (!lines->library)
		return fail(error, "reading %s needs libarchive; install it (%s)", lines->name,
			    dlerror());
	lines->archive = CALL(lines, archive_read_new);
	CALL(lines, archive_read_support_filter_gzip, lines->archive);
	CALL(lines, archive_read_support_filter_xz, lines->archive);
	CALL(lines, archive_read_support_filter_bzip2, lines->archive);
	CALL(lines, archive_read_support_filter_zstd, lines->archive);
	CALL(lines, archive_read_support_format_empty, lines->archive);
	CALL(lines, archive_read_support_format_raw, lines->archive);
	if (CALL(lines, archive_read_open_fd, lines->archive, lines->descriptor, CHUNK_BYTES) <
	    ARCHIVE_WARN)
		return reject_damaged(lines, error);
	status = CALL(lines, archive_read_next_header, lines->archive, &entry);
	if (status == ARCHIVE_EOF)
		return reject(error, "%s: is empty", lines->name);
	return status >= ARCHIVE_WARN || reject_damaged(lines, error);
}

bool lines_open(struct lines *lines, const char *path, GError **error)
{
	bool piped = !strcmp(path, "-");
	struct stat status;

	*lines = (struct lines){
		.name = piped ? "standard input" : path,
		.descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
	};
	if (lines->descriptor < 0 || fstat(lines->descriptor, &status))
		return reject(error, "cannot open %s: %s", lines->name, g_strerror(errno));
	if (S_ISDIR(status.st_mode))
		return reject(error, "%s: is a folder; name a file in it", lines->name);
	lines->file_size = status.st_size;
	lines->buffer = lines->next = lines->end = g_malloc(BUFFER_BYTES);
	return open_decompressor(lines, error) && read_opening(lines, error);
}

void lines_close(struct lines *lines)
{
	if (lines->archive)
		CALL(lines, archive_read_free, lines->archive);
	if (lines->descriptor >= 0)
		close(lines->descriptor);
	if (lines->from_utf16) {
		g_iconv_close(lines->from_utf16);
		g_byte_array_unref(lines->utf16);
	}
	g_free(lines->buffer);
}

bool lines_next(struct lines *lines, struct span *line, GError **error)
{
	char *stop;

	while (!(stop = memchr(lines->next, lines->terminator, lines->end - lines->next)) &&
	       !lines->drained)
		if (!read_chunk(lines, error))
			return false;
	while (starts_with(lines, UTF8_MARK)) /* not only the first line's: files get joined */
		lines->next += strlen(UTF8_MARK);
	if (lines->next == lines->end)
		return false;
	*line = (struct span){ lines->next, (stop ? stop : lines->end) - lines->next };
	lines->next = stop ? stop + 1 : lines->end;
	lines->number++;
	return true;
}

struct lines lines_preview(const struct lines *lines)
{
	struct lines preview = *lines;
	char *last = memrchr(lines->next, lines->terminator, lines->end - lines->next);

	if (!lines->drained && last)
		preview.end = last + 1;
	preview.drained = true;
	return preview;
}

double lines_progress(const struct lines *lines)
{
	if (!lines->file_size)
		return 0;
	return MIN(1, (double)CALL(lines, archive_filter_bytes, lines->archive, -1) /
			      lines->file_size);
}
