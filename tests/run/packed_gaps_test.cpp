#include <doctest/doctest.h>

#include "sim/run/measuring/workload_tally.hpp"

namespace racksim::packed_gaps_test {
namespace {

/// Runs of steps that each of two tenants takes part in, or not. Returns the second's ITL.
MetricSummary itl_after(int runs, bool packed) {
  const WorkloadSpec spec;
  std::array tenants{WorkloadTally{spec, true, {}, true}, WorkloadTally{spec, true, {}, true}};
  const auto shared = std::make_shared<PackedGaps::Steps>();
  if (packed) {
    for (WorkloadTally& tenant : tenants) tenant.pack_gaps(shared);
  }
  RandomStream stream{1, "gaps"};
  const auto below = [&](std::uint64_t end) { return static_cast<std::int64_t>(stream.below(end)); };
  for (int run = 0; run < runs; ++run) {
    TokenGaps gaps{Duration::from_ticks(below(50'000'000'000)), Duration::from_ticks(below(9999)),
                   1 + below(4)};
    for (WorkloadTally& tenant : tenants) {
      gaps.sequences = below(3) * (run % 1000 == 0 ? 200 : 1);
      if (gaps.sequences > 0) tenant.add_gaps(gaps);
    }
  }
  return tenants.back().summary(1, 1, true).metrics.at(static_cast<std::size_t>(Metric::itl));
}

TEST_CASE(
    "packing gaps changes no figure: as exact samples, as a histogram, or when they outgrow the packing") {
  for (const int runs : {5'000, 100'000, 300'000}) {
    const MetricSummary plain = itl_after(runs, false);
    const MetricSummary packed = itl_after(runs, true);
    CHECK(packed.mean == plain.mean);
    CHECK(packed.max == plain.max);
    CHECK(packed.percentiles == plain.percentiles);
    REQUIRE(plain.intervals.front().has_value());
    CHECK(packed.intervals.front().value_or(Interval{}).low ==
          plain.intervals.front().value_or(Interval{}).low);
  }
}

}  // namespace
}  // namespace racksim::packed_gaps_test
