// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/flatten.h"

#include <string.h>

#define LARGEST_IMAGE (1U << 30)
#define ROUND_UP(value, unit) (((value) + (unit) - 1) / (unit) * (unit))

Elf *elf_open(GBytes *content)
{
	elf_version(EV_CURRENT);
	return elf_memory((char *)g_bytes_get_data(content, nullptr), g_bytes_get_size(content));
}

GHashTable *symbols_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool symbols_define(GHashTable *symbols, const char *name)
{
	const GElf_Sym *symbol = g_hash_table_lookup(symbols, name);

	return symbol && symbol->st_shndx != SHN_UNDEF;
}

bool symbols_read(GHashTable *symbols, GBytes *content)
{
	g_autoptr(Elf) elf = elf_open(content);
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header)->sh_type != SHT_SYMTAB)
			continue;
		for (int i = header.sh_info; gelf_getsym(elf_getdata(section, nullptr), i, &symbol);
		     i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

			if (!symbols_define(symbols, name))
				g_hash_table_insert(symbols, g_strdup(name),
						    g_memdup2(&symbol, sizeof(symbol)));
		}
	}
	return elf_kind(elf) == ELF_K_ELF;
}

static uint64_t offset_of(GHashTable *symbols, const char *name)
{
	const GElf_Sym *symbol = g_hash_table_lookup(symbols, name);

	return symbol ? symbol->st_value - LINK_BASE : UINT64_MAX;
}

static bool has_content(const GElf_Shdr *section, const struct pmc_image *header)
{
	return section->sh_flags & SHF_ALLOC && section->sh_type != SHT_NOBITS &&
	       section->sh_addr - LINK_BASE < header->memory_size;
}

static bool measure(Elf *elf, GHashTable *symbols, struct pmc_image *header, GError **error)
{
	uint64_t end = offset_of(symbols, "pmc_image_end");
	GElf_Shdr section;

	if (end == UINT64_MAX)
		return reject(error, "the flags stripped its symbols; leave out -s");
	if (end > LARGEST_IMAGE)
		return reject(
			error,
			"its code and globals take %lu MiB, and the limit is %u; take large arrays from malloc()",
			end >> 20, LARGEST_IMAGE >> 20);
	header->memory_size = end;
	header->text_size = header->control = offset_of(symbols, "pmc_control");
	header->thread_pointer = offset_of(symbols, "pmc_thread");
	for (Elf_Scn *next = nullptr; (next = elf_nextscn(elf, next));) {
		gelf_getshdr(next, &section);
		if (section.sh_type == SHT_RELA)
			header->relocations += section.sh_size / section.sh_entsize;
		else if (has_content(&section, header))
			header->file_size =
				MAX(header->file_size,
				    ROUND_UP(section.sh_addr - LINK_BASE + section.sh_size,
					     sizeof(uint64_t)));
	}
	return true;
}

/* Puts each addend in its word, so that loading only adds the address. */
static bool copy_relocations(Elf_Data *data, struct pmc_image *file, uint32_t **next,
			     GError **error)
{
	char *content = (char *)(file + 1);
	GElf_Rela relocation;

	for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
		if (GELF_R_TYPE(relocation.r_info) == R_X86_64_NONE) {
			file->relocations--;
			continue;
		}
		if (GELF_R_TYPE(relocation.r_info) != R_X86_64_RELATIVE)
			return reject(
				error,
				"it needs a dynamic loader (relocation type %lu); leave out ifunc and target_clones",
				GELF_R_TYPE(relocation.r_info));
		relocation.r_offset -= LINK_BASE;
		relocation.r_addend -= LINK_BASE;
		if (relocation.r_offset < file->text_size ||
		    relocation.r_offset + sizeof(uint64_t) > file->file_size)
			return reject(error,
				      "its code holds an absolute address; use RIP-relative ones");
		memcpy(content + relocation.r_offset, &relocation.r_addend, sizeof(uint64_t));
		*(*next)++ = relocation.r_offset;
	}
	return true;
}

static bool copy_sections(Elf *elf, struct pmc_image *file, GError **error)
{
	char *content = (char *)(file + 1);
	uint32_t *relocations = (uint32_t *)(content + file->file_size);
	GElf_Shdr section;

	/* The linker script puts the relocations after all that they apply to. */
	for (Elf_Scn *next = nullptr; (next = elf_nextscn(elf, next));) {
		gelf_getshdr(next, &section);
		if (section.sh_type == SHT_RELA) {
			if (!copy_relocations(elf_getdata(next, nullptr), file, &relocations,
					      error))
				return false;
		} else if (has_content(&section, file) && section.sh_size) {
			memcpy(content + (section.sh_addr - LINK_BASE),
			       elf_rawdata(next, nullptr)->d_buf, section.sh_size);
		}
	}
	return true;
}

/* Each word of the table at @offset counts from its own place. */
static void read_entries(struct pmc_image *file, uint32_t offset)
{
	uint32_t entries[sizeof(file->entries) / sizeof(uint32_t)];

	memcpy(entries, (char *)(file + 1) + offset, sizeof(entries));
	for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
		entries[i] += offset + i * sizeof(uint32_t);
	memcpy(&file->entries, entries, sizeof(entries));
}

static size_t size_of_file(const struct pmc_image *header)
{
	return sizeof(*header) + header->file_size + header->relocations * sizeof(uint32_t);
}

bool image_flatten(struct image *image, GError **error)
{
	struct pmc_image header = { .magic = PMC_IMAGE_MAGIC };
	g_autoptr(GHashTable) symbols = symbols_new();
	g_autoptr(Elf) elf = elf_open(image->elf);

	symbols_read(symbols, image->elf);
	if (!measure(elf, symbols, &header, error))
		return false;
	image->file = allocate_array(size_of_file(&header), 1, "the image", error);
	if (!image->file)
		return false;
	*image->file = header;
	if (!copy_sections(elf, image->file, error))
		return false;
	read_entries(image->file, offset_of(symbols, "pmc_entries"));
	image->file_size = size_of_file(image->file);
	image->reports_costs = symbols_define(symbols, "pmc_costs");
	return true;
}
