/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Who may use the module, and the state of the one client that is doing so. Two at once would
 * disturb each other's counts, and could each hang the CPU that watches the other.
 */
#pragma once

#include "kernel/run.h"

struct sk_buff;

struct client {
	struct xarray uploads;
	struct run run; /* ->plan is NULL until there is one */
};

int client_init(void);
void client_exit(void);

enum client_need {
	CLIENT_VISITS, /* uses the CPU briefly and keeps nothing */
	CLIENT_OWNS,   /* keeps state until client_forget() or until its socket closes */
};

/* Checks the sender of @request and takes the lock, or gives an ERR_PTR. */
struct client *client_enter(const struct sk_buff *request, enum client_need need, const char **why);
void client_leave(struct client *client);

void client_drop_plan(struct client *client);
void client_forget(struct client *client);
