// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <pmcbench/region.h>

int main()
{
	pmc::region whole("whole");

	for (int i = 0; i < 3; i++) {
		try {
			pmc::region attempt("attempt");

			throw i;
		} catch (int) {
			continue;
		}
	}
}
