/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a page has gathered, between writing it up and writing it out. */
#pragma once

#include "user/report/page/page.h"
#include "user/report/page/script.h"

/* Markup, then perhaps a picture. */
struct block {
	GString *html;
	const char *name; /* of the picture's files */
	struct script script;
};

struct attachment {
	const char *name;
	char *text;
};

struct page {
	const char *title;
	GString *contents; /* the links to the sections */
	GPtrArray *blocks, *attachments;
	GHashTable *names;	       /* of files and anchors, in use */
	const char *section, *subject; /* the current headings */
	bool section_shown, subject_shown, emulated, among_figures;
};

extern const char page_style[];
