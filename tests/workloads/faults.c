// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A step whose third operation has the bug that -D FAULT=NAME chooses. */
#include <assert.h>
#include <pmcbench/workload.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

/* NOLINTBEGIN: the bugs are the point. */
#ifndef FAULT
#define FAULT none
#endif

static volatile long zero, sink;

void none(void)
{
}

void read_unmapped(void)
{
	sink = *(volatile long *)(zero + 0x1000); /* line of read_unmapped */
}

void write_unmapped(void)
{
	*(volatile long *)zero = 1;
}

void read_non_canonical(void)
{
	sink = *(volatile long *)(zero + 0x4000000000000000);
}

void write_code(void)
{
	*(volatile char *)workload_step = 0;
}

void invalid_instruction(void)
{
	__asm__ volatile("ud2");
}

void breakpoint(void)
{
	__asm__ volatile("int3");
}

void divide_by_zero(void)
{
	sink = (sink + 7) / zero;
}

void recurse(void)
{
	if (!zero)
		recurse();
	sink++;
}

void ruin_stack(void)
{
	__asm__ volatile("mov $0x10, %rsp; push %rax");
}

void jump_to_zero(void)
{
	((void (*)(void))zero)();
}

void loop_for_ever(void)
{
	while (!zero)
		;
}

void allocate_for_ever(void)
{
	while (!zero)
		sink = (long)malloc(1 << 20);
}

void free_twice(void)
{
	void *volatile block = malloc(8);

	free(block);
	free(block);
}

void fail_assertion(void)
{
	assert(zero == 1);
}

void print(void)
{
	printf("%ld\n", zero);
}

void leave(void)
{
	exit(0);
}

void make_folder(void)
{
	long call = SYS_mkdir;

	__asm__ volatile("syscall" : "+a"(call) : "D"("made"), "S"(0700) : "rcx", "r11", "memory");
}

void workload_step(void *state)
{
	static int operation;

	if (operation++ == 2)
		FAULT();
	sink++;
}
/* NOLINTEND */
