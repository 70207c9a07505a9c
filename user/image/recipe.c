// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/recipe.h"

#include "user/image/built_in.h"

#include <string.h>

static const struct {
	const char *suffix;
	enum language language;
} suffixes[] = {
	{ ".c", LANGUAGE_C },
	{ ".cpp", LANGUAGE_CXX },
	{ ".cc", LANGUAGE_CXX },
	{ ".cxx", LANGUAGE_CXX },
	{ ".c++", LANGUAGE_CXX },
	{ ".cp", LANGUAGE_CXX },
	{ ".C", LANGUAGE_CXX },
	{ ".s", LANGUAGE_ASSEMBLY },
	{ ".asm", LANGUAGE_ASSEMBLY },
	{ ".S", LANGUAGE_ASSEMBLY_WITH_CPP },
	{ ".sx", LANGUAGE_ASSEMBLY_WITH_CPP },
};

static bool match_suffix(const char *path, enum language *language)
{
	for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
		if (g_str_has_suffix(path, suffixes[i].suffix)) {
			*language = suffixes[i].language;
			return true;
		}
	}
	return false;
}

/* Capitals mean something only in .C and .S. */
static bool find_language(const char *path, enum language *language, GError **error)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	if (match_suffix(path, language) || match_suffix(lower, language))
		return true;
	return reject(
		error,
		"%s is not a C, C++ or assembly source; name it .c, .cpp, .s or .S, or list its sources in a .workload file",
		path);
}

struct source *source_read(const char *path, GError **error)
{
	OWNED(source) source = g_new0(struct source, 1);
	g_autoptr(GError) cause = nullptr;

	if (!find_language(path, &source->language, error))
		return nullptr;
	if (!g_file_get_contents(path, &source->text, nullptr, &cause)) {
		g_set_error_literal(error, PMC_ERROR, ERROR_INPUT, cause->message);
		return nullptr;
	}
	/* A compiler would take these for an option, or a file of options. */
	source->path = g_strconcat(strchr("-@", *path) ? "./" : "", path, nullptr);
	return g_steal_pointer(&source);
}

void source_free(struct source *source)
{
	g_free(source->path);
	g_free(source->text);
	g_free(source);
}

bool recipe_add_source(struct recipe *recipe, const char *path, GError **error)
{
	struct source *source = source_read(path, error);

	if (source)
		g_ptr_array_add(recipe->sources, source);
	return source;
}

char **words_split(const char *text, GError **error)
{
	g_autoptr(GError) cause = nullptr;
	char **words;

	if (g_shell_parse_argv(text, nullptr, &words, &cause))
		return words;
	if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
		return g_new0(char *, 1);
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "there is an unclosed quote in: %s", text);
	return nullptr;
}

static bool add_flags(struct recipe *recipe, const char *text, GError **error)
{
	g_auto(GStrv) words = words_split(text, error);

	for (char **word = words; words && *word; word++)
		g_ptr_array_add(recipe->flags, g_strdup(*word));
	return words;
}

static void add_options(struct recipe *recipe, const char *option, const char *lines)
{
	g_auto(GStrv) values = g_strsplit(lines ? lines : "", "\n", -1);

	for (char **value = values; *value; value++)
		if (**value)
			g_ptr_array_add(recipe->flags, g_strconcat(option, *value, nullptr));
}

bool recipe_add_file(struct recipe *recipe, const char *path, GError **error)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	if (!recipe->name)
		recipe->name = workload_name_of(path);
	if (g_str_has_suffix(lower, ".workload"))
		return workload_file_read(recipe, path, error);
	return recipe_add_source(recipe, path, error);
}

static bool add_built_in(struct recipe *recipe, const char *name, GError **error)
{
	g_autofree char *path = built_in_find(name, error);

	recipe->built_in = true;
	return path && recipe_add_file(recipe, path, error);
}

static bool add_workload(struct recipe *recipe, const char *workload,
			 const struct build_settings *settings, GError **error)
{
	if (!strcmp(workload, "asm"))
		return snippet_generate(recipe, settings, error);
	if (strpbrk(workload, "./"))
		return recipe_add_file(recipe, workload, error);
	return add_built_in(recipe, workload, error);
}

struct recipe *recipe_load(const char *workload, const struct build_settings *settings,
			   GError **error)
{
	OWNED(recipe) recipe = g_new0(struct recipe, 1);

	recipe->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
	recipe->flags = g_ptr_array_new_with_free_func(g_free);
	if (!add_workload(recipe, workload, settings, error))
		return nullptr;
	add_options(recipe, "-D", settings->defines);
	add_options(recipe, "-I", settings->includes);
	if (settings->cflags && !add_flags(recipe, settings->cflags, error))
		return nullptr;
	return g_steal_pointer(&recipe);
}

void recipe_free(struct recipe *recipe)
{
	g_free(recipe->name);
	g_ptr_array_unref(recipe->sources);
	g_ptr_array_unref(recipe->flags);
	g_free(recipe);
}
