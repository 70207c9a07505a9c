/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Elementary functions that give the same bits on every machine. The C library's differ in the
 * last place between versions, and between processors with and without FMA, and one such bit
 * sends an optimiser down another path. These use only operations that IEEE 754 fixes.
 */
#pragma once

double sin_pi(double x); /* sin(pi x), for |x| below 2^50 */
double cos_pi(double x);
double exponential(double x);		    /* for x below 709; 0 below -708 */
double logarithm(double x);		    /* for finite x > 0 */
double power(double base, double exponent); /* for base >= 0 and exponent >= 0 */
