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

bool can_launch(const Platform& platform, const Pool& pool) {
  const LlmSpec& llm = *platform.pools().back().llm();
  LlmShard shard = divided(llm, pool).shard;
  shard.loaded_mtp_layers = pool.draft > 0 ? 1 : 0;
  const bool overlap = pool.overlap == true;
  return (!overlap || shard.exchanges_tokens()) &&
         launch::can_launch(llm.engine.name, shard, overlap,
                            text_at(platform.subject().deployment(), {"exchange"}));
}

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
  if (!std::ranges::all_of(shapes, is_unwanted)) std::erase_if(shapes, is_unwanted);
  return shapes;
}

}  // namespace

Set drafts_of(const Platform& platform) {
  Set usual{0, platform.pools().back().llm()->speculation.tokens};
  if (platform.can_vary_draft()) usual.insert({1, 2, 3});
  return given_or(platform.subject().space.draft, usual);
}

std::vector<Pool> list_variants(const Platform& platform, LeftOut& left_out) {
  const Space& space = platform.subject().space;
  const bool shapes_are_named = !space.data.empty() || !space.expert.empty();
  Set drafts = drafts_of(platform);
  drafts.insert(0);
  std::vector<Pool> variants;
  for (Pool pool : wanted_shapes(platform, left_out)) {
    const bool launches = can_launch(platform, pool);
    if (!launches && !shapes_are_named) {
      left_out.emplace(describe_parallel(pool), "the engine cannot run it");
      continue;
    }
    for (const bool overlap : {false, true}) {
      for (const std::int64_t tokens : drafts) {
        pool.overlap = overlap;
        pool.draft = tokens;
        if (launches ? can_launch(platform, pool) : !overlap) variants.push_back(pool);
      }
    }
  }
  return variants;
}

}  // namespace racksim::layouts
