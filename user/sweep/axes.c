// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/sweep/axes.h"

#include "user/base/ini_file.h"
#include "user/base/suggest.h"
#include "user/job/job.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Starts a regular expression. */
#define OUTSIDE_QUOTES "(?:\"[^\"]*\"|'[^']*')(*SKIP)(*FAIL)|"
#define NOT_COMMAS "values are separated by spaces, not commas"

enum key_trait {
	WHOLE_LINE = 1 << 0, /* one value a line */
	VERBATIM = 1 << 1,   /* ';' and '#' belong to the value */
	PATH = 1 << 2,	     /* may name a file beside the sweep file, or be a glob */
	MUST_EXIST = 1 << 3, /* and can mean nothing else */
	MAY_BE_EMPTY = 1 << 4,
	NAMED = 1 << 5, /* NAME=VALUE, where each name is an axis */
};

static const struct {
	const char *key;
	unsigned int traits;
} special_keys[] = {
	{ WORKLOAD_KEY, PATH },
	{ "population", WHOLE_LINE | PATH | MUST_EXIST },
	{ "include", PATH | MUST_EXIST },
	{ "events-file", PATH | MUST_EXIST },
	{ "define", NAMED },
	{ "parameter", NAMED },
	{ "cflags", WHOLE_LINE | MAY_BE_EMPTY },
	{ "asm", WHOLE_LINE | VERBATIM },
	{ "asm-init", WHOLE_LINE | VERBATIM | MAY_BE_EMPTY },
};

/* One line of the file, as it becomes choices. */
struct line {
	const char *folder; /* of the sweep file */
	const char *key;
	unsigned int number, traits;
	GArray *choices;
};

static unsigned int traits_of(const char *key)
{
	for (size_t i = 0; i < G_N_ELEMENTS(special_keys); i++)
		if (!strcmp(special_keys[i].key, key))
			return special_keys[i].traits;
	return 0;
}

static bool add_choice(const struct line *line, const char *written, const char *value,
		       GError **error)
{
	struct choice choice = { line->key, g_intern_string(written), g_intern_string(value),
				 line->number };
	struct job scratch = {};

	if (strcmp(line->key, WORKLOAD_KEY) != 0 && !job_set(&scratch, line->key, value, error))
		return false;
	/* A flag that is off is one left out, as on the command line. */
	if (!strcmp(line->key, "privileged") && !scratch.privileged)
		choice.value = "";
	g_array_append_val(line->choices, choice);
	return true;
}

/* Adds the files that @pattern matches within @folder, which is "" or ends with a slash. */
static bool add_matches(const struct line *line, const char *folder, const char *pattern,
			GError **error)
{
	g_autoptr(GString) full = g_string_new(nullptr);
	g_autofree char *literal = g_strconcat(folder, pattern, nullptr);
	bool added = true;
	glob_t found;

	if (g_file_test(literal, G_FILE_TEST_EXISTS))
		return add_choice(line, pattern, literal, error);
	for (const char *letter = folder; *letter; letter++)
		g_string_append_printf(full, "%s%c", strchr("*?[\\", *letter) ? "\\" : "", *letter);
	if (glob(g_string_append(full, pattern)->str, GLOB_TILDE, nullptr, &found))
		return true;
	for (size_t i = 0; added && i < found.gl_pathc; i++)
		added = add_choice(line, found.gl_pathv[i] + strlen(folder), found.gl_pathv[i],
				   error);
	globfree(&found);
	return added;
}

/* Looks beside the sweep file, then in the current folder. */
static bool add_path(const struct line *line, const char *pattern, GError **error)
{
	size_t before = line->choices->len;
	bool is_relative = *pattern != '/' && *pattern != '~';
	bool is_name = !(line->traits & MUST_EXIST) && !strpbrk(pattern, "./*?[");

	if (!is_name && is_relative && !add_matches(line, line->folder, pattern, error))
		return false;
	if (!is_name && line->choices->len == before && !add_matches(line, "", pattern, error))
		return false;
	if (line->choices->len > before)
		return true;
	if (is_name && strpbrk(pattern, ", "))
		return reject(error, "'%s' is not a workload", pattern);
	if (!is_name)
		return reject(error,
			      "no file matches '%s', beside the sweep file or in this folder",
			      pattern);
	return add_choice(line, pattern, pattern, error);
}

