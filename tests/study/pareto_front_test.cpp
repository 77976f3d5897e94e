#include <doctest/doctest.h>

#include "sim/study/size/evaluation.hpp"

namespace racksim::sizing {
namespace {

Evaluation evaluated(std::int64_t devices, double ratio) {
  return {.devices = devices, .verdicts = {{ratio}}};
}

TEST_CASE("the Pareto front leaves out dominated layouts, and those of over twice the winner's devices") {
  const Evaluation miss = evaluated(2, 1.5);
  const Evaluation winner = evaluated(4, 0.9);
  const Evaluation dominated = evaluated(6, 0.95);
  const Evaluation roomy = evaluated(8, 0.5);
  const Evaluation excessive = evaluated(9, 0.1);
  CHECK(pareto_front({&miss, &winner, &dominated, &roomy, &excessive}) == std::vector<std::size_t>{0, 1, 3});
}

TEST_CASE("a layout is only as good as its worst seed, the confirming ones included") {
  Evaluation lucky = evaluated(4, 0.8);
  CHECK(ranks_before(lucky, evaluated(4, 0.9), Cost::devices));
  lucky.confirmations = {{0.7}, {1.1}};
  CHECK_FALSE(lucky.meets());
  CHECK(ranks_before(evaluated(4, 0.9), lucky, Cost::devices));
}

}  // namespace
}  // namespace racksim::sizing
