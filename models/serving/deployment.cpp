#include "models/serving/deployment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/serving/llm_replica.hpp"
#include "models/serving/server_replica.hpp"

namespace racksim {
namespace {

constexpr Bytes token_id_size{4};
constexpr std::size_t most_requests_in_flight = 10'000'000;

void require_connected(const DeploymentSpec& spec, const Plant& plant, const std::vector<NodeId>& devices) {
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (std::size_t j = i + 1; j < devices.size(); ++j) {
      if (plant.fabric->connected(devices[i], devices[j])) continue;
      throw LayoutError{
          spec.origin,
          fmt::format("{} and {} share a replica but no path joins them; add links, or choose other devices",
                      plant.topology->nodes[devices[i]].name, plant.topology->nodes[devices[j]].name)};
    }
  }
}

}  // namespace

Deployment::Deployment(const DeploymentSpec& spec, const Plant& plant)
    : spec_{&spec},
      llm_{spec.llm()},
      plant_{plant},
      kernels_{llm_ != nullptr ? std::make_unique<LlmKernels>(*spec.device, llm_->shard) : nullptr},
      gateway_{spec.admission, Scope::deployment},
      router_{spec.routing->make({plant.seed, "deployments." + spec.name + ".routing"})},
      outstanding_(spec.replicas.size()),
      requests_{[this](std::uint32_t slot) { on_crossed(requests_[slot]); }} {
  for (const std::vector<NodeId>& devices : spec.replicas) stations_.push_back(make_station(devices));
}

Deployment::Station Deployment::make_station(const std::vector<NodeId>& devices) {
  Station station{.gate = Gate{spec_->admission, Scope::replica}, .device = devices.front()};
  const Site site{
      plant_.topology,      plant_.events, plant_.fabric,
      plant_.speeds,        devices,       plant_.fabric->nearest(NodeKind::host, devices.front()),
      spec_->traffic_class, plant_.wiring};
  if (site.host) {
    station.host = *site.host;
    station.cpu = &plant_.hosts->at(station.host);
    station.inbound = plant_.fabric->path(station.host, station.device, site.traffic_class);
    station.outbound = plant_.fabric->path(station.device, station.host, site.traffic_class);
  }
  ReplicaOwner& owner = *this;
  if (llm_ == nullptr) {
    station.replica = std::make_unique<ServerReplica>(*spec_, site, owner);
    return station;
  }
  require_connected(*spec_, plant_, devices);
  const auto make_batch = plant_.shortcuts ? make_summed_batch : make_plain_batch;
  station.replica = std::make_unique<LlmReplica>(
      *spec_, *kernels_, site, make_batch(llm_->block_size, *plant_.observer), owner, *plant_.observer);
  return station;
}

void Deployment::submit(const Ticket& ticket, const Ask& ask) {
  if (in_flight() >= most_requests_in_flight) {
    throw LayoutError{spec_->origin,
                      "10,000,000 requests are waiting at once; lower the load or add an admission policy"};
  }
  const std::uint32_t slot = requests_.take();
  Request& request = requests_[slot];
  request = {.ticket = ticket, .ask = ask, .arrival = now(), .slot = slot, .accounted = now()};
  if (llm_ != nullptr && longest_answer(*llm_, ask.input_tokens) < 1) {
    const bool over_context = ask.input_tokens >= llm_->shard.shape.context;
    end(request, {Outcome::rejected, over_context ? "prompt_over_context" : "prompt_over_kv_cache"});
  } else if (const auto reason = refusal(gateway_, request, std::nullopt)) {
    end(request, {Outcome::rejected, *reason});
  } else {
    route(request);
  }
}

bool Deployment::every_replica_has_host() const {
  return std::ranges::all_of(stations_, [](const Station& station) { return station.cpu != nullptr; });
}

void Deployment::audit() const {
  std::size_t placed = held_.size();
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    stations_[replica].replica->audit();
    ensure(stations_[replica].replica->running() <= outstanding_[replica],
           "a replica runs only what was sent to it");
    placed += static_cast<std::size_t>(outstanding_[replica]);
  }
  ensure(placed <= in_flight(), "every queued request is in flight");
}

QueueView Deployment::load(std::optional<std::size_t> replica) const {
  QueueView queue{.waiting = std::ssize(held_)};
  for (std::size_t i = replica.value_or(0); i < (replica ? *replica + 1 : stations_.size()); ++i) {
    const std::int64_t running = stations_[i].replica->running();
    queue.waiting += outstanding_[i] - running;
    queue.running += running;
  }
  return queue;
}

