// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/built_in.h"

#include "user/base/resource.h"
#include "user/base/suggest.h"
#include "user/base/table.h"

#include <string.h>

#define ARCHIVES "common/workloads/archives"
#define LOOPS "common/workloads/loops"
#define TEMPLATE "common/workloads/template.c"

char *shipped_path(const char *path)
{
	g_autofree char *root = resource_path("source");
	g_autofree char *shipped = g_build_filename(root, path, nullptr);

	return g_canonicalize_filename(shipped, nullptr);
}

char *workload_name_of(const char *path)
{
	char *name = g_path_get_basename(path);
	char *suffix = strrchr(name, '.');

	if (suffix && suffix != name)
		*suffix = '\0';
	return name;
}

static int compare_names(const void *left, const void *right)
{
	g_autofree char *a = workload_name_of(*(char *const *)left);
	g_autofree char *b = workload_name_of(*(char *const *)right);

	return strcmp(a, b);
}

static GPtrArray *list_folder(const char *folder)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *shipped = shipped_path(folder);
	g_autoptr(GDir) listing = g_dir_open(shipped, 0, nullptr);
	const char *file;

	while (listing && (file = g_dir_read_name(listing)))
		if (g_str_has_suffix(file, ".c") || g_str_has_suffix(file, ".S") ||
		    g_str_has_suffix(file, ".workload"))
			g_ptr_array_add(paths, g_build_filename(shipped, file, nullptr));
	g_ptr_array_sort(paths, compare_names);
	return paths;
}

GPtrArray *built_in_list(void)
{
	GPtrArray *paths = list_folder(ARCHIVES);

	g_ptr_array_extend_and_steal(paths, list_folder(LOOPS));
	return paths;
}

char *built_in_find(const char *name, GError **error)
{
	g_autoptr(GPtrArray) paths = built_in_list();
	g_autofree char *root = shipped_path("");
	struct suggestion suggestion = { name };

	for (unsigned int i = 0; i < paths->len; i++) {
		g_autofree char *known = workload_name_of(paths->pdata[i]);

		if (!strcmp(known, name))
			return g_strdup(paths->pdata[i]);
		suggestion_offer(&suggestion, g_intern_string(known));
	}
	if (!paths->len)
		g_set_error(error, PMC_ERROR, ERROR_FAILED,
			    "the built-in workloads are not in %s; build or install pmcbench again",
			    root);
	else
		g_set_error(error, PMC_ERROR, ERROR_INPUT, "unknown workload '%s'%s", name,
			    suggestion.best ? suggestion_text(&suggestion)
					    : "; name a source file, or see 'pmcctl workloads'");
	return nullptr;
}

/* The first sentence of the file's opening comment. */
static char *describe(const char *path, GError **error)
{
	g_autoptr(GString) sentence = g_string_new(nullptr);
	g_autofree char *text = nullptr;
	g_auto(GStrv) lines = nullptr;

	if (!g_file_get_contents(path, &text, nullptr, error))
		return nullptr;
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		const char *words = *line + strspn(*line, "/*#; "), *end = strstr(words, ". ");

		if (!*words || g_str_has_prefix(words, "SPDX"))
			continue;
		g_string_append_len(sentence, words, end ? end + 1 - words : -1);
		if (g_str_has_suffix(sentence->str, "."))
			break;
		g_string_append_c(sentence, ' ');
	}
	return g_strndup(sentence->str, sentence->len ? sentence->len - 1 : 0);
}

bool built_in_print_list(FILE *stream, GError **error)
{
	OWNED(table) table = table_new("Workload|Kind|What it is");
	g_autoptr(GPtrArray) paths = built_in_list();

	for (unsigned int i = 0; i < paths->len; i++) {
		g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
		g_autofree char *name = workload_name_of(paths->pdata[i]);
		g_autofree char *sentence = describe(paths->pdata[i], error);

		if (!sentence)
			return false;
		table_cell(table, "%s", name);
		table_cell(table, g_str_has_suffix(folder, ARCHIVES) ? "archive" : "step");
		table_cell(table, "%s", sentence);
	}
	table_print(table, stream);
	return true;
}

bool built_in_print_source(const char *name, FILE *stream, GError **error)
{
	g_autofree char *path =
		strcmp(name, "template") ? built_in_find(name, error) : shipped_path(TEMPLATE);
	g_autofree char *text = nullptr;

	if (!path || !g_file_get_contents(path, &text, nullptr, error))
		return false;
	fputs(text, stream);
	return true;
}