/* In "SIZE=1 5 MAX", all three are values of SIZE. The caller frees the result. */
static char *complete_word(const struct line *line, const char *word)
{
	const GArray *choices = line->choices;
	const char *previous;

	if (!(line->traits & NAMED) || !choices->len || strchr(word, '='))
		return g_strdup(word);
	previous = g_array_index(choices, struct choice, choices->len - 1).value;
	if (!strchr(previous, '=') && !strchr("0123456789+-.", *word))
		return g_strdup(word);
	return g_strdup_printf("%.*s=%s", (int)strcspn(previous, "="), previous, word);
}

/* FIRST..LAST, or NAME=FIRST..LAST. */
static bool add_word(const struct line *line, const char *typed, GError **error)
{
	g_autofree char *word = complete_word(line, typed);
	g_auto(GStrv) parts =
		g_regex_split_simple("^([\\w-]+=|)(-?\\d+)\\.\\.(-?\\d+)$", word, G_REGEX_RAW, 0);
	int64_t first, last;

	if (line->traits & PATH)
		return add_path(line, word, error);
	if (g_strv_length(parts) <= 1)
		return add_choice(line, word, word, error);
	if (!g_ascii_string_to_signed(parts[2], 10, INT64_MIN, INT64_MAX - SWEEP_MAX_POINTS, &first,
				      nullptr) ||
	    !g_ascii_string_to_signed(parts[3], 10, first, first + SWEEP_MAX_POINTS - 1, &last,
				      nullptr))
		return reject(error, "the range %s must rise, and hold at most %d values", word,
			      SWEEP_MAX_POINTS);
	for (int64_t number = first; number <= last; number++) {
		g_autofree char *value = g_strdup_printf("%s%ld", parts[1], number);

		if (!add_choice(line, value, value, error))
			return false;
	}
	return true;
}

/* As a shell splits them, but that "a, b", "N = 1" and "1 .. 9" are each one word. */
static bool add_words(const struct line *line, const char *text, GError **error)
{
	g_autoptr(GRegex) joint =
		g_regex_new(OUTSIDE_QUOTES "\\s*(,|(?<=\\s)=|(?<=[\\d\\s])\\.\\.(?=[\\d\\s]))\\s*",
			    G_REGEX_RAW, 0, nullptr);
	g_autofree char *joined = g_regex_replace(joint, text, -1, 0, "\\1", 0, nullptr);
	g_auto(GStrv) words = nullptr;

	/* Any text is a macro's value, so nothing later would notice. */
	if (!strcmp(line->key, "define") &&
	    g_regex_match_simple(OUTSIDE_QUOTES ",\\s", text, G_REGEX_RAW, 0))
		return reject(error, NOT_COMMAS "; quote one that holds both");
	if (!g_shell_parse_argv(joined, nullptr, &words, nullptr))
		return reject(error, "a quote is not closed");
	for (char **word = words; *word; word++) {
		if (add_word(line, *word, error))
			continue;
		if (strchr(*word, ','))
			g_prefix_error(error, NOT_COMMAS ": ");
		return false;
	}
	return true;
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1)
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

static bool add_values(const struct line *line, const char *value, GError **error)
{
	g_autofree char *text =
		line->traits & VERBATIM ? g_strdup(value) : ini_strip_comment(value);
	g_autofree char *copy = g_strdup(text);
	const char *whole;

	if (!*text && !(line->traits & MAY_BE_EMPTY))
		return reject(error, "%s has no value", line->key);
	whole = unquote(copy);
	/* Quotes around it all may make one value, or only be a habit. */
	if (!(line->traits & WHOLE_LINE))
		return (whole != copy && add_words(line, text, nullptr)) ||
		       add_words(line, whole, error);
	return line->traits & PATH ? add_path(line, whole, error)
				   : add_choice(line, whole, whole, error);
}

