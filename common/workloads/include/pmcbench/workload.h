/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What any code that is not an archive defines to be measured. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Optional, and not measured. Its result is every step's @state. */
void *workload_setup(void);

/* The measured operation. */
void workload_step(void *state);

#ifdef __cplusplus
}
#endif
