#include "sim/input/launch/launch_script.hpp"

#include <doctest/doctest.h>

namespace racksim::testing::launch_script_test {

TEST_CASE("an engine can launch only the layouts that it has flags for") {
  const auto can_launch = [](const auto&... layout) { return !launch::why_not_launchable(layout...); };
  LlmShard shard{.data = 8, .expert = 8};
  shard.shape.experts = 256;
  for (const char* engine : {"vllm", "sglang", "trtllm", "atom"}) CHECK(can_launch(engine, shard, false));
  CHECK(can_launch("sglang", shard, true));
  CHECK_FALSE(can_launch("trtllm", shard, true));
  CHECK_FALSE(can_launch("vllm", shard, true));
  CHECK(can_launch("vllm", shard, true, "deepep-low-latency"));

  shard.tensor = 2;
  CHECK(can_launch("sglang", shard, false));
  CHECK_FALSE(can_launch("vllm", shard, false));
  CHECK(can_launch("ideal", shard, true));
}

}  // namespace racksim::testing::launch_script_test
