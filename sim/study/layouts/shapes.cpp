#include "sim/study/layouts/shapes.hpp"

#include <algorithm>

#include "models/engine/cache/memory_budget.hpp"

namespace racksim::layouts {
namespace {

/// The fewest stages that hold the weights, and twice as many if those leave little for the cache.
Set usual_pipelines(const DeploymentSpec& spec, Pool pool) {
  const LlmSpec& llm = *spec.llm();
  Set stages;
  for (pool.pipeline = 1; stages.size() < 2 && pool.pipeline <= llm.shard.shape.layers; pool.pipeline *= 2) {
    const MemoryBudget budget = memory_budget(divided(llm, pool), spec.device->memory);
    if (budget.cache > Bytes{}) stages.insert(pool.pipeline);
    if (budget.cache > budget.weights) break;
  }
  return stages;
}

/// Every `tensor`, `data` and `expert` to try, in one stage.
std::vector<Pool> stages(const Platform& platform, const LlmShape& model) {
  const Space& space = platform.subject().space;
  const std::int64_t in_copy = platform.devices_in_copy();
  constexpr std::int64_t wide_experts = 32;
  std::vector<Pool> found;
  for (const std::int64_t tensor : given_or(space.tensor, powers(2, in_copy))) {
    Set ranks{1};
    if (model.experts > 0 && (tensor == 1 || !space.tensor.empty())) {
      ranks.merge(powers(2, std::min(model.experts, std::max(in_copy, wide_experts)) / tensor));
      if (in_copy % tensor == 0 && in_copy <= model.experts) ranks.insert(in_copy / tensor);
    }
    for (const std::int64_t data : given_or(space.data, ranks)) {
      Set groups{data * tensor <= model.experts ? data * tensor : 1};
      if (data == 1) groups.insert(1);
      for (const std::int64_t expert : given_or(space.expert, groups))
        found.push_back({tensor, data, 1, expert, (expert - model.experts % expert) % expert});
    }
  }
  return found;
}

}  // namespace

LlmSpec divided(LlmSpec llm, const Pool& pool) {
  llm.shard.tensor = pool.tensor;
  llm.shard.data = pool.data;
  llm.shard.pipeline = pool.pipeline;
  llm.shard.expert = pool.expert;
  llm.shard.redundant_experts = pool.redundant_experts;
  return llm;
}

Set powers(std::int64_t base, std::int64_t most) {
  Set values;
  for (std::int64_t value = 1; value <= most; value *= base) values.insert(value);
  return values;
}

std::set<Pool> list_shapes(const Platform& platform, LeftOut& left_out) {
  const DeploymentSpec* spec = &platform.pools().front();
  const Space& space = platform.subject().space;
  std::set<Pool> found;
  for (Pool pool : stages(platform, spec->llm()->shard.shape)) {
    if (const auto problem = sharding_problem(divided(*spec->llm(), pool).shard)) {
      if (!space.tensor.empty() || !space.data.empty() || !space.expert.empty())
        left_out.emplace(describe_parallel(pool), *problem);
      continue;
    }
    for (const std::int64_t pipeline : given_or(space.pipeline, usual_pipelines(*spec, pool))) {
      pool.pipeline = pipeline;
      if (pool.width() <= platform.most_devices()) {
        found.insert(pool);
      } else if (!space.tensor.empty() || !space.data.empty() || !space.pipeline.empty()) {
        left_out.emplace(describe_parallel(pool), "one replica needs more devices than there are");
      }
    }
  }
  const auto allowed = [](const Values& given, std::int64_t value) {
    return given.empty() || std::ranges::count(given, value) > 0;
  };
  for (const DeploymentSpec& own : platform.pools()) {
    const LlmShard& shard = own.llm()->shard;
    if (allowed(space.tensor, shard.tensor) && allowed(space.data, shard.data) &&
        allowed(space.pipeline, shard.pipeline) && allowed(space.expert, shard.expert))
      found.insert({shard.tensor, shard.data, shard.pipeline, shard.expert, shard.redundant_experts});
  }
  return found;
}

}  // namespace racksim::layouts
