// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/description.h"

#include "user/base/ini_file.h"
#include "user/base/option.h"
#include "user/base/text.h"

#include <string.h>

#define SMALLEST_LINE 4
#define LARGEST_PAGE (1 << 30)
#define MOST_ENTRIES (1 << 24) /* a cache of 1 GiB */
#define MOST_CORES 4096
#define SLOWEST 1e-6
#define FASTEST 1e7

static bool parse_ways(const struct option_spec *option, const char *text, void *field,
		       GError **error)
{
	if (!g_ascii_strcasecmp(text, "full"))
		*(uint64_t *)field = FULLY_ASSOCIATIVE;
	else if (!option_count(option, text, field, nullptr))
		return reject(error, "'%s' is neither a number of ways nor 'full'", text);
	return true;
}

static bool parse_speed(const struct option_spec *option, const char *text, void *field,
			GError **error)
{
	const double *speed = field;

	if (option_real(option, text, field, nullptr) && *speed >= SLOWEST && *speed <= FASTEST)
		return true;
	return reject(error,
		      "'%s' is not a number from %g to %.0f; write it with a point and no unit",
		      text, SLOWEST, FASTEST);
}

#define PATH_KEYS(start)                                                                           \
	{ "bandwidth", .parse = parse_speed, (start) + offsetof(struct path, bandwidth.one) },     \
		{ "bandwidth-all", .parse = parse_speed,                                           \
		  (start) + offsetof(struct path, bandwidth.all) },                                \
		{ "load-cycles", .parse = parse_speed,                                             \
		  (start) + offsetof(struct path, load_cycles) },                                  \
	{                                                                                          \
		"store-cycles", .parse = parse_speed,                                              \
			(start) + offsetof(struct path, store_cycles)                              \
	}

#define MACHINE(name) offsetof(struct description, name)
#define LEVEL(name) offsetof(struct level, name)

static const struct option_spec machine_keys[] = {
	{ "name", .parse = option_text, MACHINE(name) },
	{ "line", .parse = option_size, MACHINE(line) },
	{ "page", .parse = option_size, MACHINE(page) },
	{ "clock", .parse = parse_speed, MACHINE(clock) },
	{ "cores", .parse = option_count, MACHINE(cores), 1, MOST_CORES },
	{ "overlap", OVERLAP_CHOICES, .parse = option_choice, MACHINE(overlap) },
	{},
};

static const struct option_spec peak_keys[] = {
	{ "scalar", .parse = parse_speed, MACHINE(peaks[PEAK_SCALAR].one) },
	{ "scalar-all", .parse = parse_speed, MACHINE(peaks[PEAK_SCALAR].all) },
	{ "simd", .parse = parse_speed, MACHINE(peaks[PEAK_SIMD].one) },
	{ "simd-all", .parse = parse_speed, MACHINE(peaks[PEAK_SIMD].all) },
	{ "fma", .parse = parse_speed, MACHINE(peaks[PEAK_FMA].one) },
	{ "fma-all", .parse = parse_speed, MACHINE(peaks[PEAK_FMA].all) },
	{},
};

static const struct option_spec memory_keys[] = { PATH_KEYS(0), {} };

static const struct option_spec cache_keys[] = {
	{ "size", .parse = option_size, LEVEL(size) },
	{ "ways", .parse = parse_ways, LEVEL(ways), 1, MOST_ENTRIES },
	{ "shared-by", .parse = option_count, LEVEL(shared_by), 1 },
	PATH_KEYS(LEVEL(path)),
	{},
};

static const struct option_spec tlb_keys[] = {
	{ "entries", .parse = option_count, LEVEL(size), 1, MOST_ENTRIES },
	{ "ways", .parse = parse_ways, LEVEL(ways), 1, MOST_ENTRIES },
	{},
};

static const struct section {
	const char *name;
	const struct option_spec *keys;
	size_t offset;
} sections[] = {
	{ "machine", machine_keys },
	{ "peaks", peak_keys },
	{ "L1", cache_keys, MACHINE(caches[0]) },
	{ "L2", cache_keys, MACHINE(caches[1]) },
	{ "L3", cache_keys, MACHINE(caches[2]) },
	{ "L4", cache_keys, MACHINE(caches[3]) },
	{ "memory", memory_keys, MACHINE(memory) },
	{ "TLB1", tlb_keys, MACHINE(tlbs[0]) },
	{ "TLB2", tlb_keys, MACHINE(tlbs[1]) },
	{ "TLB3", tlb_keys, MACHINE(tlbs[2]) },
	{},
};

