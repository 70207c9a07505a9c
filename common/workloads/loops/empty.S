/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Does nothing, and reads 0 once the probe's cost is subtracted. */
#include "support/step.h"

	begin_step
	ret
