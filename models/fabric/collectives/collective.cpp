#include "models/fabric/collectives/collective.hpp"

#include <algorithm>
#include <utility>

#include "models/fabric/collectives/patterns.hpp"
#include "sim/core/error.hpp"

namespace racksim {
namespace {

constexpr double rounding = 1e-9;

bool is_candidate(CollectiveAlgorithm algorithm, const CollectiveTask& task,
                  const CollectiveLibrary& library) {
  if (obstacle(algorithm, task)) return false;
  if (task.op == CollectiveOp::all_to_all) return true;
  if (!library.of(algorithm).enabled) return false;
  const bool one_domain = task.domains.size() == 1;
  // Direct kernels read their peers' memory. Within a domain, a tree or a hierarchy is no better than a ring.
  if (algorithm == CollectiveAlgorithm::direct) return one_domain;
  if (algorithm == CollectiveAlgorithm::tree || algorithm == CollectiveAlgorithm::hierarchical)
    return !one_domain;
  return true;
}

bool speaks(CollectiveMethod method) {
  if (method.algorithm == CollectiveAlgorithm::in_switch)
    return method.protocol == CollectiveProtocol::simple;
  return method.algorithm != CollectiveAlgorithm::direct || method.protocol != CollectiveProtocol::ll128;
}

/// Of the slowest rank.
double seconds_per_memory_byte(const Topology& topology, std::span<const NodeId> ranks) {
  double slowest = 0;
  for (const NodeId rank : ranks) {
    if (const auto& device = topology.nodes[rank].device)
      slowest = std::max(slowest, Bytes{1} / device->memory_bandwidth);
  }
  return slowest;
}

}  // namespace

/// Prices patterns on the fabric, and keeps the lines that can be the fastest.
class Collective::Planner {
 public:
  Planner(Fabric& fabric, const CollectiveTask& task, double seconds_per_memory_byte)
      : fabric_{fabric}, task_{task}, seconds_per_memory_byte_{seconds_per_memory_byte} {}

  void add(CollectiveAlgorithm algorithm, const CollectiveLibrary& library) {
    const Priced& priced = price(algorithm);
    for (std::size_t index = 0; index < library.protocols.size(); ++index) {
      const CollectiveMethod method{algorithm, static_cast<CollectiveProtocol>(index)};
      const std::optional<ProtocolCosts>& protocol = library.of(method.protocol);
      if (protocol && speaks(method)) keep(line_of(method, *protocol, library, priced));
    }
  }

  Collective finish() && {
    const Line* large = nullptr;
    std::vector<bool> used(plan_.flows_.size());
    for (const Line& line : plan_.lines_) {
      used[line.flows] = true;
      if (line.most_bytes < Line{}.most_bytes) continue;
      if (large == nullptr || line.slope() < large->slope()) large = &line;
    }
    ensure(large != nullptr, "some algorithm takes any size");
    plan_.legs_ = plan_.legs_of(*large, Bytes{1});
    // On a switch, a ring loads the links as a direct exchange does, with far fewer flows.
    if (const auto& ring = priced_.front(); ring && large->method.algorithm == CollectiveAlgorithm::direct) {
      Line as_ring = *large;
      as_ring.flows = ring->flows;
      if (plan_.flows_[ring->flows].seconds_per_byte <=
          plan_.flows_[large->flows].seconds_per_byte * (1 + rounding)) {
        plan_.legs_ = plan_.legs_of(as_ring, Bytes{1});
      }
    }
    for (std::size_t flows = 0; flows < used.size(); ++flows) {
      if (!used[flows]) plan_.flows_[flows] = {};
    }
    return std::move(plan_);
  }

 private:
  struct Priced {
    std::size_t flows = 0;
    double steps_within = 0;
    double steps_between = 0;
    double peers = 0;
  };

  const Priced& price(CollectiveAlgorithm algorithm) {
    std::optional<Priced>& priced = priced_.at(static_cast<std::size_t>(algorithm));
    if (priced) return *priced;
    Pattern pattern = pattern_of(algorithm, task_);
    const std::vector<Leg>& between = pattern.between.legs;
    Flows flows{std::move(pattern.within.legs)};
    PatternCost cost = fabric_.healthy_cost(flows.legs);
    flows.within_s = cost.latency.seconds();
    if (!between.empty()) {
      flows.legs.insert(flows.legs.end(), between.begin(), between.end());
      cost = fabric_.healthy_cost(flows.legs);
      flows.between_s = cost.latency.seconds();
    }
    flows.seconds_per_byte = Bytes{1} / cost.rate;
    plan_.flows_.push_back(std::move(flows));
    return priced.emplace(Priced{plan_.flows_.size() - 1, static_cast<double>(pattern.within.steps),
                                 static_cast<double>(pattern.between.steps),
                                 static_cast<double>(pattern.peers)});
  }

