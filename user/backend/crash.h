/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Puts a crash in the runner into words. */
#pragma once

#include "user/job/step.h"
#include "user/runner/protocol.h"

/* Sets @error, with the signal, the operation, its row and the source line, and gives false. */
bool crash_explain(const struct runner_crash *crash, const struct step *step, GError **error);
