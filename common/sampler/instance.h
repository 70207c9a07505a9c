/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* An image loaded into memory with its stack and heap, laid out alike in both rings. */
#pragma once

#include "common/uapi/replay.h"

#define INSTANCE_GUARD_SIZE (16 * PMC_PAGE_SIZE)

/* From low addresses to high. A guard lies before, between and after those that need one. */
enum instance_part {
	INSTANCE_STACK_GUARD,
	INSTANCE_STACK,
	INSTANCE_TEXT_GUARD,
	INSTANCE_TEXT,
	INSTANCE_DATA,
	INSTANCE_HEAP_GUARD,
	INSTANCE_HEAP,
	INSTANCE_END_GUARD,
	INSTANCE_PARTS
};

enum instance_access {
	INSTANCE_FORBIDDEN,
	INSTANCE_WRITABLE,
	INSTANCE_EXECUTABLE,
};

struct instance {
	const struct pmc_image *image;
	size_t offsets[INSTANCE_PARTS + 1]; /* the last is the size of it all */
	char *memory;
	struct pmc_control *control;
};

/* NULL when the @size bytes at @image, which are untrusted, are a sound image; else the fault. */
const char *image_check(const struct pmc_image *image, size_t size);

/*
 * To load an image: lay it out, get offsets[INSTANCE_PARTS] bytes of zeroed, page-aligned memory,
 * place it there, then give each part its instance_access().
 */
void instance_lay_out(struct instance *instance, const struct pmc_image *image, size_t stack_size,
		      size_t heap_size);
void instance_place(struct instance *instance, void *memory);
enum instance_access instance_access(enum instance_part part);

static inline char *instance_part(const struct instance *instance, enum instance_part part)
{
	return instance->memory + instance->offsets[part];
}

static inline size_t instance_part_size(const struct instance *instance, enum instance_part part)
{
	return instance->offsets[part + 1] - instance->offsets[part];
}

/* The address of an offset within the image, such as an entry or the thread pointer. */
static inline char *instance_address(const struct instance *instance, uint32_t offset)
{
	return instance_part(instance, INSTANCE_TEXT) + offset;
}

typedef void image_entrance(void *entry);

static inline image_entrance *instance_entrance(const struct instance *instance)
{
	return (image_entrance *)instance_address(instance, instance->image->entries.enter);
}

/* FS must point at image->thread_pointer. */
static inline CALLS_IMAGE void enter_image(image_entrance *enter, void *entry)
{
	enter(entry);
}

/* Calls one of image->entries. */
static inline void instance_call(const struct instance *instance, uint32_t entry)
{
	enter_image(instance_entrance(instance), instance_address(instance, entry));
}

/* The bytes at the start of the heap that the workload may have touched. */
size_t instance_heap_used(const struct instance *instance);

/* Gives data and heap their first values, calling @relax, if any, as it goes. Needed before use. */
void instance_reset(struct instance *instance, void (*relax)(void));

#define CACHE_LINE 64
#define GENTLE_STRIDE (1 << 20) /* bytes of work between calls of relax */

/* Copies, or zeroes where @from is NULL, without holding the CPU for long. */
void copy_gently(char *to, const char *from, size_t size, void (*relax)(void));