  [[nodiscard]] Line line_of(CollectiveMethod method, const ProtocolCosts& protocol,
                             const CollectiveLibrary& library, const Priced& priced) const {
    const Flows& flows = plan_.flows_[priced.flows];
    const AlgorithmCosts& algorithm = library.of(method.algorithm);
    // A direct exchange has no pipeline to fill.
    const double fill_s = method.algorithm == CollectiveAlgorithm::direct ? 0 : protocol.setup_s;
    const double setup_s = library.launch_s + algorithm.setup_s + fill_s + priced.peers * library.peer_s;
    Line line{.fixed_s = setup_s + priced.steps_within * (flows.within_s + protocol.step_s) +
                         priced.steps_between * (flows.between_s + protocol.network_step_s),
              .memory_s_per_byte = library.memory_passes * seconds_per_memory_byte_,
              .burst_s_per_byte = flows.seconds_per_byte / (protocol.efficiency * algorithm.efficiency),
              .crossings = priced.steps_within + priced.steps_between,
              .method = method,
              .flows = priced.flows};
    if (task_.op == CollectiveOp::all_to_all && method.protocol == CollectiveProtocol::ll &&
        library.all_to_all_ll_limit) {
      line.most_bytes = library.all_to_all_ll_limit->value * static_cast<double>(task_.ranks.size());
    }
    return line;
  }

  void keep(const Line& line) {
    const auto covers = [](const Line& a, const Line& b) {
      return a.fixed_s <= b.fixed_s && a.slope() <= b.slope() * (1 + rounding) &&
             a.most_bytes >= b.most_bytes;
    };
    if (std::ranges::any_of(plan_.lines_, [&](const Line& other) { return covers(other, line); })) return;
    std::erase_if(plan_.lines_, [&](const Line& other) { return covers(line, other); });
    plan_.lines_.push_back(line);
  }

  Fabric& fabric_;
  const CollectiveTask& task_;
  double seconds_per_memory_byte_;
  std::array<std::optional<Priced>, collective_algorithm_names.size()> priced_;
  Collective plan_;
};

Collective Collective::plan(Fabric& fabric, const Topology& topology, CollectiveOp op,
                            std::span<const NodeId> ranks, const CollectiveOptions& options) {
  if (ranks.size() < 2) return {};
  const CollectiveLibrary ideal;
  const CollectiveLibrary& library = topology.library ? *topology.library : ideal;
  const CollectiveTask task{
      op, ranks,
      options.wiring != nullptr ? options.wiring->domains(ranks) : ScaleUpWiring{topology}.domains(ranks),
      options.skew, library.of(CollectiveAlgorithm::direct).enabled};
  Planner planner{fabric, task, seconds_per_memory_byte(topology, ranks)};
  if (options.algorithm) {
    ensure(!obstacle(*options.algorithm, task), "a forced algorithm can do its collective");
    planner.add(*options.algorithm, library);
    return std::move(planner).finish();
  }
  for (std::size_t index = 0; index < library.algorithms.size(); ++index) {
    const auto algorithm = static_cast<CollectiveAlgorithm>(index);
    if (is_candidate(algorithm, task, library)) planner.add(algorithm, library);
  }
  if (options.own_kernel_s && task.domains.size() == 1) {
    planner.add(CollectiveAlgorithm::direct,
                {.launch_s = *options.own_kernel_s,
                 .protocols = {ProtocolCosts{.efficiency = options.own_efficiency}}});
  }
  return std::move(planner).finish();
}

std::optional<CollectiveMethod> Collective::method(Bytes bytes) const {
  const Line* line = fastest(bytes);
  return line == nullptr ? std::nullopt : std::optional{line->method};
}

std::vector<CollectiveStage> Collective::stages(Bytes bytes) const {
  const Line* line = fastest(bytes);
  if (line == nullptr) return {};
  // The flows pay for one crossing themselves.
  const Flows& flows = flows_[line->flows];
  const double crossing_s = std::max(flows.within_s, flows.between_s);
  return {{legs_of(*line, bytes), std::max(0.0, line->at(bytes).latency_s - crossing_s)}};
}

std::vector<Leg> Collective::legs_of(const Line& line, Bytes bytes) const {
  const Flows& flows = flows_[line.flows];
  std::vector<Leg> legs = flows.legs;
  for (Leg& leg : legs) leg.share *= bytes.value * line.burst_s_per_byte / flows.seconds_per_byte;
  return legs;
}

}  // namespace racksim
