// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Describes this machine: its caches from sysfs, and its data TLBs for 4 KiB pages from CPUID. */
#include "user/model/description.h"

#include "user/base/option.h"
#include "user/machine/machine.h"
#include "user/machine/sysfs.h"

#include <cpuid.h>
#include <string.h>
#include <unistd.h>

#define CACHE_FILE SYSFS_CPU "/cpu%u/cache/index%u/%s"

#define LEAF_VERSION 1
#define LEAF_DESCRIPTORS 2
#define LEAF_INTEL_TLBS 0x18
#define LEAF_AMD_L1 0x80000005
#define LEAF_AMD_L2 0x80000006
#define FAMILY_ZEN5 0x1a

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

static uint64_t cache_number(unsigned int cpu, unsigned int index, const char *name)
{
	g_autofree char *text = sysfs_read(CACHE_FILE, cpu, index, name);
	uint64_t number = 0;

	if (text)
		option_size(nullptr, text, &number, nullptr);
	return number;
}

static uint64_t count_sharers(unsigned int cpu, unsigned int index)
{
	g_autofree char *map = sysfs_read(CACHE_FILE, cpu, index, "shared_cpu_map");
	uint64_t count = 0;

	for (const char *digit = map; digit && *digit; digit++)
		if (g_ascii_isxdigit(*digit))
			count += __builtin_popcount(g_ascii_xdigit_value(*digit));
	return count;
}

/* Hypervisors report shapes that no cache has; those get the nearest that divides into sets. */
static uint64_t fitting_ways(uint64_t entries, uint64_t ways)
{
	if (!ways || ways >= entries)
		return FULLY_ASSOCIATIVE;
	while (entries % ways)
		ways--;
	return ways;
}

static void detect_caches(struct description *description, unsigned int cpu)
{
	uint64_t level;

	for (unsigned int index = 0; (level = cache_number(cpu, index, "level")); index++) {
		g_autofree char *type = sysfs_read(CACHE_FILE, cpu, index, "type");
		uint64_t size = cache_number(cpu, index, "size");
		uint64_t ways = cache_number(cpu, index, "ways_of_associativity");

		if (!g_strcmp0(type, "Instruction") || level != description->cache_count + 1 ||
		    level > MAX_CACHES || !size)
			continue;
		if (level == 1)
			description->line = cache_number(cpu, index, "coherency_line_size");
		if (!description->line)
			return;
		description->caches[description->cache_count++] =
			(struct level){ size, fitting_ways(size / description->line, ways),
					count_sharers(cpu, index) };
	}
}

static struct leaf read_leaf(unsigned int number, unsigned int subleaf)
{
	struct leaf leaf = {};

	__get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

static unsigned int bits(unsigned int word, unsigned int high, unsigned int low)
{
	return word << (31 - high) >> (31 - high + low);
}

static void set_tlb(struct description *description, unsigned int level, uint64_t entries,
		    uint64_t ways)
{
	if (entries && level >= 1 && level <= MAX_TLBS)
		description->tlbs[level - 1] =
			(struct level){ entries, fitting_ways(entries, ways) };
}

/* AMD's manual, volume 3, appendix E. Zen 5 counts its L2 TLB in units of 32 entries. */
static void detect_amd_tlbs(struct description *description)
{
	static const uint8_t l2_ways[16] = { 0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128 };
	unsigned int l1 = read_leaf(LEAF_AMD_L1, 0).ebx, l2 = read_leaf(LEAF_AMD_L2, 0).ebx;
	unsigned int version = read_leaf(LEAF_VERSION, 0).eax;
	uint64_t unit = bits(version, 11, 8) + bits(version, 27, 20) >= FAMILY_ZEN5 ? 32 : 1;

	set_tlb(description, 1, bits(l1, 23, 16), bits(l1, 31, 24));
	set_tlb(description, 2, bits(l2, 27, 16) * unit, l2_ways[bits(l2, 31, 28)]);
}

/* Intel's manual, volume 2, CPUID. Where loads and stores have a TLB each, this takes the loads'.
 */
static void detect_intel_tlbs(struct description *description)
{
	enum {
		DATA = 1,
		UNIFIED = 3,
		LOADS = 4
	};
	unsigned int last = read_leaf(LEAF_INTEL_TLBS, 0).eax;

	for (unsigned int subleaf = 0; subleaf <= last; subleaf++) {
		struct leaf leaf = read_leaf(LEAF_INTEL_TLBS, subleaf);
		unsigned int type = bits(leaf.edx, 4, 0), ways = bits(leaf.ebx, 31, 16);
		bool small_pages = bits(leaf.ebx, 0, 0);

		if (small_pages && (type == DATA || type == UNIFIED || type == LOADS))
			set_tlb(description, bits(leaf.edx, 7, 5), (uint64_t)ways * leaf.ecx, ways);
	}
}

/* Before Ice Lake, a byte of this leaf stands for each TLB. */
static void detect_older_intel_tlbs(struct description *description)
{
	static const struct {
		uint8_t code, level;
		uint16_t entries, ways;
	} descriptors[] = {
		{ 0x03, 1, 64, 4 },   { 0xb3, 1, 128, 4 },  { 0xca, 2, 512, 4 },
		{ 0xc1, 2, 1024, 8 }, { 0xc3, 2, 1536, 6 },
	};
	struct leaf leaf = read_leaf(LEAF_DESCRIPTORS, 0);
	const unsigned int words[] = { leaf.eax, leaf.ebx, leaf.ecx, leaf.edx };

	for (size_t word = 0; word < G_N_ELEMENTS(words); word++)
		for (size_t i = 0; !bits(words[word], 31, 31) && i < G_N_ELEMENTS(descriptors); i++)
			if (memchr(&words[word], descriptors[i].code, sizeof(*words)))
				set_tlb(description, descriptors[i].level, descriptors[i].entries,
					descriptors[i].ways);
}

/* Each maker leaves the other's leaves empty. */
static void detect_tlbs(void *data)
{
	struct description *description = data;

	detect_older_intel_tlbs(description);
	detect_intel_tlbs(description);
	detect_amd_tlbs(description);
	while (description->tlb_count < MAX_TLBS && description->tlbs[description->tlb_count].size)
		description->tlb_count++;
	for (size_t i = description->tlb_count; i < MAX_TLBS; i++)
		description->tlbs[i] = (struct level){};
}

bool description_detect(struct description *description, unsigned int cpu, GError **error)
{
	struct machine machine;

	machine_describe(&machine, cpu);
	*description = (struct description){ machine.cpu, .page = sysconf(_SC_PAGESIZE) };
	detect_caches(description, cpu);
	if (!description->cache_count)
		return fail(error, "Linux does not describe the caches of CPU %u; give --machine",
			    cpu);
	return machine_run_on(cpu, detect_tlbs, description, error);
}

bool description_load(struct description *description, const char *path, const char *wanted_cpu,
		      GError **error)
{
	unsigned int cpu;

	if (path)
		return description_read(description, path, error);
	return machine_choose_cpu(wanted_cpu, &cpu, error) &&
	       description_detect(description, cpu, error);
}