static const struct section *find_section(const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(nullptr);

	for (const struct section *section = sections; section->name; section++) {
		if (!g_ascii_strcasecmp(section->name, name))
			return section;
		g_string_append_printf(names, " [%s]", section->name);
	}
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "there is no section [%s]; use one of%s", name,
		    names->str);
	return nullptr;
}

static const struct option_spec *find_key(const struct section *section, const char *name,
					  GError **error)
{
	g_autoptr(GString) names = g_string_new(nullptr);

	for (const struct option_spec *key = section->keys; key->name; key++) {
		if (!g_ascii_strcasecmp(key->name, name))
			return key;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", key->name);
	}
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "[%s] has no key '%s'; its keys are %s",
		    section->name, name, names->str);
	return nullptr;
}

static bool is_whole(const struct option_spec *key)
{
	return key->parse == option_size || key->parse == option_count || key->parse == parse_ways;
}

static bool scale(uint64_t *field, const char *percentage, GError **error)
{
	char *end;
	double scaled = *field * g_ascii_strtod(percentage, &end) / 100;

	if (!*field || *field == FULLY_ASSOCIATIVE)
		return reject(error, "there is no number to take %s of", percentage);
	if (strcmp(end, "%") != 0 || !(scaled >= 1 && scaled < 0x1p63))
		return reject(error, "'%s' is not a percentage that leaves 1 or more", percentage);
	*field = scaled;
	return true;
}

static bool assign(struct description *description, const char *section_name, const char *key_name,
		   const char *value, GError **error)
{
	const struct section *section = find_section(section_name, error);
	const struct option_spec *key = section ? find_key(section, key_name, error) : nullptr;
	void *field;

	if (!key)
		return false;
	field = (char *)description + section->offset + key->offset;
	if (is_whole(key) && g_str_has_suffix(value, "%"))
		return scale(field, value, error);
	return key->parse(key, value, field, error);
}

static bool check_level(const struct level *level, const char *name, uint64_t unit, GError **error)
{
	uint64_t ways = level->ways == FULLY_ASSOCIATIVE ? 1 : level->ways;

	if (!level->size || !level->ways)
		return reject(error, "%s needs both its %s and its ways", name,
			      unit == 1 ? "entries" : "size");
	if (level->size / unit > MOST_ENTRIES)
		return reject(error, "%s has more than the limit of %d entries", name,
			      MOST_ENTRIES);
	if (ways > MOST_ENTRIES || level->size % (ways * unit))
		return reject(
			error,
			"%s does not divide into sets: %lu is no multiple of %lu, which is one set",
			name, level->size, ways * unit);
	return true;
}

/* Also counts them. @unit is what one entry adds to a level's size. */
static bool check_levels(const struct level *levels, size_t most, size_t *count, const char *prefix,
			 uint64_t unit, GError **error)
{
	for (*count = most; *count && !levels[*count - 1].size && !levels[*count - 1].ways;)
		--*count;
	for (size_t i = 0; i < *count; i++)
		if (!check_level(&levels[i], interned("%s%zu", prefix, i + 1), unit, error))
			return false;
	return true;
}

static bool check(struct description *description, GError **error)
{
	uint64_t line = description->line, page = description->page;

	if (line < SMALLEST_LINE || line > page || page > LARGEST_PAGE || line & (line - 1) ||
	    page & (page - 1))
		return reject(
			error,
			"line and page must be powers of two from %d to 1G, the line no larger",
			SMALLEST_LINE);
	return check_levels(description->caches, MAX_CACHES, &description->cache_count, "L", line,
			    error) &&
	       check_levels(description->tlbs, MAX_TLBS, &description->tlb_count, "TLB", 1,
			    error) &&
	       (description->cache_count ||
		reject(error, "there is no cache; give [L1] its size and ways"));
}

