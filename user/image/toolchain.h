/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Runs the compiler and the linker, in a temporary folder. */
#pragma once

#include "user/image/cache.h"
#include "user/image/recipe.h"

struct toolchain {
	const char *cc, *cxx; /* each a command, perhaps of several words */
	struct observer *observer;
	char *folder; /* made on first use */
};

struct toolchain *toolchain_new(const struct build_settings *settings, struct observer *observer);
void toolchain_free(struct toolchain *toolchain);
DEFINE_OWNED(toolchain)

/* The flags that all measured code gets, in a list that frees its strings. */
GPtrArray *toolchain_default_flags(void);

/* Adds to @key all that decides what @source compiles to, short of the files that it includes. */
void toolchain_describe(const struct toolchain *toolchain, const struct source *source,
			const GPtrArray *flags, GString *key);

/* Gives an object file, from the cache if it can. */
struct product *toolchain_compile(struct toolchain *toolchain, const struct source *source,
				  const GPtrArray *flags, GError **error);

/* Links @objects, of struct product, into an ELF file laid out as an image. */
struct product *toolchain_link(struct toolchain *toolchain, const GPtrArray *objects,
			       const GPtrArray *flags, bool cxx, GError **error);

/* Caches @product, or gives a notice. */
void toolchain_keep(const struct toolchain *toolchain, const GString *key,
		    const struct product *product);

/* Adds a copy of each string, up to a null. */
void words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void words_add_format(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
void words_add_all(GPtrArray *words, const GPtrArray *more);
