/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Lays an image out: code and constants, then data, then zeros. */

ENTRY(pmc_entries)
PROVIDE(pmc_costs = pmc_tally);

SECTIONS
{
	/* The workload comes first, so that its alignment owes nothing to the runtime. */
	. = pmc_link_base;
	.text : { *(.text .text.*) *(.plt .plt.* .iplt) }
	.rodata : { *(.rodata .rodata.*) }

	/* The control block comes first, since overflows run upwards. */
	. = ALIGN(4096);
	.control : { KEEP(*(.pmc.control)) }
	.init_array : {
		pmc_constructors = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
		pmc_constructors_end = .;
	}
	.got : { *(.got .got.plt) }

	/* There is one thread, so the template of its variables is also their home. */
	.tdata : ALIGN(64) { *(.tdata .tdata.* .tbss .tbss.*) . = ALIGN(MAX(64, ALIGNOF(.tdata))); }
	.thread : ALIGN(64) { KEEP(*(.pmc.thread)) }
	.data : { *(.data .data.* .ldata .ldata.*) }
	.bss : { *(.bss .bss.* .lbss .lbss.*) *(COMMON) }

	/* Only the host reads these. */
	. = ALIGN(4096);
	pmc_image_end = .;
	.rela.dyn : { *(.rela.*) }
	.dynamic : { *(.dynamic) }
	.dynsym : { *(.dynsym) }
	.dynstr : { *(.dynstr) }
	.gnu.hash : { *(.gnu.hash) }

	/DISCARD/ : { *(.eh_frame .sframe .gcc_except_table* .fini_array* .note.* .interp) }
}
