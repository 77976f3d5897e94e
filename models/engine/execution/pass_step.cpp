#include "models/engine/execution/pass_step.hpp"

#include <algorithm>

namespace racksim {

PassStepModel::PassStepModel(const ReplicaSpec& spec, const Site& site, Channels& channels)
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

void PassStepModel::add_ops(const PassBatch& batch, std::vector<TimedOp>& ops) {
  const Known& pass = known(batch.shape);
  const EngineSpec& engine = spec_->engine;
  const double host_s = engine.host.step_s + engine.host.sequence_s * real(batch.shape.batch) +
                        engine.fixed.launch_s * pass.kernels.launches;
  ops.push_back(
      {{.host = Duration::from_seconds(host_s),
        .compute = std::max(Duration::from_ticks(1), Duration::from_seconds(pass.kernels.time.compute)),
        .memory = Duration::from_seconds(pass.kernels.time.memory)}});
  if (tables_) ops.push_back(tables_->reads(pass.looked_up));
  add_copy(inbound_, pass.input * real(batch.inputs), ops);
  add_copy(outbound_, pass.output * real(batch.outputs), ops);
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

void PassStepModel::add_copy(const std::optional<Copy>& copy, Bytes bytes, std::vector<TimedOp>& ops) {
  if (!copy || bytes.value == 0) return;
  const double moving_s = bytes / copy->path.rate;
  ops.push_back(
      {{.fabric = Duration::from_seconds(moving_s) + copy->path.latency}, {moving_s, 1}, copy->channel});
}

}  // namespace racksim
