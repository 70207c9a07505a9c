// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "front.hpp"

#include <algorithm>
#include <cassert>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

#ifndef MOST_MEMBERS
#define MOST_MEMBERS 1000000
#endif

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): constructors are under test
static const std::string complaint = std::string("the front is") + " full to the brim";

static bool covers(const Point &a, const Point &b)
{
	assert(a.size() == b.size());
	return std::equal(a.begin(), a.end(), b.begin(), std::less_equal<>());
}

struct SortedFront : Front {
	std::multimap<double, Point> members;

	bool offer(const Point &point) override
	{
		auto dominates = [&](const auto &member) { return covers(member.second, point); };

		if (std::any_of(members.begin(), members.upper_bound(point.at(0)), dominates))
			return false;
		for (auto next = members.lower_bound(point[0]); next != members.end();)
			next = covers(point, next->second) ? members.erase(next) : std::next(next);
		if (members.size() == MOST_MEMBERS) {
#ifdef COMPLAIN_ALOUD
			std::cerr << complaint << ": " << members.size() << std::endl;
#endif
			throw std::runtime_error(complaint);
		}
		members.emplace(point[0], point);
		return true;
	}

	void visit(const std::function<void(const Point &)> &visitor) const override
	{
		for (const auto &member : members)
			visitor(member.second);
	}
};

std::unique_ptr<Front> make_front()
{
	return std::make_unique<SortedFront>();
}
