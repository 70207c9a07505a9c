// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reads a .workload file. Its paths count from its own folder, and any key may be repeated. */
#include "user/base/ini_file.h"
#include "user/base/suggest.h"
#include "user/image/built_in.h"
#include "user/image/recipe.h"

#include <glob.h>
#include <string.h>

typedef bool word_taker(struct recipe *recipe, const char *folder, const char *word,
			GError **error);

static char *resolve(const char *folder, const char *path)
{
	if (g_path_is_absolute(path) || !strcmp(folder, "."))
		return g_strdup(path);
	return g_build_filename(folder, path, nullptr);
}

/* A built-in's name makes this a variant of it, with any flags that it has. */
static bool take_built_in(struct recipe *recipe, const char *name, GError **error)
{
	g_autofree char *path = built_in_find(name, error);

	return path && recipe_add_file(recipe, path, error);
}

static bool take_source(struct recipe *recipe, const char *folder, const char *word, GError **error)
{
	g_autofree char *path = resolve(folder, word);
	bool taken = true;
	glob_t matches;

	if (!strpbrk(word, "./*"))
		return take_built_in(recipe, word, error);
	if (!strchr(word, '*') || glob(path, 0, nullptr, &matches))
		return recipe_add_source(recipe, path, error);
	for (size_t i = 0; i < matches.gl_pathc && taken; i++)
		taken = recipe_add_source(recipe, matches.gl_pathv[i], error);
	globfree(&matches);
	return taken;
}

static bool take_include(struct recipe *recipe, const char *folder, const char *word,
			 GError **error)
{
	g_autofree char *path = resolve(folder, word);

	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return reject(error, "there is no folder %s", path);
	g_ptr_array_add(recipe->flags, g_strconcat("-I", path, nullptr));
	return true;
}

static bool take_define(struct recipe *recipe, const char *folder [[maybe_unused]],
			const char *word, GError **error)
{
	if (!g_ascii_isalpha(*word) && *word != '_')
		return reject(error,
			      "'%s' is not NAME or NAME=VALUE; write no spaces around the =", word);
	g_ptr_array_add(recipe->flags, g_strconcat("-D", word, nullptr));
	return true;
}

static bool take_flag(struct recipe *recipe, const char *folder [[maybe_unused]], const char *word,
		      GError **error [[maybe_unused]])
{
	g_ptr_array_add(recipe->flags, g_strdup(word));
	return true;
}

static const struct key {
	const char *name;
	word_taker *take;
	bool allows_commas; /* after a word, as lists are often typed */
} keys[] = {
	{ "sources", take_source, true },
	{ "include", take_include, true },
	{ "define", take_define, true },
	{ "cflags", take_flag },
};

static bool take_words(struct recipe *recipe, const char *folder, const struct key *key,
		       const char *value, GError **error)
{
	g_auto(GStrv) words = words_split(value, error);

	for (char **word = words; words && *word; word++) {
		if (key->allows_commas && g_str_has_suffix(*word, ","))
			*strrchr(*word, ',') = '\0';
		if (**word && !key->take(recipe, folder, *word, error))
			return false;
	}
	return words;
}

/* A name in quotes may hold what would otherwise start a comment. */
static bool take_name(struct recipe *recipe, const char *value, GError **error)
{
	g_autofree char *name = strspn(value, "\"'") ? nullptr : ini_strip_comment(value);
	g_auto(GStrv) words = nullptr;

	if (!name) {
		words = words_split(value, error);
		if (!words)
			return false;
		name = g_strdup(*words);
	}
	if (!*name || !g_utf8_validate(name, -1, nullptr))
		return reject(error, "the name is empty, or not UTF-8");
	g_free(recipe->name);
	recipe->name = g_steal_pointer(&name);
	return true;
}

static bool take_entry(struct recipe *recipe, const char *folder, const struct ini_entry *entry,
		       GError **error)
{
	g_autofree char *value = ini_strip_comment(entry->value);
	struct suggestion suggestion = { entry->key };

	if (*entry->section && strcmp(entry->section, "workload") != 0)
		return reject(error, "unknown section [%s]; the only one is [workload]",
			      entry->section);
	if (!strcmp(entry->key, "name"))
		return take_name(recipe, entry->value, error);
	suggestion_offer(&suggestion, "name");
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (!strcmp(entry->key, keys[i].name))
			return take_words(recipe, folder, &keys[i], value, error);
		suggestion_offer(&suggestion, keys[i].name);
	}
	return reject(error, "unknown key '%s'%s", entry->key,
		      suggestion.best ? suggestion_text(&suggestion)
				      : "; the keys are name, sources, include, define and cflags");
}

bool workload_file_read(struct recipe *recipe, const char *path, GError **error)
{
	g_autoptr(GArray) entries = ini_file_read(path, error);
	g_autofree char *folder = g_path_get_dirname(path);

	if (!entries)
		return false;
	for (unsigned int i = 0; i < entries->len; i++) {
		const struct ini_entry *entry = &g_array_index(entries, struct ini_entry, i);

		if (!take_entry(recipe, folder, entry, error)) {
			g_prefix_error(error, "%s:%u: ", path, entry->line);
			return false;
		}
	}
	return recipe->sources->len ||
	       reject(error, "%s names no source; add a line such as 'sources = mine.c'", path);
}
