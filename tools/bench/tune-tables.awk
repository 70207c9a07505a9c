# SPDX-License-Identifier: GPL-2.0-only OR MIT
# awk -v family=NAME -v variant=N -f tune-tables.awk: a made-up table for comparing searches.
# Objectives whose names start with "less_" are minimised, and those with "more_" maximised.

function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
function between(low, high) { return low + (high - low) * uniform() }
function below(count) { return int(count * uniform()) }
function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185 * uniform()) }
function noisy(value, share) { return value * exp(share * normal()) }
function min(a, b) { return a < b ? a : b }
function max(a, b) { return a > b ? a : b }

# A constant of this variant, drawn at its first use.
function constant(name, low, high) {
	if (!(name in constants))
		constants[name] = between(low, high)
	return constants[name]
}

function knob(values,    parts, i) {
	levels[++knobs] = split(values, parts, " ")
	for (i = 1; i <= levels[knobs]; i++)
		value[knobs, i - 1] = parts[i]
	printf "k%d,", knobs
}

function flags(count) { while (count--) knob("0 1") }

# The logarithm of a cost: a few knobs matter much, most little, and some only together.
function influence(cost,    i, a, b, sum, effect) {
	for (i = 1; i <= knobs; i++) {
		effect = constant("shared" i, -1, 1) ^ 3 * (cost % 2 ? 1 : -1) * constant("tie" cost i, -.3, 1)
		effect += constant("own" cost i, -.8, .8) ^ 3
		sum += effect * (level[i] / (levels[i] - 1)) ^ constant("curve" cost i, .3, 1.5)
		a = int(constant("a" cost i, 1, knobs + 1))
		b = int(constant("b" cost i, 1, knobs + 1))
		sum += constant("pair" cost i, -.85, .85) ^ 3 * (level[a] > 0) * (level[b] == 0)
	}
	return sum
}

# The same, but partly different in each of a few modes.
function modal(cost, mode) { return .7 * influence(cost) + .5 * influence(cost + 10 + 10 * mode) }

# Options with a group of which exactly one is on, and one that needs another.
function options() {
	if (x[1] + x[2] + x[3] != 1 || x[5] > x[4])
		return ""
	return noisy(exp(modal(1, x[1] + 2 * x[2] + 3 * x[4])), .03) OFS noisy(exp(modal(2, x[6] + 2 * x[1])), .02)
}

function encoder(    time, load, mode) {
	if (x[1] + x[2] + x[3] != 1 || (!x[4] && (x[9] || x[10])))
		return ""
	mode = x[1] + 2 * x[2] + 3 * x[5]
	load = 1 + (x[8] - 1) * min(.9, .5 * exp(modal(3, mode)))
	time = noisy(exp(2 * modal(1, mode) + 2 * x[1]) / load ^ .6, uniform() < .1 ? .2 : .04)
	return time OFS noisy(time * (30 + 12 * load), .02) OFS noisy(20 * load, uniform() < .1 ? .2 : .05)
}

# Stages behind a window: the slowest sets the rate, and queues set the delay.
function pipeline(    rate, base) {
	rate = min(x[1] * constant(1, 20, 60), x[2] * constant(2, 8, 30))
	rate = min(rate, 400 / (1 + (x[4] / constant(3, 30, 300)) ^ .7))
	rate /= 1 + max(0, x[1] + x[2] - constant(4, 6, 14)) * .04 + (x[5] == "zip") * constant(5, 0, .4)
	base = 2 + x[4] / constant(6, 20, 200) + x[2] * .05 + constant("codec" x[5], 0, 1)
	rate = noisy(min(rate, x[3] * x[1] * 3 / base), uniform() < .03 ? .2 : .04) * (uniform() < .02 ? .1 : 1)
	return noisy(base + x[3] * x[1] / rate, .08) OFS rate
}

# Tiles with a cliff at each cache's size, Amdahl's law, and power that grows with the clock.
function tiles(    bytes, time) {
	bytes = 8 * (x[1] * x[2] + x[2] * x[3] + x[1] * x[3])
	time = (1 + constant(1, 2, 12) / x[2] + 2 / x[3]) / x[5]
	time += (3 / x[1] + 1.5 / x[3]) + .15 * (bytes > constant(2, 2e4, 6e4)) + .6 * (bytes > 5e5)
	time *= constant(3, .01, .08) + int((1200 / x[1] + x[4] - .001) / x[4]) * x[1] / 1200
	time = noisy(time, .015)
	return time OFS time * x[4] OFS noisy(time * (25 * int((x[4] + 7) / 8) + x[4] * x[5] ^ 3 / 3), .01)
}

# Each algorithm, which is only numbered, heeds its own knobs and has its own best values.
function algorithms(    i, miss, size) {
	for (i = 2; i <= knobs; i++) {
		if (constant("heeds" x[1] i, 0, 1) < .6)
			miss += (level[i] / (levels[i] - 1) - constant("best" x[1] i, 0, 1)) ^ 2
		size += level[i] / (levels[i] - 1) * constant("size" i, 0, 1)
	}
	size += constant("bulk" x[1], 0, 2)
	return noisy(exp(size), .01) OFS 100 - noisy(40 / (1 + size) + 10 * miss, .02)
}

