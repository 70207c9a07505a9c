// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/energy.h"

#include "user/machine/sysfs.h"

#include <stdint.h>

#define MICROJOULES 1e6

struct zone {
	const char *folder; /* interned */
	uint64_t range, last;
};

struct energy {
	GArray *zones; /* one for each die of the socket */
	uint64_t microjoules;
};

static bool read_number(const struct zone *zone, const char *file, uint64_t *value, GError **error)
{
	g_autofree char *text = sysfs_read("%s/%s", zone->folder, file);

	if (!text || !g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, value, nullptr))
		return fail(
			error,
			"cannot count 'energy': %s/%s cannot be read; run as root, or allow it with 'sudo chmod a+r %s/%s'",
			zone->folder, file, zone->folder, file);
	return true;
}

/* AMD's zones go by Intel's name too. Those of intel-rapl-mmio would count a package twice. */
static bool add_zone(struct energy *energy, const char *folder, const char *socket, GError **error)
{
	g_autofree char *name = sysfs_read("%s/name", folder);
	g_autofree char *package = g_strconcat("package-", socket, nullptr);
	g_autofree char *die = g_strconcat(package, "-die-", nullptr);
	struct zone zone = { g_intern_string(folder) };

	if (!name || (strcmp(name, package) != 0 && !g_str_has_prefix(name, die)))
		return true;
	if (!read_number(&zone, "max_energy_range_uj", &zone.range, error) ||
	    !read_number(&zone, "energy_uj", &zone.last, error))
		return false;
	g_array_append_val(energy->zones, zone);
	return true;
}

struct energy *energy_open_at(const char *sysfs, unsigned int cpu_number, GError **error)
{
	g_autofree char *socket = sysfs_read(
		"%s/devices/system/cpu/cpu%u/topology/physical_package_id", sysfs, cpu_number);
	g_autofree char *powercap = g_build_filename(sysfs, "class/powercap", nullptr);
	g_autoptr(GDir) zones = socket ? g_dir_open(powercap, 0, nullptr) : nullptr;
	OWNED(energy) energy = g_new0(struct energy, 1);
	const char *entry;

	energy->zones = g_array_new(false, false, sizeof(struct zone));
	while (zones && (entry = g_dir_read_name(zones))) {
		g_autofree char *folder = g_build_filename(powercap, entry, nullptr);

		if (g_str_has_prefix(entry, "intel-rapl:") &&
		    !add_zone(energy, folder, socket, error))
			return nullptr;
	}
	if (energy->zones->len)
		return g_steal_pointer(&energy);
	g_set_error(
		error, PMC_ERROR, ERROR_FAILED,
		"cannot count 'energy': %s has no RAPL zone for this socket; outside a virtual machine, try 'sudo modprobe intel_rapl_msr'",
		powercap);
	return nullptr;
}

struct energy *energy_open(unsigned int cpu_number, GError **error)
{
	return energy_open_at("/sys", cpu_number, error);
}

bool energy_joules(struct energy *energy, double *joules, GError **error)
{
	for (unsigned int i = 0; i < energy->zones->len; i++) {
		struct zone *zone = &g_array_index(energy->zones, struct zone, i);
		uint64_t now;

		if (!read_number(zone, "energy_uj", &now, error))
			return false;
		energy->microjoules += now - zone->last + (now < zone->last ? zone->range : 0);
		zone->last = now;
	}
	*joules = energy->microjoules / MICROJOULES;
	return true;
}

void energy_free(struct energy *energy)
{
	g_array_unref(energy->zones);
	g_free(energy);
}
