// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The malloc family and operator new, on the heap that pmc_control describes.
 *
 * Chunks with boundary tags lie end to end, and above them is unused space. Free chunks merge at
 * once and are binned by size. Small ones are first parked unmerged, for quick reuse, until the
 * heap would otherwise grow past too many of them. No choice depends on the heap's address or
 * size, so a replay makes the same choices as its rehearsal.
 */
#include "common/workloads/runtime/runtime.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#define GRAIN 16
#define HEADER_SIZE sizeof(size_t)
#define SMALLEST_CHUNK 32 /* a header, two links and a footer */
#define LARGEST_PARKED 1024
#define SIZE_BITS 46
#define LARGEST_REQUEST ((size_t)1 << (SIZE_BITS - 2))
#define BIN_STEP_BITS 3 /* eight bins for each power of two */
#define BINS (SIZE_BITS << BIN_STEP_BITS)
#define WORD_BITS 64
#define BIN_WORDS ((BINS + WORD_BITS) / WORD_BITS)
#define PARKED_SHARE 8 /* of the heap's extent, beyond which merging beats growing */

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

/* The low bits of a header, below its size. */
enum chunk_flag {
	HELD = 1,	/* by the workload */
	PARKED = 2,	/* awaits reuse, and does not merge */
	AFTER_FREE = 4, /* the chunk before is free, and its size is the word before this header */
	INSET = 8,	/* not a chunk: its size is the way back to the one that it lies in */
};

struct chunk {
	size_t header;
	struct chunk *next, *previous; /* in place of the payload, while not held */
};

static struct {
	size_t extent; /* of the chunks; the last is never free */
	struct chunk *parked[LARGEST_PARKED / GRAIN + 1];
	size_t binned_bytes;
	uint64_t filled_bins[BIN_WORDS];
	struct chunk *bins[BINS];
} heap;

INLINE size_t size_of(const struct chunk *chunk)
{
	return chunk->header & -GRAIN;
}

INLINE struct chunk *chunk_at(const void *base, ptrdiff_t offset)
{
	return (struct chunk *)((char *)base + offset);
}

/* Chunks start a header's width in, which aligns their payloads. */
INLINE struct chunk *top(void)
{
	return chunk_at((void *)pmc_control.heap, HEADER_SIZE + heap.extent);
}

__attribute__((noreturn)) static void run_out(const void *site)
{
	pmc_trap(site, "the heap is spent; allocate less, or give a larger --heap", NULL);
}

INLINE size_t chunk_size_for(size_t request, const void *site)
{
	if (request > LARGEST_REQUEST)
		run_out(site);
	if (request < SMALLEST_CHUNK - HEADER_SIZE)
		return SMALLEST_CHUNK;
	return (request + HEADER_SIZE + GRAIN - 1) & -GRAIN;
}

static void grow(size_t bytes, const void *site)
{
	size_t end = HEADER_SIZE + heap.extent + bytes;

	if (end > pmc_control.heap_size)
		run_out(site);
	heap.extent += bytes;
	if (end > pmc_control.heap_peak)
		pmc_control.heap_peak = end;
}

static unsigned int bin_of(size_t size)
{
	unsigned int shift = WORD_BITS - 1 - __builtin_clzl(size) - BIN_STEP_BITS;

	return (shift << BIN_STEP_BITS) + (size >> shift);
}

static void add_to_bin(struct chunk *chunk, size_t size)
{
	unsigned int bin = bin_of(size);
	struct chunk *after = chunk_at(chunk, size);

	*chunk = (struct chunk){ .header = size, .next = heap.bins[bin] };
	if (chunk->next)
		chunk->next->previous = chunk;
	heap.bins[bin] = chunk;
	heap.filled_bins[bin / WORD_BITS] |= UINT64_C(1) << bin % WORD_BITS;
	heap.binned_bytes += size;
	((size_t *)after)[-1] = size;
	after->header |= AFTER_FREE;
}

static void take_from_bin(struct chunk *chunk)
{
	unsigned int bin = bin_of(size_of(chunk));

	if (chunk->next)
		chunk->next->previous = chunk->previous;
	*(chunk->previous ? &chunk->previous->next : &heap.bins[bin]) = chunk->next;
	if (!heap.bins[bin])
		heap.filled_bins[bin / WORD_BITS] &= ~(UINT64_C(1) << bin % WORD_BITS);
	heap.binned_bytes -= size_of(chunk);
	chunk_at(chunk, size_of(chunk))->header &= ~AFTER_FREE;
}

INLINE bool is_free(const struct chunk *chunk)
{
	return !(chunk->header & (HELD | PARKED));
}

