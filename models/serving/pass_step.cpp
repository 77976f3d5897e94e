#include "models/serving/pass_step.hpp"

#include <algorithm>

namespace racksim {

PassStepModel::PassStepModel(const DeploymentSpec& spec, const Site& site, Channels& channels)
    : spec_{spec.pass()}, device_{spec.device.get()}, options_{spec_->engine.fuses} {
  if (spec.placed && spec.placed->of_ops) {
    tables_.emplace(*spec.placed, *device_, site, channels);
    options_.local_lookups = 1 - spec.placed->remote_reads;
  }
  if (!site.host) return;
  const auto plan = [&](NodeId from, NodeId to) {
    channels.push_back({{from, to}});
    return Copy{channels.size() - 1, site.fabric->healthy_cost(channels.back())};
  };
  inbound_ = plan(*site.host, site.devices.front());
  outbound_ = plan(site.devices.front(), *site.host);
}

StepCost PassStepModel::cost(const PassBatch& batch) {
  const Known& pass = known(batch.shape);
  const EngineSpec& engine = spec_->engine;
  StepCost cost;
  cost.fixed.compute += std::max(Duration::from_ticks(1), Duration::from_seconds(pass.kernels.time.compute));
  cost.fixed.memory += Duration::from_seconds(pass.kernels.time.memory);
  cost.fixed.host += Duration::from_seconds(
      engine.step_overhead_s + engine.sequence_overhead_s * static_cast<double>(batch.shape.batch) +
      engine.launch_overhead_s * pass.kernels.launches);
  if (tables_) tables_->add_reads(pass.looked_up, cost);
  add_copy(inbound_, pass.input * static_cast<double>(batch.inputs), cost);
  add_copy(outbound_, pass.output * static_cast<double>(batch.outputs), cost);
  return cost;
}

const PassStepModel::Known& PassStepModel::known(PassShape shape) {
  constexpr std::size_t most_kept = 20'000;
  const OpModel& model = spec_->model;
  if (model.context == 0) shape.tokens = 0;
  const std::int64_t key = shape.batch * (model.context + 1) + shape.tokens;
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() == most_kept) known_.clear();
  const PassShape one{1, shape.tokens};
  return known_[key] = {pass_kernels(*device_, model, shape, options_), model.looked_up(shape),
                        model.input_bytes(one), model.output_bytes(one)};
}

void PassStepModel::add_copy(const std::optional<Copy>& copy, Bytes bytes, StepCost& cost) {
  if (!copy || bytes.value == 0) return;
  const double moving_s = bytes / copy->path.rate;
  cost.bursts.at(copy->channel) = {moving_s, 1};
  cost.fixed.fabric += Duration::from_seconds(moving_s) + copy->path.latency;
}

}  // namespace racksim
