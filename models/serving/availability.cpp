#include "models/serving/availability.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

Availability::Availability(const DeploymentSpec& spec, EventQueue& events, Fabric& fabric, Mover& mover,
                           Hooks hooks)
    : spec_{&spec},
      events_{&events},
      fabric_{&fabric},
      mover_{&mover},
      hooks_{std::move(hooks)},
      wanted_{spec.autoscale ? spec.autoscale->least : spec.working_replicas()},
      states_(spec.replicas.size()),
      delays_{[this](std::uint32_t replica) { load_weights(replica); }} {
  const bool needs_hosts = spec.autoscale || (spec.spares > 0 && spec.weights_to_load() > Bytes{});
  for (std::size_t replica = 0; replica < states_.size(); ++replica) {
    delays_.take();
    states_[replica].loaded = states_[replica].serves = replica < wanted_;
    if (needs_hosts && hosts_of(replica).empty()) {
      throw LayoutError{
          spec.origin,
          "a new replica loads its weights from a host, and none reaches it; add one with links to it"};
    }
  }
}

void Availability::set_wanted(std::size_t wanted) {
  if (std::exchange(wanted_, wanted) != wanted) update();
}

void Availability::begin(std::size_t replica, const Outage& outage) {
  states_[replica].outages.push_back(outage);
  update();
}

void Availability::end(std::size_t replica, const Outage& outage) {
  std::vector<Outage>& outages = states_[replica].outages;
  const auto found = std::ranges::find(outages, outage);
  ensure(found != outages.end(), "only an outage that has begun ends");
  outages.erase(found);
  update();
}

void Availability::drop_weights(std::size_t replica) {
  State& state = states_[replica];
  events_->cancel(delays_.timer(replica));
  mover_->stop_all(&state);
  state.loaded = state.starting = state.retired = false;
}

bool Availability::gone_for_good(std::size_t replica) const {
  return std::ranges::any_of(states_[replica].outages, &Outage::for_good);
}

bool Availability::migrates(std::size_t replica) const {
  return std::ranges::any_of(states_[replica].outages, &Outage::migrates);
}

const std::vector<NodeId>& Availability::hosts_of(std::size_t replica) {
  std::optional<std::vector<NodeId>>& known = states_[replica].hosts;
  if (known) return *known;
  std::vector<NodeId>& hosts = known.emplace();
  for (const NodeId device : spec_->replicas[replica]) {
    if (const std::optional<NodeId> host = fabric_->nearest(NodeKind::host, device)) hosts.push_back(*host);
  }
  if (hosts.size() < spec_->replicas[replica].size()) hosts.clear();
  return hosts;
}

void Availability::update() {
  std::size_t chosen = 0;
  std::size_t serving = 0;
  for (std::size_t replica = 0; replica < states_.size(); ++replica) {
    State& state = states_[replica];
    if (state.retired && !hooks_.has_requests(replica)) state.loaded = state.retired = false;
    state.serves = false;
    if (!state.outages.empty()) continue;
    if (chosen++ < wanted_) {
      state.retired = false;
      if (!state.loaded && !state.starting) start(replica);
    }
    state.serves = state.loaded && !state.retired && serving < wanted_;
    state.retired = state.loaded && !state.serves;
    serving += state.serves ? 1 : 0;
  }
  hooks_.on_changed();
}

void Availability::start(std::size_t replica) {
  states_[replica].starting = true;
  events_->schedule(delays_.timer(replica), events_->now() + spec_->loading.start_delay, Phase::completion);
}

void Availability::load_weights(std::size_t replica) {
  const auto on_loaded = [this, replica](const FabricTime& /*time*/) {
    states_[replica].starting = false;
    states_[replica].loaded = true;
    update();
  };
  const std::vector<NodeId>& hosts = hosts_of(replica);
  if (hosts.empty()) {
    on_loaded({});
  } else {
    mover_->move(hosts, spec_->replicas[replica], spec_->weights_to_load(), on_loaded, &states_[replica]);
  }
}

}  // namespace racksim