std::optional<std::string_view> Deployment::refusal(Gate& gate, const Request& request,
                                                    std::optional<std::size_t> replica) {
  if (gate.empty()) return std::nullopt;
  return gate.refusal({now(), request.ticket.workload, request.ask.input_tokens}, load(replica));
}

void Deployment::route(Request& request) {
  const std::optional<std::size_t> replica =
      spec_->routing->holds_requests ? std::nullopt : router_->pick(*this);
  // A shared queue is every replica's queue, so one gate guards it for all of them.
  if (const auto reason = refusal(stations_[replica.value_or(0)].gate, request, replica)) {
    end(request, {Outcome::rejected, *reason});
  } else if (replica) {
    assign(request, *replica);
  } else {
    held_.push_back(&request);
    on_room();
  }
}

void Deployment::on_room() {
  while (!held_.empty()) {
    const std::optional<std::size_t> replica = router_->pick(*this);
    if (!replica) return;
    Request& request = *held_.front();
    held_.pop_front();
    request.charge(Cause::queue, now());
    assign(request, *replica);
  }
}

void Deployment::assign(Request& request, std::size_t replica) {
  request.replica = static_cast<std::uint32_t>(replica);
  ++outstanding_[replica];
  HostCpu* cpu = stations_[replica].cpu;
  if (llm_ == nullptr || cpu == nullptr) {
    send_in(request);
    return;
  }
  const double work_s = llm_->engine.request_overhead_s +
                        llm_->engine.token_overhead_s * static_cast<double>(request.ask.input_tokens);
  cpu->submit(Duration::from_seconds(work_s), *this, request.slot);
}

void Deployment::on_host_done(std::uint32_t tag, Duration slowed) {
  Request& request = requests_[tag];
  request.charge(Cause::fault, request.accounted + slowed);
  request.charge(Cause::host, now());
  send_in(request);
}

void Deployment::send_in(Request& request) {
  const Station& station = stations_[request.replica];
  request.stage = Request::Stage::inbound;
  if (request.ask.input_bytes) {
    plant_.fabric->send(
        {station.host, station.device, *request.ask.input_bytes, std::nullopt, spec_->traffic_class}, *this,
        request.slot);
  } else if (llm_ != nullptr && station.cpu != nullptr) {
    send_tokens(request, plant_.fabric->message(
                             station.inbound, token_id_size * static_cast<double>(request.ask.input_tokens)));
  } else {
    on_crossed(request);
  }
}

void Deployment::on_first_token(Request& request) {
  const Station& station = stations_[request.replica];
  request.first_token_causes = request.causes;
  // An only token is timed as the last one.
  if (station.cpu == nullptr || request.ask.output_tokens == 1) return;
  request.first_token_causes += causes_of(plant_.fabric->message(station.outbound, token_id_size));
}

void Deployment::on_served(Request& request, const Ending& ending) {
  const Station& station = stations_[request.replica];
  --outstanding_[request.replica];
  if (ending.outcome != Outcome::completed) {
    end(request, ending);
    return;
  }
  request.stage = Request::Stage::outbound;
  if (request.ask.output_bytes) {
    plant_.fabric->send(
        {station.device, station.host, *request.ask.output_bytes, std::nullopt, spec_->traffic_class}, *this,
        request.slot);
  } else if (llm_ != nullptr && station.cpu != nullptr) {
    send_tokens(request, plant_.fabric->message(station.outbound, token_id_size));
  } else {
    on_crossed(request);
  }
}

void Deployment::send_tokens(Request& request, const FabricTime& time) {
  request.charge(causes_of(time));
  plant_.events->schedule(requests_.timer(request.slot), request.accounted, Phase::completion);
}

void Deployment::on_delivered(std::uint64_t tag, const FabricTime& time) {
  requests_[tag].charge(causes_of(time));
  on_crossed(requests_[tag]);
}

void Deployment::on_crossed(Request& request) {
  if (request.stage == Request::Stage::outbound) {
    const bool overtaken = request.first_token_causes.total() > now() - request.arrival;
    if (request.ask.output_tokens == 1 || overtaken) request.first_token_causes = request.causes;
    end(request, {});
    return;
  }
  // In a shared queue a request has been waiting for its batch since it arrived.
  request.queued = spec_->routing->holds_requests ? request.arrival : now();
  stations_[request.replica].replica->enqueue(request);
}

void Deployment::end(Request& request, const Ending& ending) {
  ensure(request.causes.total() == now() - request.arrival, "a request's times by cause sum to its latency");
  plant_.observer->on_ended(request, ending);
  requests_.give_back(request.slot);
}

}  // namespace racksim
