#include "sim/study/explain/ranking.hpp"

#include <doctest/doctest.h>

namespace racksim::explain {
namespace {

constexpr Noise two_percent{0.02, 0.001};

Score scored(double p99_s, std::int64_t lost = 0) { return {.p99_s = p99_s, .offered = 1000, .lost = lost}; }

TEST_CASE("a remedy helps only beyond the noise, and not by losing requests") {
  CHECK(difference(scored(1), scored(0.99), two_percent).p99 == Effect::within_noise);
  CHECK(difference(scored(1), scored(0.5), two_percent).matters());
  CHECK_FALSE(difference(scored(1), scored(0.5, 50), two_percent).helps());
  CHECK(difference(scored(1, 50), scored(2), two_percent).matters());
}

TEST_CASE("the harmful fault is blamed, and its repair goes before an upgrade that gains more") {
  const Score baseline = scored(1);
  const auto remedy = [&](SuspectKind kind, const char* path, double p99_s) {
    return Remedy{{kind, path}, scored(p99_s), difference(baseline, scored(p99_s), two_percent)};
  };
  std::vector remedies{remedy(SuspectKind::fault, "harmless", 0.99),
                       remedy(SuspectKind::compute, "upgrade", 0.3),
                       remedy(SuspectKind::fault, "harmful", 0.5)};
  assign_blame(remedies, baseline, two_percent);
  rank_remedies(remedies, baseline, two_percent);
  CHECK(remedies.front().suspect.path == "harmful");
  CHECK(remedies.front().blamed);
  CHECK(remedies.back().suspect.path == "harmless");
  CHECK(remedies.back().cleared);
}

}  // namespace
}  // namespace racksim::explain
