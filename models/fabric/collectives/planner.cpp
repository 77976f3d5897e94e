#include "models/fabric/collectives/planner.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

constexpr double rounding = 1e-9;

bool speaks(CollectiveMethod method) {
  if (method.algorithm == CollectiveAlgorithm::in_switch)
    return method.protocol == CollectiveProtocol::simple;
  return method.algorithm != CollectiveAlgorithm::direct || method.protocol != CollectiveProtocol::ll128;
}

double most_leaving_a_domain(const std::vector<Domain>& domains, const std::vector<Leg>& between) {
  std::unordered_map<NodeId, double> from_rank;
  for (const Leg& leg : between) from_rank[leg.from] += leg.share;
  double most = 0;
  for (const Domain& domain : domains) {
    double sum = 0;
    for (const NodeId rank : domain.ranks) sum += from_rank[rank];
    most = std::max(most, sum);
  }
  return most;
}

bool serves(const OwnCollectives& own, const CollectiveTask& task) {
  return task.domains.size() == 1 && (own.gathers || task.op == CollectiveOp::all_reduce) &&
         (own.ranks.empty() || std::ranges::count(own.ranks, std::ssize(task.ranks)) > 0);
}

}  // namespace

CollectivePlanner::CollectivePlanner(Fabric& fabric, const Topology& topology, CollectiveTask task)
    : fabric_{&fabric}, task_{std::move(task)} {
  for (const NodeId rank : task_.ranks) {
    if (const auto& device = topology.nodes[rank].device)
      seconds_per_memory_byte_ = std::max(seconds_per_memory_byte_, Bytes{1} / device->memory_bandwidth);
  }
}

Collective CollectivePlanner::plan(const CollectiveLibrary& library) {
  return finish(library_lines(library));
}

Collective CollectivePlanner::plan(const CollectiveLibrary& library, const OwnCollectives& own,
                                   const Architecture& architecture) {
  std::vector<Line> lines = library_lines(library);
  if (!serves(own, task_)) return finish(lines);
  // A kernel without a limit is a what-if, which the architecture leaves as it is stated.
  const Architecture factors = own.most_bytes ? architecture : Architecture{};
  const double most_bytes =
      std::min(own.most_bytes.value_or(Line{}.most_bytes), factors.collective_most_bytes);
  const double efficiency = std::min(1.0, own.efficiency * factors.collective_speed);
  const Priced& direct = price(CollectiveAlgorithm::direct);
  std::vector<Line> kernels;
  const auto add_kernel = [&](int rounds, double traffic) {
    kernels.push_back({.fixed_s = factors.collective_latency * (own.overhead_s + rounds * own.barrier_s) +
                                  rounds * direct.flows->crossing_s,
                       .burst_s_per_byte = traffic * direct.flows->seconds_per_byte / efficiency,
                       .most_bytes = most_bytes,
                       .crossings = real(rounds),
                       .method = {CollectiveAlgorithm::direct, CollectiveProtocol::simple, rounds},
                       .flows = direct.flows});
  };
  add_kernel(static_cast<int>(direct.counts.within.steps), 1);
  if (task_.op == CollectiveOp::all_reduce) add_kernel(1, real(task_.ranks.size()) / 2);
  if (own.most_bytes) {
    // Engines set that limit where the library catches up, so the library is no quicker there.
    const auto at_limit = [&](const std::vector<Line>& among) {
      return std::ranges::min(among | std::views::transform([&](const Line& line) {
                                return line.most_bytes < most_bytes ? HUGE_VAL
                                                                    : line.at(Bytes{most_bytes}).total_s();
                              }));
    };
    const double behind_s = std::max(0.0, at_limit(kernels) - at_limit(lines));
    for (Line& line : lines) {
      line.above_bytes = most_bytes;
      line.fixed_s += behind_s;
    }
  }
  lines.insert(lines.end(), kernels.begin(), kernels.end());
  return finish(lines);
}

Collective CollectivePlanner::forced(const CollectiveLibrary& library, CollectiveAlgorithm algorithm) {
  ensure(!obstacle(algorithm, task_), "a forced algorithm can do its collective");
  std::vector<Line> lines;
  add(algorithm, library, lines);
  return finish(lines);
}

const CollectivePlanner::Priced& CollectivePlanner::price(CollectiveAlgorithm algorithm) {
  std::optional<Priced>& known = priced_.at(static_cast<std::size_t>(algorithm));
  if (known) return *known;
  Priced priced{.counts = pattern_of(algorithm, task_)};
  std::vector<Leg> legs = std::exchange(priced.counts.within.legs, {});
  const std::vector<Leg> between = std::exchange(priced.counts.between.legs, {});
  PatternCost all = priced.within = fabric_->healthy_cost(legs);
  if (!between.empty()) {
    legs.insert(legs.end(), between.begin(), between.end());
    all = fabric_->healthy_cost(legs);
    priced.leaving_share = most_leaving_a_domain(task_.domains, between);
  }
  priced.flows = std::make_shared<Collective::Flows>(
      Collective::Flows{std::move(legs), all.latency.seconds(), Bytes{1} / all.rate});
  return known.emplace(std::move(priced));
}

