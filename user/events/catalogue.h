/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Resolves an event's name, in any of its syntaxes, for one CPU. */
#pragma once

#include "user/events/portable.h"
#include "user/events/source.h"

/* Its strings are interned. */
struct definition {
	const char *name; /* of its column */
	const char *description;
	const struct portable_event *portable; /* or null */
	const char *vendor_name;	       /* of a portable hardware event */
	enum event_kind kind;
	struct encoding encoding; /* of a hardware event */
};

struct catalogue;

/* @event_file may be null. */
struct catalogue *catalogue_new(const struct pmc_pmu *pmu, const char *event_file, GError **error);
void catalogue_free(struct catalogue *catalogue);
DEFINE_OWNED(catalogue)

/* ERROR_INPUT for a name that is unknown or malformed; ERROR_FAILED if this CPU cannot count it. */
bool catalogue_resolve(struct catalogue *catalogue, const char *name, struct definition *definition,
		       GError **error);

/* What to do about an unknown name, starting with "; ". Interned. */
const char *catalogue_advice(struct catalogue *catalogue, const char *name);

/* Visits the events that go by the vendor's names. */
void catalogue_each_native(struct catalogue *catalogue, event_visitor *visit, void *data);
