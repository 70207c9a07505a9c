/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A loop over a GPtrArray that holds no null. */
#pragma once

#include <glib.h>

/* Visits each element through the pointer @element, which it declares. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define for_each(type, element, array)                                                             \
	for (type * element, **element##_slot = (type **)(array)->pdata;                           \
	     element##_slot && element##_slot < (type **)(array)->pdata + (array)->len &&          \
	     (element = *element##_slot);                                                          \
	     element##_slot++)
/* NOLINTEND(bugprone-macro-parentheses) */
