/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a workload's name stands for: its sources and the flags that they need. */
#pragma once

#include "user/image/image.h"

enum language {
	LANGUAGE_C,
	LANGUAGE_CXX,
	LANGUAGE_ASSEMBLY,
	LANGUAGE_ASSEMBLY_WITH_CPP,
};

struct source {
	char *path;
	char *text;
	enum language language;
	bool generated; /* so ->path is only a name */
};

struct recipe {
	char *name;
	GPtrArray *sources; /* of struct source */
	GPtrArray *flags;   /* of strings; they follow the default flags */
	bool built_in;
	uint64_t copies; /* of a snippet in one operation; else 0 */
	uint64_t loop_passes;
};

struct recipe *recipe_load(const char *workload, const struct build_settings *settings,
			   GError **error);
void recipe_free(struct recipe *recipe);
DEFINE_OWNED(recipe)

/* The words of @text, which is quoted as for a shell. */
char **words_split(const char *text, GError **error);

/* Adds a source or a .workload file. The first one names the recipe. */
bool recipe_add_file(struct recipe *recipe, const char *path, GError **error);
bool recipe_add_source(struct recipe *recipe, const char *path, GError **error);

struct source *source_read(const char *path, GError **error);
void source_free(struct source *source);
DEFINE_OWNED(source)

/* Each fills @recipe from one kind of description. */
bool workload_file_read(struct recipe *recipe, const char *path, GError **error);
bool snippet_generate(struct recipe *recipe, const struct build_settings *settings, GError **error);
