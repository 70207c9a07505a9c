// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/ini_file.h"

#include <ini.h>
#include <string.h>

struct reading {
	char **lines;
	unsigned int line; /* how many inih has had */
	const char *value; /* of the last of them */
	bool with_headings;
	GArray *entries;
};

static const char *lower_case(const char *text)
{
	g_autofree char *lower = g_ascii_strdown(text, -1);

	return g_intern_string(g_strstrip(lower));
}

static void add_heading(struct reading *reading, const char *line)
{
	g_autofree char *name = g_strndup(line + 1, strcspn(line + 1, "]"));
	struct ini_entry entry = { lower_case(name), "", "", reading->line };

	g_array_append_val(reading->entries, entry);
}

/* inih cuts long lines and takes ';' for a comment, so it sees a line only as far as its value. */
static char *next_line(char *buffer, int size, void *context)
{
	struct reading *reading = context;
	char *line = reading->lines[reading->line];
	size_t length;

	if (!line)
		return nullptr;
	reading->line++;
	g_strstrip(line);
	if (*line == '[' && reading->with_headings)
		add_heading(reading, line);
	length = strcspn(line, *line == '[' ? "" : "=:");
	length += line[length] != '\0';
	reading->value = line + length + strspn(line + length, " \t");
	g_strlcpy(buffer, line, MIN((size_t)size, length + 1));
	return buffer;
}

static int add_entry(void *context, const char *section, const char *key,
		     const char *value [[maybe_unused]])
{
	struct reading *reading = context;
	struct ini_entry entry = { lower_case(section), lower_case(key),
				   g_intern_string(reading->value), reading->line };

	g_array_append_val(reading->entries, entry);
	return true;
}

static GArray *read_entries(const char *path, bool with_headings, GError **error)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct ini_entry));
	struct reading reading = { .with_headings = with_headings, .entries = entries };
	g_autoptr(GError) cause = nullptr;
	g_autofree char *text = nullptr;
	g_autoptr(GString) plain = nullptr;
	size_t size;
	int bad_line;

	if (!g_file_get_contents(path, &text, &size, &cause)) {
		g_set_error_literal(error, PMC_ERROR, ERROR_INPUT, cause->message);
		return nullptr;
	}
	if (strlen(text) != size) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT,
			    "%s is UTF-16, or not text; save it as UTF-8", path);
		return nullptr;
	}
	plain = g_string_new(text);
	g_string_replace(plain, "\u00a0", " ", 0); /* as text pasted from a page has them */
	reading.lines = g_regex_split_simple("\r\n?|\n", plain->str, G_REGEX_RAW, 0);
	bad_line = ini_parse_stream(next_line, &reading, add_entry, &reading);
	g_strfreev(reading.lines);
	if (!bad_line)
		return g_steal_pointer(&entries);
	g_set_error(error, PMC_ERROR, ERROR_INPUT,
		    "%s:%d: expected [SECTION], KEY = VALUE, or a comment that starts with #", path,
		    bad_line);
	return nullptr;
}

GArray *ini_file_read(const char *path, GError **error)
{
	return read_entries(path, false, error);
}

GArray *ini_file_read_with_headings(const char *path, GError **error)
{
	return read_entries(path, true, error);
}

char *ini_strip_comment(const char *value)
{
	const char *end = value;

	while (*end && !(strchr("#;", *end) && (end == value || g_ascii_isspace(end[-1])))) {
		const char *closing = strchr("\"'", *end) ? strchr(end + 1, *end) : nullptr;

		end = (closing ? closing : end) + 1;
	}
	return g_strchomp(g_strndup(value, end - value));
}
