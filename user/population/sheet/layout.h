/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Works out from a file's first rows how it is delimited, where its data starts, and its columns.
 */
#pragma once

#include "user/population/sheet/sheet.h"

/* Fills in @sheet's description without consuming its lines. */
bool layout_detect(struct sheet *sheet, enum header_choice header, GError **error);