bool CollectivePlanner::considers(CollectiveAlgorithm algorithm, const CollectiveLibrary& library) const {
  if (obstacle(algorithm, task_)) return false;
  if (is_point_to_point(task_.op)) return true;
  const AlgorithmCosts& costs = library.of(algorithm);
  if (!costs.enabled || (costs.all_reduce_only && task_.op != CollectiveOp::all_reduce)) return false;
  const bool one_domain = task_.domains.size() == 1;
  // Direct kernels read their peers' memory. Within a domain, a tree or a hierarchy is no better than a ring.
  if (algorithm == CollectiveAlgorithm::direct) return one_domain;
  return !one_domain ||
         (algorithm != CollectiveAlgorithm::tree && algorithm != CollectiveAlgorithm::hierarchical);
}

void CollectivePlanner::add(CollectiveAlgorithm algorithm, const CollectiveLibrary& library,
                            std::vector<Line>& lines) {
  const Priced& priced = price(algorithm);
  for (std::size_t index = 0; index < library.protocols.size(); ++index) {
    const CollectiveMethod method{algorithm, static_cast<CollectiveProtocol>(index)};
    if (library.of(method.protocol) && speaks(method)) lines.push_back(line_of(method, library, priced));
  }
}

Collective::Line CollectivePlanner::line_of(CollectiveMethod method, const CollectiveLibrary& library,
                                            const Priced& priced) const {
  const ProtocolCosts protocol = library.of(method.protocol).value_or(ProtocolCosts{});
  const AlgorithmCosts& algorithm = library.of(method.algorithm);
  const Pattern& counts = priced.counts;
  const bool direct = method.algorithm == CollectiveAlgorithm::direct;
  const double within = real(counts.within.steps);
  const double between = real(counts.between.steps);
  // A direct exchange has no pipeline to fill.
  Line line{.fixed_s = library.launch_s + algorithm.setup_s + (direct ? 0 : protocol.setup_s) +
                       real(counts.peers) * library.peer_s +
                       real(counts.network_peers) * library.network_peer_s +
                       within * (priced.within.latency.seconds() + protocol.step_s) +
                       between * (priced.flows->crossing_s + protocol.network_step_s),
            .idle_s_per_byte = library.memory_passes * seconds_per_memory_byte_,
            .burst_s_per_byte = Bytes{1} / priced.within.rate / (protocol.efficiency * algorithm.efficiency),
            .crossings = within + between,
            .method = method,
            .flows = priced.flows};
  if (is_point_to_point(task_.op) && method.protocol == CollectiveProtocol::ll && library.all_to_all_ll_limit)
    line.most_bytes = library.all_to_all_ll_limit->value / counts.share_to_a_peer;
  if (task_.domains.size() == 1) return line;

  if (method.protocol == CollectiveProtocol::simple) line.fixed_s += between * algorithm.network_fill_s;
  // The efficiency of these two is that of their kernels within a domain.
  const bool whole_rate = direct || method.algorithm == CollectiveAlgorithm::in_switch;
  const double efficiency = protocol.network_efficiency * (whole_rate ? 1 : algorithm.efficiency);
  line.burst_s_per_byte = std::max(line.burst_s_per_byte, priced.flows->seconds_per_byte / efficiency);
  if (const std::optional<Bandwidth> most = direct ? library.network_peer_rate : library.domain_rate) {
    const Bytes limited{direct ? counts.share_to_a_peer : priced.leaving_share};
    line.idle_s_per_byte = std::max(line.idle_s_per_byte, limited / *most - line.burst_s_per_byte);
  }
  return line;
}

std::vector<Collective::Line> CollectivePlanner::library_lines(const CollectiveLibrary& library) {
  std::vector<Line> lines;
  for (std::size_t index = 0; index < priced_.size(); ++index) {
    const auto algorithm = static_cast<CollectiveAlgorithm>(index);
    if (considers(algorithm, library)) add(algorithm, library, lines);
  }
  return lines;
}

// Keeps the lines that can be the fastest.
Collective CollectivePlanner::finish(const std::vector<Line>& lines) {
  const auto covers = [](const Line& a, const Line& b) {
    return a.fixed_s <= b.fixed_s && a.slope() <= b.slope() * (1 + rounding) &&
           a.above_bytes <= b.above_bytes && a.most_bytes >= b.most_bytes;
  };
  Collective plan;
  for (const Line& line : lines) {
    if (std::ranges::any_of(plan.lines_, [&](const Line& other) { return covers(other, line); })) continue;
    std::erase_if(plan.lines_, [&](const Line& other) { return covers(line, other); });
    plan.lines_.push_back(line);
  }
  const Line* large = nullptr;
  for (const Line& line : plan.lines_) {
    if (line.most_bytes == Line{}.most_bytes && (large == nullptr || line.slope() < large->slope()))
      large = &line;
  }
  ensure(large != nullptr, "some algorithm takes any size");
  Line& largest = plan.largest_.emplace(*large);
  // On a switch, a ring loads the links as a direct exchange does, with far fewer flows.
  const std::optional<Priced>& ring = priced_.front();
  if (ring && large->method.algorithm == CollectiveAlgorithm::direct &&
      ring->flows->seconds_per_byte <= large->flows->seconds_per_byte * (1 + rounding))
    largest.flows = ring->flows;
  return plan;
}

}  // namespace racksim
