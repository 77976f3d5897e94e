#include "models/faults/faults.hpp"

#include <algorithm>

namespace racksim {

Faults::Faults(const std::vector<FaultSpec>& specs, const Topology& topology, EventQueue& events,
               Fabric& fabric, NodeSpeeds& speeds)
    : specs_{&specs}, topology_{&topology}, events_{&events}, fabric_{&fabric}, speeds_{&speeds} {
  for (std::size_t fault = 0; fault < specs.size(); ++fault) {
    events.schedule(timers_.emplace_back([this, fault] { toggle(fault); }), specs[fault].start, Phase::fault);
  }
}

void Faults::toggle(std::size_t fault) {
  const FaultSpec& spec = (*specs_)[fault];
  if (std::erase(active_, &spec) == 0) {
    active_.push_back(&spec);
    events_->schedule(timers_[fault], spec.end, Phase::fault);
  }
  for (const LinkChange& change : spec.links) update_link(change.link);
  for (const NodeChange& change : spec.nodes) speeds_->set(change.node, speed_of(change.node));
}

void Faults::update_link(std::size_t link) {
  std::vector<const LinkChange*> changes;
  for (const FaultSpec* fault : active_) {
    for (const LinkChange& change : fault->links) {
      if (change.link == link) changes.push_back(&change);
    }
  }
  const LinkSpec& healthy = topology_->links[link];
  if (changes.empty()) {
    fabric_->set_bandwidth(link, healthy.bandwidth * healthy.count);
    return;
  }
  Bandwidth total;
  std::vector<double> shares;
  for (int parallel = 0; parallel < healthy.count; ++parallel) {
    std::optional<Bandwidth> rate;
    double factor = 1;
    for (const LinkChange* change : changes) {
      if (parallel >= change->count) continue;
      factor *= change->factor;
      if (change->bandwidth) rate = std::min(rate.value_or(*change->bandwidth), *change->bandwidth);
    }
    total += Bandwidth{shares.emplace_back(rate.value_or(healthy.bandwidth).value * factor)};
  }
  for (double& share : shares) share /= total.value;
  fabric_->set_bandwidth(link, total, shares);
}

double Faults::speed_of(NodeId node) const {
  double speed = 1;
  for (const FaultSpec* fault : active_) {
    for (const NodeChange& change : fault->nodes) speed *= change.node == node ? change.factor : 1;
  }
  return speed;
}

}  // namespace racksim
