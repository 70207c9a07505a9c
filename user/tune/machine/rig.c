// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/machine/rig.h"

#include "user/machine/energy.h"
#include "user/tune/machine/clock.h"

#include <math.h>

static const struct core *rig_core(const struct rig *rig, size_t index)
{
	return &g_array_index(rig->cores, struct core, index);
}

static bool starts_socket(const struct rig *rig, size_t core)
{
	return !core || rig_core(rig, core)->socket != rig_core(rig, core - 1)->socket;
}

static void open_meters(struct rig *rig, const char *sysfs)
{
	for (size_t i = 0; i < rig->cores->len && !rig->no_energy; i++) {
		struct energy *meter = nullptr;

		if (starts_socket(rig, i))
			meter = energy_open_at(sysfs, rig_core(rig, i)->cpu, &rig->no_energy);
		if (meter)
			g_ptr_array_add(rig->meters, meter);
	}
}

static bool check_level(const struct rig *rig, enum knob_kind kind, double number, GError **error)
{
	if (kind == KNOB_CORES &&
	    !(number >= 1 && number <= rig->cores->len && number == trunc(number)))
		return reject(
			error,
			"knob cores: its values must be whole numbers from 1 to %u, the cores that this process may use",
			rig->cores->len);
	if (kind == KNOB_TURBO && number != 0 && number != 1)
		return reject(error, "knob turbo: its values must be 0 or 1");
	return kind != KNOB_FREQUENCY || clock_check_frequency(rig->clock, number, error);
}

struct rig *rig_open(const char *sysfs, const cpu_set_t *allowed, const struct space *space,
		     GError **error)
{
	struct clock_request request = { sysfs, allowed };
	OWNED(rig) rig = g_new0(struct rig, 1);

	rig->cores = cores_list(sysfs, allowed);
	rig->meters = g_ptr_array_new_with_free_func((GDestroyNotify)energy_free);
	open_meters(rig, sysfs);
	for (size_t i = 0; i < space->knobs->len; i++) {
		request.frequency |= space_knob(space, i)->kind == KNOB_FREQUENCY;
		request.turbo |= space_knob(space, i)->kind == KNOB_TURBO;
	}
	if (request.frequency || request.turbo) {
		rig->clock = clock_open(&request, error);
		if (!rig->clock)
			return nullptr;
	}
	for (size_t i = 0; i < space->knobs->len; i++) {
		const struct knob *knob = space_knob(space, i);

		for (size_t level = 0; level < knob->levels->len; level++)
			if (!check_level(rig, knob->kind, knob_level(knob, level)->number, error))
				return nullptr;
	}
	return g_steal_pointer(&rig);
}

void rig_free(struct rig *rig)
{
	g_clear_pointer(&rig->clock, clock_free);
	g_array_unref(rig->cores);
	g_ptr_array_unref(rig->meters);
	g_clear_error(&rig->no_energy);
	g_free(rig);
}

bool rig_set(struct rig *rig, const struct space *space, const struct config *config,
	     GError **error)
{
	double turbo = space_number(space, config, KNOB_TURBO);
	double frequency = space_number(space, config, KNOB_FREQUENCY);

	return (isnan(turbo) || clock_set_turbo(rig->clock, turbo, error)) &&
	       (isnan(frequency) || clock_set_frequency(rig->clock, frequency, error));
}

cpu_set_t rig_cpus(const struct rig *rig, size_t cores)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	for (size_t i = 0; i < MIN(cores, rig->cores->len); i++)
		CPU_SET(rig_core(rig, i)->cpu, &cpus);
	return cpus;
}

bool rig_joules(struct rig *rig, size_t cores, double *joules, GError **error)
{
	*joules = rig->no_energy ? NAN : 0;
	for (size_t i = 0, socket = 0; i < rig->cores->len && !rig->no_energy; i++) {
		double used;

		if (!starts_socket(rig, i))
			continue;
		if (!energy_joules(rig->meters->pdata[socket++], &used, error))
			return false;
		*joules += i < cores ? used : 0;
	}
	return true;
}
