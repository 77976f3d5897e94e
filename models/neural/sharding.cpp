#include <functional>

#include <fmt/core.h>

#include "models/neural/kinds/kinds.hpp"
#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// The most that a scenario can ask for.
constexpr std::int64_t most_tensor = 4096;

std::vector<std::int64_t> degrees_that(std::int64_t most, const std::function<bool(std::int64_t)>& fits) {
  std::vector<std::int64_t> found;
  for (std::int64_t degree = 1; degree <= most; ++degree) {
    if (fits(degree)) found.push_back(degree);
  }
  return found;
}

std::string listed(const std::vector<std::int64_t>& degrees) {
  return join(mapped(degrees, [](std::int64_t each) { return std::to_string(each); }));
}

kinds::Problem tensor_problem(const LlmShape& shape, std::int64_t tensor) {
  for (const LayerGroup& group : shape.groups) {
    const auto of_mixer = [&](const auto& mixer) { return kinds::tensor_problem(mixer, tensor); };
    if (kinds::Problem problem = std::visit(of_mixer, group.layer.mixer)) return problem;
  }
  return std::nullopt;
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
        counted(devices, "device"),
        listed(degrees_that(devices, [&](std::int64_t each) { return devices % each == 0; })));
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

std::vector<std::int64_t> tensor_degrees(const LlmShape& shape) {
  return degrees_that(most_tensor, [&](std::int64_t each) { return !tensor_problem(shape, each); });
}

std::optional<std::string> sharding_problem(const LlmShard& shard) {
  if (const auto problem = tensor_problem(shard.shape, shard.tensor))
    return fmt::format("{}; 'tensor' may be {}", *problem, listed(tensor_degrees(shard.shape)));
  if (shard.pipeline > shard.shape.layers) {
    return fmt::format("{} cannot fill {} stages; lower 'pipeline' to {} or less",
                       counted(shard.shape.layers, "layer"), shard.pipeline, shard.shape.layers);
  }
  return expert_problem(shard);
}

}  // namespace racksim
