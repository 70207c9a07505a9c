// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A front on the standard containers, behind a virtual interface. */
#pragma once

#include <functional>
#include <memory>
#include <vector>

using Point = std::vector<double>;

struct Front {
	virtual ~Front() = default;
	virtual bool offer(const Point &point) = 0;
	virtual void visit(const std::function<void(const Point &)> &visitor) const = 0;
};

std::unique_ptr<Front> make_front();
