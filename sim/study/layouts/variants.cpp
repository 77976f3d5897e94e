#include "sim/study/layouts/variants.hpp"

#include <algorithm>

#include "sim/input/launch/launch_script.hpp"

namespace racksim::layouts {
namespace {

/// A search finds whatever the model flatters, so what no measurement has checked must be asked for or
/// needed.
bool is_wanted(const Platform& platform, const Pool& pool) {
  const Space& space = platform.subject().space;
  const auto sample_has = [&](std::int64_t LlmShard::* axis, std::int64_t least) {
    return std::ranges::any_of(platform.pools(), [&](const DeploymentSpec& each) {
      return std::get<LlmSpec>(each.model).shard.*axis >= least;
    });
  };
  const bool stages_are_wanted = pool.pipeline == 1 || !space.pipeline.empty() ||
                                 sample_has(&LlmShard::pipeline, 2) ||
                                 pool.data * pool.tensor >= platform.devices_in_copy();
  return stages_are_wanted && (pool.tensor <= widest_measured_tensor || !space.tensor.empty() ||
                               sample_has(&LlmShard::tensor, pool.tensor));
}

}  // namespace

std::vector<Pool> wanted_shapes(const Platform& platform, LeftOut& left_out) {
  std::vector<Pool> shapes;
  for (Pool pool : list_shapes(platform, left_out)) {
    pool.replicas = platform.least_replicas(Role::whole);
    if (platform.devices({pool}) <= platform.most_devices()) {
      shapes.push_back(pool);
    } else {
      left_out.emplace(describe_parallel(pool), "its fewest replicas need more devices than there are");
    }
  }
  const auto is_unwanted = [&](const Pool& pool) { return !is_wanted(platform, pool); };
  if (std::ranges::all_of(shapes, is_unwanted)) return shapes;
  for (const Pool& pool : shapes) {
    if (is_unwanted(pool) && !platform.subject().space.tensor.empty())
      left_out.emplace(describe_parallel(pool), "a pipeline of stages smaller than a node needs --pipeline");
  }
  std::erase_if(shapes, is_unwanted);
  return shapes;
}

std::vector<Pool> list_variants(const Platform& platform, Role role, const std::vector<Pool>& shapes) {
  std::vector<Pool> variants;
  if (platform.subject().space.pooling == (role == Role::whole ? Pooling::always : Pooling::never))
    return variants;
  const Set drafts = role == Role::prefill ? Set{0} : platform.drafts();
  for (Pool pool : shapes) {
    for (const bool overlap : {false, true}) {
      if (overlap && !divided(platform.llm(role), pool).shard.exchanges_tokens()) continue;
      pool.overlap = overlap;
      for (const std::int64_t tokens : drafts) {
        pool.draft = tokens;
        variants.push_back(pool);
      }
    }
  }
  return variants;
}

std::optional<std::string> why_left_out(const Space& space, const LlmSpec& llm) {
  LlmShard shard = llm.shard;
  shard.loaded_mtp_layers = 0;
  const bool is_named = !space.data.empty() || !space.expert.empty();
  if (is_named && !llm.two_batch_overlap && launch::why_not_launchable(llm.engine.name, shard, false))
    return std::nullopt;
  shard.loaded_mtp_layers = llm.speculation.tokens > 0 ? 1 : 0;
  return launch::why_not_launchable(llm.engine.name, shard, llm.two_batch_overlap, llm.exchange.library.name);
}

}  // namespace racksim::layouts
