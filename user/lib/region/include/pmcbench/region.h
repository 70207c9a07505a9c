/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Marks regions of a program for 'pmcctl stat' to count. Run in any other way, the marks do
 * nothing.
 *
 * Regions nest, and each thread has its own. Names are compared as text. Signal handlers must not
 * use the marks.
 */
#pragma once

/* Bound lazily, the first end would have the dynamic linker's work counted in its region. */
#if __has_attribute(noplt)
#define PMC_REGION_MARK __attribute__((visibility("default"), nonnull, noplt))
#else
#define PMC_REGION_MARK __attribute__((visibility("default"), nonnull))
#endif

#ifdef __cplusplus
extern "C" {
#endif

PMC_REGION_MARK void pmc_region_begin(const char *name);

/* @name must be that of the thread's innermost region. */
PMC_REGION_MARK void pmc_region_end(const char *name);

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
} // namespace pmc
#endif
