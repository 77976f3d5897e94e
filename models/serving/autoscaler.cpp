#include "models/serving/autoscaler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {

Autoscaler::Autoscaler(const DeploymentSpec& spec, EventQueue& events, Fabric& fabric, Mover& mover,
                       Hooks hooks)
    : spec_{&spec},
      events_{&events},
      mover_{&mover},
      hooks_{std::move(hooks)},
      starting_(spec.replicas.size()),
      wanted_{spec.autoscale->least},
      delays_{[this](std::uint32_t slot) {
        delays_.give_back(slot);
        load_weights(delays_[slot]);
      }} {
  for (const std::vector<NodeId>& devices : spec.replicas) {
    std::vector<NodeId>& hosts = hosts_.emplace_back();
    for (const NodeId device : devices) {
      const std::optional<NodeId> host = fabric.nearest(NodeKind::host, device);
      if (!host)
        throw LayoutError{
            spec.origin,
            "a new replica loads its weights from a host, and none reaches it; add one with links to it"};
      hosts.push_back(*host);
    }
  }
  events.schedule(review_, Instant{} + spec.autoscale->every, Phase::arrival);
}

void Autoscaler::review() {
  const AutoscaleSpec& scale = *spec_->autoscale;
  const Instant now = events_->now();
  const auto by_load =
      static_cast<std::size_t>(std::ceil(static_cast<double>(hooks_.outstanding()) / scale.target));
  const std::size_t needed = std::clamp(by_load, scale.least, starting_.size());
  if (needed >= wanted_) last_needed_ = now;
  for (; wanted_ < needed; ++wanted_) {
    if (hooks_.still_draining(wanted_)) {
      hooks_.set_in_service(wanted_, true);
    } else if (!starting_[wanted_]) {
      starting_[wanted_] = true;
      const std::uint32_t slot = delays_.take();
      delays_[slot] = wanted_;
      events_->schedule(delays_.timer(slot), now + scale.start_delay, Phase::completion);
    }
  }
  if (wanted_ > needed && now - last_needed_ >= scale.cooldown) {
    while (wanted_ > needed) hooks_.set_in_service(--wanted_, false);
    last_needed_ = now;
  }
  events_->schedule(review_, now + scale.every, Phase::arrival);
}

void Autoscaler::load_weights(std::size_t replica) {
  const std::vector<NodeId>& devices = spec_->replicas[replica];
  const LlmSpec* llm = spec_->llm();
  const Bytes weights = llm != nullptr ? llm->resident_weights() * static_cast<double>(devices.size())
                                       : spec_->autoscale->weights;
  mover_->move(hosts_[replica], devices, weights, [this, replica](const FabricTime& /*time*/) {
    starting_[replica] = false;
    if (replica < wanted_) hooks_.set_in_service(replica, true);
  });
}

}  // namespace racksim
