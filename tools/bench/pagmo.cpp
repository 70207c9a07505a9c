// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * pagmo as the peer of the optimisers and problems. Needs libpagmo-dev.
 *   pagmo vectors               prints tests/unit/problems.txt
 *   pagmo OPTIMISER SIZE SEED   times one configuration for tools/bench/population.c
 */
#include <cstdio>
#include <ctime>
#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/ihs.hpp>
#include <pagmo/algorithms/moead.hpp>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/problems/dtlz.hpp>
#include <pagmo/problems/wfg.hpp>
#include <pagmo/problems/zdt.hpp>
#include <random>
#include <string>

static const unsigned int GENERATIONS = 300, RANDOM_VECTORS = 4, STEPS = 10000;

/* Both corners of the box, then random places in it. */
static void print_vectors(const std::string &name, const pagmo::problem &problem,
			  unsigned int position)
{
	auto [lower, upper] = problem.get_bounds();
	std::mt19937 random(problem.get_nx() * 10 + name.back());

	for (unsigned int row = 0; row < 2 + RANDOM_VECTORS; row++) {
		pagmo::vector_double x;

		std::printf("%s %zu %zu %u", name.c_str(), problem.get_nobj(), lower.size(),
			    position);
		for (size_t i = 0; i < lower.size(); i++) {
			unsigned int step = row < 2 ? row * STEPS : random() % STEPS;

			x.push_back(lower[i] + (upper[i] - lower[i]) * step / STEPS);
			std::printf(" %u", step);
		}
		for (double f : problem.fitness(x))
			std::printf(" %.17g", f);
		std::putchar('\n');
	}
}

static void print_all_vectors()
{
	std::puts(
		"# Values computed by pagmo " PAGMO_VERSION ": build/bench/pagmo vectors\n"
		"# problem, objectives, variables, WFG's k, each x in 10000ths of its range, each f");
	for (unsigned int number = 1; number <= 7; number++)
		for (unsigned int m : { 2, 3, 6 })
			print_vectors("dtlz" + std::to_string(number),
				      pagmo::problem(pagmo::dtlz(number, 2 * m + 3, m)), 0);
	for (unsigned int number : { 1, 2, 3, 4, 6 })
		for (unsigned int variables : { 3, 30 })
			print_vectors("zdt" + std::to_string(number),
				      pagmo::problem(pagmo::zdt(number, variables)), 0);
	for (unsigned int number = 1; number <= 9; number++)
		for (auto [m, k] : { std::pair(2, 3), std::pair(3, 4), std::pair(5, 4) })
			print_vectors("wfg" + std::to_string(number),
				      pagmo::problem(pagmo::wfg(number, k + 2 * m, m, k)), k);
}

static pagmo::algorithm optimiser(const std::string &name, unsigned int seed)
{
	if (name == "moead")
		return pagmo::algorithm(pagmo::moead(GENERATIONS, "grid", "tchebycheff", 20, 1, 0.5,
						     20, 0.9, 2, true, seed));
	if (name == "nsga2")
		return pagmo::algorithm(pagmo::nsga2(GENERATIONS, 0.95, 10, 0.01, 50, seed));
	return pagmo::algorithm(pagmo::ihs(GENERATIONS, 0.85, 0.35, 0.99, 1e-5, 1, seed));
}

/* All generations in one call is pagmo's fastest way, though it shows only the last of them. */
static void print_milliseconds(const std::string &name, size_t size, unsigned int seed)
{
	std::clock_t start = std::clock();
	pagmo::population population(pagmo::dtlz(1, 15, 3), size, seed);

	optimiser(name, seed).evolve(population);
	std::printf("%.2f\n", 1e3 * double(std::clock() - start) / CLOCKS_PER_SEC);
}

int main(int count, char **arguments)
try {
	if (count == 4)
		print_milliseconds(arguments[1], std::stoul(arguments[2]),
				   std::stoul(arguments[3]));
	else
		print_all_vectors();
} catch (const std::exception &error) {
	std::fprintf(stderr, "%s\n", error.what());
	return 1;
}
