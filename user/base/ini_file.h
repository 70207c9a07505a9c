/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads an INI file as a list of entries that know their lines. */
#pragma once

#include "user/base/error.h"

/* Its strings are interned. */
struct ini_entry {
	const char *section, *key; /* in lower case; the section is "" before the first */
	const char *value;	   /* the rest of the line, trimmed, with any comment still in it */
	unsigned int line;
};

/* An array of struct ini_entry. Lines may be indented, and of any length. */
GArray *ini_file_read(const char *path, GError **error);

/* The same, and for each heading an entry whose key is "", so that an empty section shows. */
GArray *ini_file_read_with_headings(const char *path, GError **error);

/* @value without a comment that follows a space, outside quotes. The caller frees it. */
char *ini_strip_comment(const char *value);
