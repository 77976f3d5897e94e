#include "sim/study/compare/paired.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "tests/support/near.hpp"

namespace racksim::compare {
namespace {

using testing::near;

/// With an SLO of 25 s.
Replicated with_p99s(std::string name, const std::vector<double>& p99s) {
  Replicated runs{std::move(name)};
  for (const double p99 : p99s)
    runs.seeds.push_back(
        {{.name = "w", .readings = {{"latency p99", "latency_s", "p99", p99}}, .slo_met = p99 <= 25}});
  return runs;
}

TEST_CASE("pairing finds a small steady difference among large ones between seeds") {
  const PairedStudy study = paired_differences(
      {with_p99s("a", {10, 20, 30}), with_p99s("b", {10.9, 21, 31.1}), with_p99s("c", {9, 26, 28})});
  REQUIRE(study.differences.size() == 2);
  const PairedDifference& steady = study.differences.front();
  CHECK(steady.baseline == near(20));
  CHECK(steady.mean == near(1));
  // The changes have a deviation of 0.1, and Student's t for two degrees of freedom is 4.303.
  CHECK(steady.interval.high == near(1 + 4.303 * 0.1 / std::sqrt(3), 1e-4));
  CHECK(steady.is_real());
  CHECK_FALSE(study.differences.back().is_real());
  CHECK(study.slo_met == decltype(study.slo_met){{"a", 2}, {"b", 2}, {"c", 1}});
}

}  // namespace
}  // namespace racksim::compare
