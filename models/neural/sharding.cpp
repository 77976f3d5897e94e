#include <fmt/core.h>

#include "models/neural/llm.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

bool kv_heads_fit(const LlmShape& shape, std::int64_t tensor) {
  return shape.latent_attention() || shape.kv_heads % tensor == 0 || tensor % shape.kv_heads == 0;
}

template <class Fits>
std::string divisors_that(std::int64_t whole, const Fits& fits) {
  std::vector<std::string> found;
  for (std::int64_t part = 1; part <= whole; ++part) {
    if (whole % part == 0 && fits(part)) found.push_back(std::to_string(part));
  }
  return join(found);
}

std::optional<std::string> tensor_problem(const LlmShape& shape, std::int64_t tensor) {
  if (shape.heads % tensor == 0 && kv_heads_fit(shape, tensor)) return std::nullopt;
  const std::string problem =
      shape.heads % tensor != 0
          ? fmt::format("{} attention heads do not divide among {} devices", shape.heads, tensor)
          : fmt::format("{} KV heads neither divide among {} devices nor copy evenly to them", shape.kv_heads,
                        tensor);
  return fmt::format("{}; 'tensor' may be {}", problem, divisors_that(shape.heads, [&](std::int64_t each) {
                       return kv_heads_fit(shape, each);
                     }));
}

std::optional<std::string> expert_problem(const LlmShard& shard) {
  const std::int64_t experts = shard.shape.experts;
  if (experts == 0) {
    if (shard.expert > 1) return "a dense model has no experts to spread; remove 'expert'";
    if (shard.redundant_experts > 0)
      return "a dense model has no experts to copy; remove 'redundant_experts'";
    if (shard.expert_skew > 1) return "a dense model has no experts to load unevenly; remove 'expert_skew'";
    return std::nullopt;
  }
  const std::int64_t devices = shard.data * shard.tensor;
  if (devices % shard.expert != 0) {
    return fmt::format(
        "'expert' is {}, which does not divide the {} of a stage (data x tensor); it may be {}", shard.expert,
        counted(devices, "device"), divisors_that(devices, [](std::int64_t) { return true; }));
  }
  const std::int64_t least = (shard.expert - experts % shard.expert) % shard.expert;
  if ((experts + shard.redundant_experts) % shard.expert != 0) {
    return fmt::format(
        "{} experts and {} redundant ones do not divide among {} groups; set "
        "'redundant_experts' to {}, or that plus a multiple of {}",
        experts, shard.redundant_experts, shard.expert, least, shard.expert);
  }
  if (shard.local_experts() > experts) {
    return fmt::format("a group would hold {} experts, but only {} differ; lower 'redundant_experts' to {}",
                       shard.local_experts(), experts, experts * (shard.expert - 1));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> sharding_problem(const LlmShard& shard) {
  if (auto problem = tensor_problem(shard.shape, shard.tensor)) return problem;
  if (shard.pipeline > shard.shape.layers) {
    return fmt::format("{} cannot fill {} stages; lower 'pipeline' to {} or less",
                       counted(shard.shape.layers, "layer"), shard.pipeline, shard.shape.layers);
  }
  return expert_problem(shard);
}

}  // namespace racksim
