# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The tracer decodes and encodes x86 with Zydis, which has no pkg-config file.

LIBRARIES += -lZydis
