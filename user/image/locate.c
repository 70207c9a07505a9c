// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Names the source line behind an offset in an image. */
#include "user/image/cache.h"
#include "user/image/flatten.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwarf, dwarf_end)

static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *unit)
{
	/* Not dwarf_addrdie(): that needs a table which clang leaves out. */
	for (Dwarf_CU *next = nullptr;
	     dwarf && !dwarf_get_units(dwarf, next, &next, nullptr, nullptr, unit, nullptr);)
		if (dwarf_haspc(unit, address) > 0)
			return true;
	return false;
}

static uint64_t number_attribute(Dwarf_Die *entry, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(entry, name, &attribute), &value);
	return value;
}

/* The nearest symbol at or before @address, for code that has no debugging information. */
static char *locate_symbol(const struct image *image, uint64_t address, bool with_distance)
{
	g_autoptr(Elf) elf = elf_open(image->elf);
	const char *nearest = "the image";
	uint64_t start = LINK_BASE;
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header)->sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol); i++) {
			if (!symbol.st_name || symbol.st_shndx == SHN_UNDEF ||
			    symbol.st_shndx == SHN_ABS || GELF_ST_TYPE(symbol.st_info) == STT_TLS ||
			    symbol.st_value > address || symbol.st_value < start ||
			    (symbol.st_size && address >= symbol.st_value + symbol.st_size))
				continue;
			nearest = elf_strptr(elf, header.sh_link, symbol.st_name);
			start = symbol.st_value;
		}
	}
	return with_distance ? g_strdup_printf("%s+0x%lx", nearest, address - start)
			     : g_strdup(nearest);
}

/* Innermost first. Not dwarf_getscopes() and dwarf_getscopes_die(): each reads the whole unit. */
static GArray *find_scopes(Dwarf_Die *unit, uint64_t address)
{
	GArray *scopes = g_array_new(false, false, sizeof(Dwarf_Die));
	Dwarf_Die entry;

	for (int missing = dwarf_child(unit, &entry); !missing;) {
		bool holds = dwarf_haspc(&entry, address) > 0;

		if (holds)
			g_array_prepend_val(scopes, entry);
		missing = holds ? dwarf_child(&entry, &entry) : dwarf_siblingof(&entry, &entry);
	}
	return scopes;
}

/* Where library code was inlined, the line that matters is the one that called it. */
static char *locate_line(const struct image *image, Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	const char *file = row ? dwarf_linesrc(row, nullptr, nullptr) : nullptr;
	g_autofree char *function = nullptr, *name = nullptr;
	g_autoptr(GArray) scopes = find_scopes(unit, address);
	Dwarf_Files *files;
	int line;

	if (!file || dwarf_lineno(row, &line) || dwarf_getsrcfiles(unit, &files, nullptr))
		return nullptr;
	for (size_t i = 0; i < scopes->len && !function; i++) {
		Dwarf_Die *scope = &g_array_index(scopes, Dwarf_Die, i);
		int tag = dwarf_tag(scope);

		if (tag == DW_TAG_inlined_subroutine && file && is_toolchain_file(file)) {
			file = dwarf_filesrc(files, number_attribute(scope, DW_AT_call_file),
					     nullptr, nullptr);
			line = number_attribute(scope, DW_AT_call_line);
		} else if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_subprogram) {
			function = g_strdup(dwarf_diename(scope));
		}
	}
	if (!file)
		return nullptr;
	if (!function)
		function = locate_symbol(image, address, false);
	name = g_path_get_basename(file);
	return g_strdup_printf("%s (%s:%d)", function, name, line);
}

char **image_locate_each(const struct image *image, const uint64_t *offsets, size_t count)
{
	g_autoptr(Elf) elf = elf_open(image->elf);
	g_autoptr(Dwarf) dwarf = dwarf_begin_elf(elf, DWARF_C_READ, nullptr);
	char **places = g_new0(char *, count + 1);

	for (size_t i = 0; i < count; i++) {
		uint64_t address = LINK_BASE + offsets[i];
		Dwarf_Die unit;

		if (find_unit(dwarf, address, &unit))
			places[i] = locate_line(image, &unit, address);
		if (!places[i])
			places[i] = locate_symbol(image, address, true);
	}
	return places;
}

char *image_locate(const struct image *image, uint64_t offset)
{
	g_autofree char **places = image_locate_each(image, &offset, 1);

	return places[0];
}
