/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads the ELF files that the toolchain makes. */
#pragma once

#include "user/image/image.h"

#include <gelf.h>

/*
 * The ELF address of an image's offset 0. Discarded functions keep their debugging information, at
 * address 0, so no real code may lie there.
 */
#define LINK_BASE 0x10000000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* @content must outlive the result. */
Elf *elf_open(GBytes *content);

/* Adds the global symbols, by name, to a table that symbols_new() made. Values are GElf_Sym. */
GHashTable *symbols_new(void);
/* False if @content is not ELF. */
bool symbols_read(GHashTable *symbols, GBytes *content);
bool symbols_define(GHashTable *symbols, const char *name);

/* Makes ->file, ->file_size and ->reports_costs from ->elf. */
bool image_flatten(struct image *image, GError **error);