static bool check_names(const struct ini_entry *entry, const char *key, GError **error)
{
	static const char *const outputs[] = { "output", "format", "samples", "front", nullptr };
	struct suggestion suggestion = { key };

	if (!*entry->section && *key)
		return reject(error, "%s comes before the line [sweep]", key);
	if (strcmp(entry->section, "sweep") != 0 && !g_str_has_prefix(entry->section, "sweep "))
		return reject(error, "the section [%s] is neither [sweep] nor [sweep NAME]",
			      entry->section);
	if (!*entry->key || !strcmp(key, WORKLOAD_KEY))
		return true;
	if (g_strv_contains(outputs, key))
		return reject(
			error,
			"a sweep has no '%s'; store it with -o RESULTS, then use pmcctl export",
			key);
	suggestion_offer(&suggestion, WORKLOAD_KEY);
	if (suggestion.best)
		return reject(error, "unknown option '%s'%s", key, suggestion_text(&suggestion));
	return job_find_option(key, error);
}

bool choices_share_axis(const struct choice *a, const struct choice *b)
{
	size_t name_length = strcspn(a->value, "=");

	if (a->key != b->key || !strcmp(a->key, "include"))
		return false;
	return !(traits_of(a->key) & NAMED) ||
	       (name_length == strcspn(b->value, "=") && !strncmp(a->value, b->value, name_length));
}

static void add_axis(GArray *axes, const char *section, GArray *choices)
{
	struct axis added = { section, choices };

	for (size_t i = 0; i < axes->len; i++) {
		const struct axis *axis = &g_array_index(axes, struct axis, i);

		if (axis->section == section &&
		    choices_share_axis(axis_choice(axis, 0), axis_choice(&added, 0))) {
			g_array_append_vals(axis->choices, choices->data, choices->len);
			return;
		}
	}
	g_array_ref(choices);
	g_array_append_val(axes, added);
}

static bool add_entry(GArray *axes, const struct ini_entry *entry, const char *folder,
		      GError **error)
{
	g_autoptr(GArray) choices = g_array_new(false, false, sizeof(struct choice));
	const char *key = g_intern_string(entry->key + strspn(entry->key, "-"));
	struct line line = { folder, key, entry->line, traits_of(key), choices };
	struct choice heading = { key, "", "", entry->line };

	if (!check_names(entry, key, error))
		return false;
	if (!*entry->key)
		g_array_append_val(choices, heading);
	else if (!add_values(&line, entry->value, error))
		return false;
	add_axis(axes, entry->section, choices);
	return true;
}

static void axis_clear(void *axis)
{
	g_array_unref(((struct axis *)axis)->choices);
}

/*
 * "", or ending with a slash. Results name their files by it, so it must not depend on whether
 * @path was typed as "a.ini", "./a.ini" or in full.
 */
static char *folder_of(const char *path)
{
	g_autofree char *typed = g_path_get_dirname(path);
	g_autofree char *folder = realpath(typed, nullptr), *here = realpath(".", nullptr);
	g_autofree char *full = g_build_filename(folder ? folder : typed, "/", nullptr);
	g_autofree char *prefix = g_build_filename(here ? here : ".", "/", nullptr);

	if (g_str_has_prefix(full, prefix))
		return g_strdup(full + strlen(prefix));
	return g_build_filename(typed, "/", nullptr);
}

GArray *axes_read(const char *path, GError **error)
{
	g_autoptr(GArray) entries = ini_file_read_with_headings(path, error);
	g_autoptr(GArray) axes = g_array_new(false, false, sizeof(struct axis));
	g_autofree char *folder = folder_of(path);

	if (!entries)
		return nullptr;
	g_array_set_clear_func(axes, axis_clear);
	for (size_t i = 0; i < entries->len; i++) {
		const struct ini_entry *entry = &g_array_index(entries, struct ini_entry, i);

		if (!add_entry(axes, entry, folder, error)) {
			g_prefix_error(error, "%s:%u: ", path, entry->line);
			return nullptr;
		}
	}
	return g_steal_pointer(&axes);
}