# Few rows, scattered, with objectives that are logarithms already.
function hardware() {
	if (uniform() < .5)
		return ""
	return influence(1) + log(x[1]) + .05 * normal() OFS \
	       influence(2) / 2 + log(min(x[1], x[2] * constant(1, 1, 4))) + .05 * normal()
}

# Most knobs do nothing, and some modes are far noisier than others.
function plateaus(    noise, time) {
	noise = .3 * constant("noise" x[1], .15, .75) ^ 3
	time = exp(constant("time" x[1], 0, 2)) / x[2] ^ constant("scaling" x[1], .3, .8)
	return noisy(time, noise) OFS noisy((x[2] + 2) * constant("size" x[1], 1, 1.3) + x[3] / 4, noise)
}

# The objectives agree on all but the cores, so the front is a few points far apart.
function parallel(    time) {
	time = exp(.5 * influence(1) + constant("rough" level[2] "," level[3], 0, .15))
	time = noisy(time / x[1] ^ constant("scaling", .6, .95), .02)
	return time OFS time * x[1]
}

# Small effects of every three neighbouring knobs, stronger in some modes, on top of the large ones.
function rough(cost,    i, sum) {
	for (i = 2; i + 2 <= knobs; i++)
		sum += constant("rough" cost "," i "," x[1] level[i] level[i + 1] level[i + 2], -1, 1)
	return noisy(exp(influence(cost) + sum * constant("roughness" x[1], .1, .4) ^ 2), .01)
}

function costs(count, share,    i, row) {
	if (uniform() > share)
		return ""
	for (i = 1; i <= count; i++)
		row = row (i > 1 ? OFS : "") noisy(exp(influence(i)), .02)
	return row
}

function declare() {
	if (family == "options") {
		flags(14)
		return "less_time,less_memory"
	}
	if (family == "encoder") {
		flags(7); knob("1 2 3 4"); knob("0 5 10 15"); knob("0 3 6"); knob("0 1 2")
		return "less_time,less_energy,less_load"
	}
	if (family == "pipeline") {
		knob("1 2 3 4"); knob("1 2 3 6 9 12 18"); knob("1 10 100 1000 10000")
		knob("1 10 100 1000"); knob("none lz zip"); knob("1 2 3")
		return "less_latency,more_rate"
	}
	if (family == "tiles") {
		knob("4 8 16 24 32 48 64 128 256"); knob("4 8 16 32 64 128 256 512")
		knob("2 4 8 16 32 64 128"); knob("1 2 3 4 6 8 12 16 24 32"); knob("1.2 1.5 1.8 2.1 2.4 2.7")
		return "less_time,less_cost,less_energy"
	}
	if (family == "algorithms") {
		knob("0 1 2 3 4 5 6"); knob("1 2 4 8 16 32"); knob("1 2 3 4 5"); knob("10 20 50 100"); flags(2)
		return "less_size,more_quality"
	}
	if (family == "hardware") {
		knob("1 2 4 8 16 32 64 128"); knob("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18"); knob("1 2 3 4 5")
		return "less_area,more_speed"
	}
	if (family == "plateaus") {
		knob("a b c d e"); knob("1 2 4 8"); flags(4); knob("1 2 3"); knob("1 2 3 4")
		return "less_time,less_size"
	}
	if (family == "parallel") {
		knob("1 2 4"); knob("1 2 4 8 12 16 24 32 48 64"); knob("1 2 4 8 12 16 24 32 48 64")
		knob("1 2 3 4 5 6"); flags(1)
		return "less_time,less_cost"
	}
	if (family == "rugged") {
		knob("1 2 3"); flags(6); knob("1 2 3 4"); knob("1 2 3 4")
		return "less_a,less_b,less_c"
	}
	if (family == "scattered") {
		flags(28); knob("1 2 3 4 5"); knob("a b c d")
		return "less_a,less_b"
	}
	flags(6); knob("1 2 3 4"); knob("1 2 3 4 5"); knob("a b c")
	return "less_a,less_b,less_c,less_d,less_e"
}

function objectives() {
	if (family == "options") return options()
	if (family == "encoder") return encoder()
	if (family == "pipeline") return pipeline()
	if (family == "tiles") return tiles()
	if (family == "algorithms") return algorithms()
	if (family == "hardware") return hardware()
	if (family == "plateaus") return plateaus()
	if (family == "parallel") return parallel()
	if (family == "rugged") return rough(1) OFS rough(2) OFS rough(3)
	return costs(family == "scattered" ? 2 : 5, 1)
}

BEGIN {
	OFS = ","
	state = 1 + (variant * 7919 + length(family) * 104729) * 12345 % 2147483646
	print declare()
	for (size = i = 1; i <= knobs; i++)
		size *= levels[i]
	for (row = 0; row < (family == "scattered" ? 6000 : size); row++) {
		setting = ""
		rest = row
		for (i = 1; i <= knobs; i++) {
			level[i] = family == "scattered" ? below(levels[i]) : rest % levels[i]
			rest = int(rest / levels[i])
			x[i] = value[i, level[i]]
			setting = setting x[i] OFS
		}
		if ((figures = objectives()) != "")
			print setting figures
	}
}
