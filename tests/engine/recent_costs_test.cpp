#include "models/engine/execution/recent_costs.hpp"

#include <doctest/doctest.h>

namespace racksim {
namespace {

/// Asks for the cost of a step with a chunk of so many tokens, which here is a tick a token.
struct CountedCosts {
  Duration of(std::uint32_t tokens) {
    const auto work_out = [&]() -> const StepCost& {
      ++worked_out;
      return latest = {{.compute = Duration::from_ticks(tokens)}};
    };
    return recent.of({.decoding = 8, .chunk_tokens = tokens}, work_out).fixed.compute;
  }

  RecentCosts recent;
  StepCost latest;
  int worked_out = 0;
};

TEST_CASE("steps that recur are soon all remembered, each with its own cost") {
  CountedCosts costs;
  for (int round = 0; round < 10; ++round) {
    costs.worked_out = 0;
    for (std::uint32_t tokens = 1; tokens <= 1000; ++tokens) REQUIRE(costs.of(tokens).ticks() == tokens);
  }
  CHECK(costs.worked_out == 0);
  CHECK(costs.recent.pays());
}

TEST_CASE("remembering stops paying where no step recurs") {
  CountedCosts costs;
  for (std::uint32_t tokens = 1; tokens <= 100'000; ++tokens) costs.of(tokens);
  CHECK_FALSE(costs.recent.pays());
}

TEST_CASE("a step that is recalled has its own bursts, on every channel of its model") {
  for (std::size_t channels = 1; channels <= most_channels; ++channels) {
    RecentCosts recent{channels, false};
    StepCost cost{.per_token = {.full = {.memory = Duration::from_ticks(7)}}};
    for (int round = 0; round < 10; ++round) {
      for (std::uint32_t tokens = 1; tokens <= 100; ++tokens) {
        cost.bursts.at(channels - 1).loading_s = tokens;
        const StepCost& found = recent.of({.chunk_tokens = tokens}, [&] { return cost; });
        REQUIRE(found.bursts == cost.bursts);
        REQUIRE(found.per_token.full.memory.ticks() == 7);
      }
    }
  }
}

}  // namespace
}  // namespace racksim
