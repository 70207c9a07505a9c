/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Turns a workload's sources into an image, through a cache. */
#pragma once

#include "common/uapi/image.h"
#include "user/base/cleanup.h"
#include "user/base/observer.h"
#include "user/base/option.h"

/* How workloads are compiled. All zeros is the default. Lists hold one item a line. */
struct build_settings {
	const char *defines, *includes, *cflags;
	const char *cc, *cxx;
	const char *snippet; /* --asm; the workload is then named "asm" */
	const char *snippet_init;
	uint64_t unroll, loop, alignment, alignment_offset;
};

extern const struct option_spec build_options[]; /* fills a struct build_settings */

enum image_variant {
	IMAGE_MEASURED,
	IMAGE_COSTS, /* built with PMCBENCH_COSTS */
};

struct image {
	char *name;
	bool is_archive;
	bool built_in;
	bool reports_costs;   /* an IMAGE_COSTS build that uses PMC_COUNT */
	uint64_t copies;      /* of a snippet in one operation; else 0 */
	uint64_t loop_passes; /* of a snippet's DEC and JNZ, which its baseline lacks; else 0 */
	char *compiler, *flags;
	char *hash; /* of ->file, in hexadecimal */
	struct pmc_image *file;
	size_t file_size;
	GBytes *elf; /* as linked, for image_locate() */
};

/*
 * Whether @workload takes a population. Like image_build(), it takes a built-in name, a source
 * file or a .workload file, and an unknown one is an error.
 */
bool workload_is_archive(const char *workload, const struct build_settings *settings, bool *answer,
			 GError **error);

/* @objectives is ignored unless @workload is an archive. Warnings go to @observer. */
struct image *image_build(const char *workload, const struct build_settings *settings,
			  unsigned int objectives, enum image_variant variant,
			  struct observer *observer, GError **error);
void image_free(struct image *image);
DEFINE_OWNED(image)

/* What lies at @offset, such as "archive_insert (mine.c:17)". The caller frees it. */
char *image_locate(const struct image *image, uint64_t offset);
/* The same for many, and much sooner. The caller frees them with g_strfreev(). */
char **image_locate_each(const struct image *image, const uint64_t *offsets, size_t count);
