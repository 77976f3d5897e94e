#include "sim/run/rough_capacity/llm_capacity.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/engine/execution/lockstep.hpp"
#include "models/fabric/collectives/domains.hpp"
#include "sim/run/rough_capacity/saturation.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_wirings = 4;

/// Groups whose steps cost the same.
struct Wiring {
  const LlmStepModel* model;
  std::vector<NodeId> devices;  ///< Of the first.
  double groups = 0;
};

/// The most common first.
std::vector<Wiring> wirings_of(const DeploymentSpec& spec, LlmStepModels& models, Site site) {
  std::vector<Wiring> wirings;
  for (const std::vector<NodeId>& replica : std::span{spec.replicas}.first(spec.working_replicas())) {
    for (std::vector<NodeId>& devices : lockstep_groups(spec.llm()->shard, replica)) {
      site.devices = std::move(devices);
      Channels channels;
      const LlmStepModel* model = &models.for_site(site, channels);
      const auto known = std::ranges::find(wirings, model, &Wiring::model);
      ++(known != wirings.end() ? *known : wirings.emplace_back(Wiring{model, site.devices})).groups;
    }
  }
  std::ranges::stable_sort(wirings, std::greater{}, &Wiring::groups);
  return wirings;
}

/// What the pool does of each request.
void fit_to_pool(const DeploymentSpec& spec, std::vector<Lengths>& sample) {
  const std::int64_t least = spec.role == Role::decode ? 2 : 1;
  for (Lengths& each : sample) {
    const std::int64_t wanted = spec.role == Role::prefill ? 1 : std::max(each.output, least);
    each.output = std::min(wanted, longest_answer(*spec.llm(), each.input));
  }
  std::erase_if(sample, [&](const Lengths& each) { return each.output < least; });
}

}  // namespace

std::optional<double> llm_capacity(const Topology& topology, Fabric& fabric, const DeploymentSpec& spec,
                                   std::vector<Lengths> sample) {
  fit_to_pool(spec, sample);
  if (sample.empty()) return std::nullopt;
  const ScaleUpWiring scale_up{topology};
  LlmStepModels models{spec, /*shortcuts=*/true};
  const std::vector<Wiring> wirings =
      wirings_of(spec, models, {.topology = &topology, .fabric = &fabric, .wiring = &scale_up});
  const RequestDeck deck{std::move(sample)};
  double all = 0;
  for (const Wiring& wiring : wirings) all += wiring.groups;
  double tried = 0;
  double rate = 0;
  for (const Wiring& wiring : std::span{wirings}.first(std::min(wirings.size(), most_wirings))) {
    const std::optional<double> each = saturated_rate(topology, scale_up, spec, wiring.devices, deck);
    if (!each) return std::nullopt;
    tried += wiring.groups;
    rate += wiring.groups * *each;
  }
  return rate * all / tried;
}

}  // namespace racksim
