#include "sim/study/slo_verdict.hpp"

#include <doctest/doctest.h>

namespace racksim {
namespace {

/// Against limits of one second.
RunResult run_with(double ttft_s, double tpot_s, bool overloaded = false) {
  RunResult result;
  result.workloads.push_back({.name = "users",
                              .offered = 100,
                              .verdicts = {{{Metric::ttft, "p99", 0.99, 1}, ttft_s, ttft_s <= 1},
                                           {{Metric::tpot, "p50", 0.5, 1}, tpot_s, tpot_s <= 1}},
                              .overloaded = overloaded});
  return result;
}

TEST_CASE("the objective nearest its limit binds, and a value at the limit meets it") {
  const SloVerdict verdict = slo_verdict(run_with(0.5, 1));
  CHECK(verdict.meets());
  CHECK(verdict.binding == "users.tpot.p50");
  CHECK(verdict.ttft_ratio == 0.5);
  CHECK(verdict.itl_ratio == 1);
  CHECK_FALSE(slo_verdict(run_with(1.01, 1)).meets());
}

TEST_CASE("an unbounded percentile is put down to lost requests") {
  CHECK(slo_verdict(run_with(2, HUGE_VAL)).binding == "users.lost");
}

TEST_CASE("overload misses, and binds unless an objective is missed by more than it counts") {
  CHECK_FALSE(slo_verdict(run_with(0.5, 0.5, true)).meets());
  CHECK(slo_verdict(run_with(3, 0.5, true)).binding == "users.overloaded");
  CHECK(slo_verdict(run_with(3, 0.5, true), 2).binding == "users.ttft.p99");
}

}  // namespace
}  // namespace racksim
