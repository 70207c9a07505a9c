/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Keeps what the compiler made. An entry is found by a key, the hash of all that is known before
 * compiling, and is good while the files that the compiler went on to read are unchanged.
 */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdint.h>

/* An object file or a linked ELF file. */
struct product {
	GBytes *content;
	char *compiler;	    /* the version line; may be null */
	GHashTable *stamps; /* from each file that it depends on to that file's state */
};

struct product *product_new(void);
void product_free(struct product *product);
DEFINE_OWNED(product)

/* @path may be absent, and must then stay so. @since is when the compiler started, in real time. */
void product_depend_on_file(struct product *product, const char *path, int64_t since);
void product_depend_on_program(struct product *product, const char *name);
void product_inherit(struct product *product, const struct product *part);

/* Whether it is among the compiler's own headers and libraries, which nobody edits. */
bool is_toolchain_file(const char *path);

/* XXH3's 128 bits in hexadecimal. The caller frees it. */
char *hash_text(const void *bytes, size_t size);

/* @name in the cache's folder, which may not exist yet. The caller frees it. */
char *cache_path(const char *name);

/* Null unless the entry is whole and still good. */
struct product *cache_load(const GString *key);
bool cache_store(const GString *key, const struct product *product, GError **error);
