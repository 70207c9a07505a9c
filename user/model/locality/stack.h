/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The LRU stack of all keys ever touched, which gives exact reuse distances. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdint.h>

#define FIRST_TOUCH UINT32_MAX
#define STACK_BATCH 2048
#define STACK_MOST_KEYS (1 << 26)

struct reuse {
	uint32_t id;	   /* keys are numbered from 1 as they first appear */
	uint32_t distance; /* how many other keys were touched since its last touch */
};

struct stack;

struct stack *stack_new(void);
void stack_free(struct stack *stack);
DEFINE_OWNED(stack)

/* At most STACK_BATCH @keys. It fails when the distinct keys pass the limit or the memory. */
bool stack_touch(struct stack *stack, const uint64_t *keys, size_t count, struct reuse *reuses,
		 GError **error);

/* Makes the next touch of @key a first touch. Gives its id, or 0 if it never had one. */
uint32_t stack_forget(struct stack *stack, uint64_t key);

/* The highest id. Every distance is below it. */
uint32_t stack_keys(const struct stack *stack);