static bool read_entry(struct description *description, const GArray *entries, size_t index,
		       GError **error)
{
	const struct ini_entry *entry = &g_array_index(entries, struct ini_entry, index);
	g_autofree char *value = ini_strip_comment(entry->value);

	for (const struct ini_entry *earlier = entry - index; earlier < entry; earlier++)
		if (earlier->section == entry->section && earlier->key == entry->key)
			return reject(error, "%s was already given on line %u", entry->key,
				      earlier->line);
	return assign(description, *entry->section ? entry->section : "machine", entry->key, value,
		      error);
}

bool description_read(struct description *description, const char *path, GError **error)
{
	g_autoptr(GArray) entries = ini_file_read(path, error);
	g_autofree char *name = g_path_get_basename(path);

	*description = (struct description){ g_intern_string(name), DEFAULT_LINE, DEFAULT_PAGE };
	if (!entries)
		return false;
	for (size_t i = 0; i < entries->len; i++) {
		if (!read_entry(description, entries, i, error)) {
			g_prefix_error(error, "%s:%u: ", path,
				       g_array_index(entries, struct ini_entry, i).line);
			return false;
		}
	}
	if (check(description, error))
		return true;
	g_prefix_error(error, "%s: ", path);
	return false;
}

static bool make_change(struct description *description, char *change, GError **error)
{
	char *value = strchr(change, '='), *dot;

	if (!value)
		return reject(error, "write each change as L2.size=512K or L2.size=50%%");
	*value++ = '\0';
	dot = strchr(change, '.');
	if (dot)
		*dot = '\0';
	return assign(description, dot ? g_strstrip(change) : "machine",
		      g_strstrip(dot ? dot + 1 : change), g_strstrip(value), error);
}

bool description_change(struct description *description, const char *changes, GError **error)
{
	g_auto(GStrv) list = g_strsplit(changes, ",", -1);
	char **change = list;

	description->name = g_intern_string(changes);
	while (*change && make_change(description, *change, error))
		change++;
	if (!*change && check(description, error))
		return true;
	g_prefix_error(error, "%s: ", changes);
	return false;
}

const char *description_level_name(const struct description *description, size_t level)
{
	size_t caches = description->cache_count;

	return level < caches ? interned("L%zu", level + 1)
			      : interned("TLB%zu", level - caches + 1);
}

struct path *description_path(const struct description *description, size_t path)
{
	return (struct path *)(path < description->cache_count ? &description->caches[path].path
							       : &description->memory);
}

const char *description_path_name(const struct description *description, size_t path)
{
	return path < description->cache_count ? description_level_name(description, path)
					       : g_intern_string("memory");
}

static const char *choice_text(const struct option_spec *key, int choice)
{
	g_auto(GStrv) words = g_strsplit(key->value, "|", -1);

	return choice ? g_intern_string(words[choice]) : nullptr;
}

static const char *size_text(uint64_t bytes)
{
	static const char *const units[] = { "", "K", "M", "G" };
	size_t unit = 0;

	for (; unit + 1 < G_N_ELEMENTS(units) && bytes % 1024 == 0; unit++)
		bytes /= 1024;
	return interned("%lu%s", bytes, units[unit]);
}

/* Null for a key that has no value. */
static const char *value_text(const struct option_spec *key, const void *field)
{
	const uint64_t *number = field;

	if (key->parse == option_text)
		return *(const char *const *)field;
	if (key->parse == option_choice)
		return choice_text(key, *(const int *)field);
	if (key->parse == parse_speed)
		return *(const double *)field ? interned("%.5g", *(const double *)field) : nullptr;
	if (!*number)
		return nullptr;
	if (key->parse == option_size)
		return size_text(*number);
	return *number == FULLY_ASSOCIATIVE ? "full" : interned("%lu", *number);
}

void description_write(const struct description *description, FILE *stream)
{
	if (description->clock)
		fputs("# The clock is in GHz, peaks in GFLOP/s and bandwidths in GB/s.\n", stream);
	for (const struct section *section = sections; section->name; section++) {
		const char *fields = (const char *)description + section->offset;
		bool opened = false;

		for (const struct option_spec *key = section->keys; key->name; key++) {
			const char *text = value_text(key, fields + key->offset);

			if (!text)
				continue;
			if (!opened)
				fprintf(stream, "%s[%s]\n", section == sections ? "" : "\n",
					section->name);
			opened = true;
			fprintf(stream, "%s = %s\n", key->name, text);
		}
	}
}
