// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Names a sampled instruction, from the very program that was recorded or not at all. */
#include "user/model/sampled/estimate.h"

#include <elfutils/libdwfl.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwfl, dwfl_end)

static bool has_build_id(Dwfl_Module *module, GBytes *wanted)
{
	const unsigned char *id;
	GElf_Addr place;
	int size = dwfl_module_build_id(module, &id, &place);

	return size > 0 && (size_t)size <= g_bytes_get_size(wanted) &&
	       !memcmp(id, g_bytes_get_data(wanted, nullptr), size);
}

/* 0 if no segment holds it. */
static uint64_t address_at(Dwfl_Module *module, uint64_t file_offset)
{
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(module, &bias);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && file_offset - segment.p_offset < segment.p_filesz)
			return bias + segment.p_vaddr + file_offset - segment.p_offset;
	return 0;
}

static char *locate_in_file(const char *path, GBytes *build_id, uint64_t file_offset)
{
	/* Not the standard search, which may go to the network. */
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = dwfl_build_id_find_debuginfo };
	g_autoptr(Dwfl) session = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_elf(session, path, path, -1, 0, true);
	const char *function, *file;
	g_autofree char *name = nullptr;
	uint64_t address;
	int line;

	if (!module || dwfl_report_end(session, nullptr, nullptr) ||
	    !has_build_id(module, build_id))
		return nullptr;
	address = address_at(module, file_offset);
	function = dwfl_module_addrname(module, address);
	if (!function)
		return nullptr;
	file = dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr,
			     nullptr);
	name = g_path_get_basename(file ? file : path);
	return file ? g_strdup_printf("%s (%s:%d)", function, name, line)
		    : g_strdup_printf("%s (%s+0x%lx)", function, name, file_offset);
}

char *estimate_locate(const struct estimate *estimate,
		      const struct sampled_instruction *instruction)
{
	GBytes *build_id = g_hash_table_lookup(estimate->recording->build_ids, instruction->object);
	g_autofree char *name = g_path_get_basename(instruction->object);
	char *place = nullptr;

	if (estimate->image)
		return image_locate(estimate->image, instruction->address);
	if (build_id && g_file_test(instruction->object, G_FILE_TEST_IS_REGULAR))
		place = locate_in_file(instruction->object, build_id, instruction->address);
	return place ? place : g_strdup_printf("%s 0x%lx", name, instruction->address);
}
