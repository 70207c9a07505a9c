// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/sampler/instance.h"

#define DEFAULT_MXCSR 0x1f80 /* round to nearest, every exception masked */
#define DEFAULT_X87 0x37f    /* the same, at full precision */

static size_t whole_pages(size_t size)
{
	return (size + PMC_PAGE_SIZE - 1) / PMC_PAGE_SIZE * PMC_PAGE_SIZE;
}

static const char *image_content(const struct pmc_image *image)
{
	return (const char *)(image + 1);
}

static const uint32_t *image_relocations(const struct pmc_image *image)
{
	return (const uint32_t *)(image_content(image) + image->file_size);
}

static bool within_data(const struct pmc_image *image, uint64_t offset, size_t size)
{
	return offset >= image->text_size && offset + size <= image->memory_size;
}

static bool entries_are_code(const struct pmc_image *image)
{
	const struct pmc_entries *entries = &image->entries;

	for (int target = 0; target < PMC_TARGETS; target++)
		for (int counters = 0; counters <= PMC_MAX_COUNTERS; counters++)
			if (entries->probes[target][counters] >= image->text_size)
				return false;
	return entries->enter < image->text_size && entries->start < image->text_size &&
	       entries->inspect < image->text_size && entries->finish < image->text_size;
}

const char *image_check(const struct pmc_image *image, size_t size)
{
	if (size < sizeof(*image) || image->magic != PMC_IMAGE_MAGIC)
		return "the upload is not an image of this version";
	if (size != sizeof(*image) + image->file_size + image->relocations * sizeof(uint32_t))
		return "the image's length disagrees with its header";
	if (image->text_size % PMC_PAGE_SIZE || image->memory_size % PMC_PAGE_SIZE ||
	    image->file_size % sizeof(uint64_t) || image->text_size > image->file_size ||
	    image->file_size > image->memory_size)
		return "the image's parts are misaligned or out of order";
	if (!entries_are_code(image))
		return "an entry point lies outside the image's code";
	if (image->control % sizeof(uint64_t) ||
	    !within_data(image, image->control, sizeof(struct pmc_control)) ||
	    !within_data(image, image->thread_pointer, sizeof(uint64_t)))
		return "the control block or thread pointer lies outside the image's data";
	for (uint32_t i = 0; i < image->relocations; i++)
		if (!within_data(image, image_relocations(image)[i], sizeof(uint64_t)))
			return "a relocation lies outside the image's data";
	return NULL;
}

void instance_lay_out(struct instance *instance, const struct pmc_image *image, size_t stack_size,
		      size_t heap_size)
{
	const size_t sizes[INSTANCE_PARTS] = {
		[INSTANCE_STACK_GUARD] = INSTANCE_GUARD_SIZE,
		[INSTANCE_STACK] = whole_pages(stack_size),
		[INSTANCE_TEXT_GUARD] = INSTANCE_GUARD_SIZE,
		[INSTANCE_TEXT] = image->text_size,
		[INSTANCE_DATA] = image->memory_size - image->text_size,
		[INSTANCE_HEAP_GUARD] = INSTANCE_GUARD_SIZE,
		[INSTANCE_HEAP] = whole_pages(heap_size),
		[INSTANCE_END_GUARD] = INSTANCE_GUARD_SIZE,
	};

	*instance = (struct instance){ .image = image };
	for (int part = 0; part < INSTANCE_PARTS; part++)
		instance->offsets[part + 1] = instance->offsets[part] + sizes[part];
}

enum instance_access instance_access(enum instance_part part)
{
	switch (part) {
	case INSTANCE_TEXT:
		return INSTANCE_EXECUTABLE;
	case INSTANCE_STACK:
	case INSTANCE_DATA:
	case INSTANCE_HEAP:
		return INSTANCE_WRITABLE;
	default:
		return INSTANCE_FORBIDDEN;
	}
}

void instance_place(struct instance *instance, void *memory)
{
	const struct pmc_image *image = instance->image;

	instance->memory = memory;
	instance->control = (struct pmc_control *)instance_address(instance, image->control);
	memcpy(instance_part(instance, INSTANCE_TEXT), image_content(image), image->text_size);
}

size_t instance_heap_used(const struct instance *instance)
{
	size_t size = instance_part_size(instance, INSTANCE_HEAP);
	size_t peak = instance->control->heap_peak;

	return peak < size ? peak : size;
}

void copy_gently(char *to, const char *from, size_t size, void (*relax)(void))
{
	for (size_t done = 0; done < size; done += GENTLE_STRIDE) {
		size_t length = size - done < GENTLE_STRIDE ? size - done : GENTLE_STRIDE;

		if (from)
			memcpy(to + done, from + done, length);
		else
			memset(to + done, 0, length);
		if (relax)
			relax();
	}
}

static void relocate(const struct instance *instance)
{
	const struct pmc_image *image = instance->image;

	for (uint32_t i = 0; i < image->relocations; i++) {
		char *place = instance_address(instance, image_relocations(image)[i]);
		uint64_t address;

		memcpy(&address, place, sizeof(address));
		address += (uintptr_t)instance_address(instance, 0);
		memcpy(place, &address, sizeof(address));
	}
}

void instance_reset(struct instance *instance, void (*relax)(void))
{
	const struct pmc_image *image = instance->image;
	struct pmc_control *control = instance->control;

	copy_gently(instance_part(instance, INSTANCE_HEAP), NULL, instance_heap_used(instance),
		    relax);
	copy_gently(instance_part(instance, INSTANCE_DATA), image_content(image) + image->text_size,
		    image->file_size - image->text_size, relax);
	copy_gently(instance_address(instance, image->file_size), NULL,
		    image->memory_size - image->file_size, relax);
	relocate(instance);
	control->heap = (uintptr_t)instance_part(instance, INSTANCE_HEAP);
	control->heap_size = instance_part_size(instance, INSTANCE_HEAP);
	control->stack = (uintptr_t)instance_part(instance, INSTANCE_TEXT_GUARD);
	control->mxcsr = DEFAULT_MXCSR;
	control->x87 = DEFAULT_X87;
}
