/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The generic netlink family: one handler a command. */
#pragma once

int family_register(void);
void family_unregister(void);
