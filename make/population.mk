# SPDX-License-Identifier: GPL-2.0-only OR MIT
# user/population/sheet/decimal.c converts numbers with libstdc++.

LIBRARIES += -lstdc++
