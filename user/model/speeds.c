// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Fills in the speeds that a description may leave out. */
#include "user/model/description.h"

static bool lacks(const char *section, const char *key, GError **error)
{
	return reject(error, "[%s] needs its %s; 'pmcctl roofline --save FILE' measures a machine",
		      section, key);
}

static void scale_to_all(struct ceiling *ceiling, uint64_t cores)
{
	if (!ceiling->all)
		ceiling->all = ceiling->one * cores;
}

static bool complete_path(struct description *description, size_t index, GError **error)
{
	struct path *path = description_path(description, index);

	if (!path->bandwidth.one)
		return lacks(description_path_name(description, index), "bandwidth", error);
	scale_to_all(&path->bandwidth, description->cores);
	if (!path->load_cycles)
		path->load_cycles = description->line * description->clock / path->bandwidth.one;
	if (!path->store_cycles)
		path->store_cycles = path->load_cycles;
	return true;
}

bool description_complete(struct description *description, GError **error)
{
	struct ceiling *memory = &description->memory.bandwidth;

	if (!description->clock)
		return lacks("machine", "clock", error);
	if (!description->peaks[PEAK_SCALAR].one)
		return lacks("peaks", "scalar", error);
	description->cores = MAX(description->cores, 1);
	if (description->cores > 1 && !memory->all)
		return lacks("memory", "bandwidth-all", error);
	if (!memory->one)
		memory->one = memory->all;
	for (size_t peak = 0; peak < PEAKS_KNOWN; peak++)
		scale_to_all(&description->peaks[peak], description->cores);
	for (size_t path = 0; path < description_paths(description); path++)
		if (!complete_path(description, path, error))
			return false;
	return true;
}
