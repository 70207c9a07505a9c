/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the parts of an image's runtime share. */
#pragma once

#include "common/uapi/image.h"

/* The runtime gives way to a workload that defines the same name. */
#define REPLACEABLE __attribute__((weak))
#define ALIAS_OF(target) __attribute__((weak, alias(#target)))

/* An address within the instruction that called the current function. */
#define CALL_SITE ((const char *)__builtin_return_address(0) - 1)

extern struct pmc_control pmc_control;

/* Ends the replay. The strings, up to a NULL, are joined into the cause; @site gets the blame. */
__attribute__((noreturn, cold, sentinel)) void pmc_trap(const void *site, ...);

/* Readies the C library and runs the static constructors. */
void pmc_construct(void);

/* The entries that struct pmc_entries describes. */
void pmc_start(void);
void pmc_inspect(void);
void pmc_finish(void);