/* Frees @chunk, joining it to its free neighbours. */
OUT_OF_LINE void merge(struct chunk *chunk)
{
	size_t size = size_of(chunk);
	struct chunk *after = chunk_at(chunk, size);

	chunk->header &= ~(HELD | PARKED);
	if (chunk->header & AFTER_FREE) {
		chunk = chunk_at(chunk, -((size_t *)chunk)[-1]);
		size += size_of(chunk);
		take_from_bin(chunk);
	}
	if (after == top()) {
		heap.extent -= size;
		return;
	}
	if (is_free(after)) {
		size += size_of(after);
		take_from_bin(after);
	}
	add_to_bin(chunk, size);
}

static void merge_parked(void)
{
	for (size_t i = 0; i <= LARGEST_PARKED / GRAIN; i++) {
		while (heap.parked[i]) {
			struct chunk *chunk = heap.parked[i];

			heap.parked[i] = chunk->next;
			merge(chunk);
		}
	}
}

/* Cuts a held chunk in two and gives the second part. */
static struct chunk *split(struct chunk *chunk, size_t size)
{
	struct chunk *rest = chunk_at(chunk, size);

	rest->header = (size_of(chunk) - size) | HELD;
	chunk->header -= size_of(rest);
	return rest;
}

static void give_back(struct chunk *chunk)
{
	pmc_control.bytes_held -= size_of(chunk);
	merge(chunk);
}

static void trim(struct chunk *chunk, size_t size)
{
	if (size_of(chunk) - size >= SMALLEST_CHUNK)
		give_back(split(chunk, size));
}

static struct chunk *find_free(size_t size)
{
	unsigned int bin = bin_of(size);
	uint64_t wanted = -UINT64_C(2) << bin % WORD_BITS;

	if (heap.bins[bin] && size_of(heap.bins[bin]) >= size)
		return heap.bins[bin];
	for (unsigned int word = bin / WORD_BITS; word < BIN_WORDS; word++) {
		if (heap.filled_bins[word] & wanted)
			return heap.bins[word * WORD_BITS +
					 __builtin_ctzl(heap.filled_bins[word] & wanted)];
		wanted = UINT64_MAX;
	}
	return NULL;
}

OUT_OF_LINE void *carve(size_t size, const void *site)
{
	size_t parked_bytes = heap.extent - heap.binned_bytes - pmc_control.bytes_held;
	struct chunk *chunk = heap.binned_bytes >= size ? find_free(size) : NULL;

	if (!chunk && parked_bytes >= size && parked_bytes > heap.extent / PARKED_SHARE) {
		merge_parked();
		chunk = find_free(size);
	}
	if (chunk) {
		take_from_bin(chunk);
		chunk->header |= HELD;
		pmc_control.bytes_held += size_of(chunk);
		trim(chunk, size);
	} else {
		chunk = top();
		grow(size, site);
		chunk->header = size | HELD;
		pmc_control.bytes_held += size;
	}
	return &chunk->next;
}

INLINE void *allocate(size_t request, const void *site)
{
	size_t size = chunk_size_for(request, site);
	struct chunk *chunk = size <= LARGEST_PARKED ? heap.parked[size / GRAIN] : NULL;

	if (!chunk)
		return carve(size, site);
	heap.parked[size / GRAIN] = chunk->next;
	chunk->header ^= PARKED | HELD;
	pmc_control.bytes_held += size;
	return &chunk->next;
}

static void *allocate_aligned(size_t request, size_t alignment, const void *site)
{
	size_t size = chunk_size_for(request, site), lead;
	struct chunk *chunk, *aligned;
	char *payload;

	if (alignment & (alignment - 1)) {
		errno = EINVAL;
		return NULL;
	}
	if (alignment <= GRAIN)
		return allocate(request, site);
	if (size <= LARGEST_PARKED && heap.parked[size / GRAIN] && alignment <= PMC_PAGE_SIZE &&
	    !((uintptr_t)&heap.parked[size / GRAIN]->next & (alignment - 1)))
		return allocate(request, site);

	payload = carve(size + chunk_size_for(alignment, site) + SMALLEST_CHUNK, site);
	lead = SMALLEST_CHUNK + (-(uintptr_t)(payload + SMALLEST_CHUNK) & (alignment - 1));
	chunk = chunk_at(payload, -HEADER_SIZE);
	if (alignment > PMC_PAGE_SIZE) {
		/* The lead now depends on the heap's address, so no spare part may be reused. */
		chunk_at(chunk, lead)->header = lead | INSET;
		return payload + lead;
	}
	if (!((uintptr_t)payload & (alignment - 1))) {
		trim(chunk, size);
		return payload;
	}
	aligned = split(chunk, lead);
	give_back(chunk);
	trim(aligned, size);
	return &aligned->next;
}

INLINE bool could_be_chunk(const struct chunk *chunk)
{
	size_t offset = (uintptr_t)chunk - HEADER_SIZE - pmc_control.heap;

	return offset < heap.extent && !(offset % GRAIN);
}

INLINE bool is_held(const struct chunk *chunk)
{
	return could_be_chunk(chunk) && (chunk->header & (HELD | PARKED | INSET)) == HELD;
}

