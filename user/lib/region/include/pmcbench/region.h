/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Marks regions of a program for 'pmcctl stat' to count. Run in any other way, the marks do nothing.
 *
 * Regions nest, and each thread has its own. Names are compared as text. Signal handlers must not
 * use the marks.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default"))) void pmc_region_begin(const char *name);

/* @name must be that of the thread's innermost region. */
__attribute__((visibility("default"))) void pmc_region_end(const char *name);

#ifdef __cplusplus
}

namespace pmc
{
/* A region that lasts as long as this object. @name must last as long too. */
class region
{
    public:
	explicit region(const char *name) : name_(name)
	{
		pmc_region_begin(name);
	}

	~region()
	{
		pmc_region_end(name_);
	}

	region(const region &) = delete;
	region &operator=(const region &) = delete;

    private:
	const char *name_;
};
}
#endif