/* The held chunk that @payload was allocated in. */
static struct chunk *owner_of(const void *payload, const void *site)
{
	struct chunk *chunk = chunk_at(payload, -HEADER_SIZE);

	if (could_be_chunk(chunk) && chunk->header & INSET)
		chunk = chunk_at(chunk, -size_of(chunk));
	if (!is_held(chunk) || size_of(chunk) < SMALLEST_CHUNK ||
	    size_of(chunk) > (size_t)((char *)top() - (char *)chunk))
		pmc_trap(site, "a bad free: the block was never allocated, is free already, ",
			 "or lies after one that overflowed", NULL);
	return chunk;
}

OUT_OF_LINE void release_slowly(void *payload, const void *site)
{
	if (payload)
		give_back(owner_of(payload, site));
}

INLINE void release(void *payload, const void *site)
{
	struct chunk *chunk = (struct chunk *)((uintptr_t)payload - HEADER_SIZE);
	size_t size;

	if (!is_held(chunk) || size_of(chunk) > LARGEST_PARKED) {
		release_slowly(payload, site);
		return;
	}
	size = size_of(chunk);
	chunk->header ^= PARKED | HELD;
	chunk->next = heap.parked[size / GRAIN];
	heap.parked[size / GRAIN] = chunk;
	pmc_control.bytes_held -= size;
}

static bool resize_in_place(struct chunk *chunk, size_t size, const void *site)
{
	struct chunk *after = chunk_at(chunk, size_of(chunk));
	size_t gain = 0;

	if (size > size_of(chunk)) {
		gain = size - size_of(chunk);
		if (after == top()) {
			grow(gain, site);
		} else if (is_free(after) && size_of(after) >= gain) {
			gain = size_of(after);
			take_from_bin(after);
		} else {
			return false;
		}
	}
	chunk->header += gain;
	pmc_control.bytes_held += gain;
	trim(chunk, size);
	return true;
}

static size_t usable_size(const struct chunk *chunk, const void *payload)
{
	return (char *)chunk + size_of(chunk) - (char *)payload;
}

static void *reallocate(void *payload, size_t request, const void *site)
{
	struct chunk *chunk;
	size_t kept;
	void *moved;

	if (!payload)
		return allocate(request, site);
	chunk = owner_of(payload, site);
	if (payload == &chunk->next && resize_in_place(chunk, chunk_size_for(request, site), site))
		return payload;
	kept = usable_size(chunk, payload);
	moved = memcpy(allocate(request, site), payload, kept < request ? kept : request);
	release(payload, site);
	return moved;
}

/* Saturates, so that an overflow is too much to allocate. */
INLINE size_t product(size_t count, size_t size)
{
	size_t bytes;

	return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

REPLACEABLE void *malloc(size_t size)
{
	return allocate(size, CALL_SITE);
}

REPLACEABLE void free(void *payload)
{
	release(payload, CALL_SITE);
}

REPLACEABLE void *calloc(size_t count, size_t size)
{
	uintptr_t untouched = pmc_control.heap + pmc_control.heap_peak;
	void *payload = allocate(product(count, size), CALL_SITE);

	return (uintptr_t)payload >= untouched ? payload : memset(payload, 0, count * size);
}

REPLACEABLE void *realloc(void *payload, size_t size)
{
	return reallocate(payload, size, CALL_SITE);
}

REPLACEABLE void *reallocarray(void *payload, size_t count, size_t size)
{
	return reallocate(payload, product(count, size), CALL_SITE);
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t size)
{
	return allocate_aligned(size, alignment, CALL_SITE);
}

REPLACEABLE int posix_memalign(void **result, size_t alignment, size_t size)
{
	void *payload =
		alignment < sizeof(void *) ? NULL : allocate_aligned(size, alignment, CALL_SITE);

	if (!payload)
		return EINVAL;
	*result = payload;
	return 0;
}

REPLACEABLE size_t malloc_usable_size(void *payload)
{
	return payload ? usable_size(owner_of(payload, CALL_SITE), payload) : 0;
}

/* operator new(size_t, align_val_t) */
REPLACEABLE void *_ZnwmSt11align_val_t(size_t size, size_t alignment)
{
	return allocate_aligned(size, alignment, CALL_SITE);
}

/* operator new(size_t), operator delete(void *) and its aligned form; libstdc++ has the rest. */
void *_Znwm(size_t size) ALIAS_OF(malloc);
void _ZdlPv(void *payload) ALIAS_OF(free);
void _ZdlPvSt11align_val_t(void *payload) ALIAS_OF(free);

void *memalign(size_t alignment, size_t size) ALIAS_OF(aligned_alloc);

/* musl's own functions allocate under these names. */
void *__libc_malloc(size_t size) ALIAS_OF(malloc);
void *__libc_calloc(size_t count, size_t size) ALIAS_OF(calloc);
void *__libc_realloc(void *payload, size_t size) ALIAS_OF(realloc);
void __libc_free(void *payload) ALIAS_OF(free);
