#include "sim/run/measuring/usage.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

void keep_busiest(std::vector<BusyPart>& parts) {
  constexpr std::size_t most_listed = 5;
  std::erase_if(parts, [](const BusyPart& part) { return part.utilisation <= 0; });
  // Equally busy parts differ only in the rounding of their sums, and keep their order.
  std::ranges::stable_sort(parts, std::greater{},
                           [](const BusyPart& part) { return static_cast<float>(part.utilisation); });
  parts.resize(std::min(parts.size(), most_listed));
}

/// Work is counted as it ends, so some that began before the first reading may be included.
double share_between(const UsageReading& first, const UsageReading& last, double busy_s) {
  const double span_s = (last.at - first.at).seconds();
  return span_s > 0 ? std::min(1.0, busy_s / span_s) : 0;
}

std::optional<double> ratio(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? std::optional{real(part) / real(whole)} : std::nullopt;
}

std::vector<std::pair<MemoryTier, double>> hits_by_tier(const LlmSpec& llm, const ReplicaUsage& sum) {
  const std::int64_t offloaded = std::reduce(sum.offloaded_tokens.begin(), sum.offloaded_tokens.end());
  std::vector hits{std::pair{MemoryTier::hbm, real(sum.cached_tokens - offloaded) / real(sum.prompt_tokens)}};
  for (std::size_t tier = 0; tier < llm.offload.size(); ++tier)
    hits.emplace_back(llm.offload[tier].tier, real(sum.offloaded_tokens.at(tier)) / real(sum.prompt_tokens));
  return hits;
}

std::size_t stem_length(const std::string& name) { return name.find_last_not_of("0123456789") + 1; }

bool follows(const std::string& before, const std::string& after) {
  constexpr std::size_t most_digits = 9;
  const std::size_t stem = stem_length(before);
  if (stem == before.size() || before.size() - stem > most_digits) return false;
  return after == before.substr(0, stem) + std::to_string(std::stol(before.substr(stem)) + 1);
}

}  // namespace

UsageReading read_usage(const Scenario& scenario, Rack& rack) {
  UsageReading reading{rack.events.now()};
  // Replicas come first, because reading one brings its collectives' bytes up to date.
  for (std::size_t deployment = 0; deployment < rack.fleets.size(); ++deployment) {
    std::vector<ReplicaUsage>& replicas =
        reading.replicas.emplace_back(scenario.deployments[deployment].replicas.size());
    for (std::size_t replica = 0; replica < replicas.size(); ++replica)
      replicas[replica] = rack.fleets[deployment]->replicas().read_usage(replica);
  }
  reading.links = rack.fabric.usage();
  for (const auto& [node, cpu] : rack.hosts) reading.host_busy_s.push_back(cpu.busy_seconds());
  reading.energy = read_energy(scenario.topology, rack);
  return reading;
}

double link_utilisation(const UsageReading& first, const UsageReading& last, std::size_t link) {
  return share_between(first, last, last.links[link].busy_s - first.links[link].busy_s);
}

void report_usage(const Scenario& scenario, const UsageReading& first, const UsageReading& last,
                  RunResult& result) {
  const auto share = [&](double busy_s) { return share_between(first, last, busy_s); };
  for (std::size_t link = 0; link < last.links.size(); ++link)
    result.busiest_links.push_back({last.links[link].name, link_utilisation(first, last, link)});
  for (std::size_t index = 0; index < scenario.deployments.size(); ++index) {
    const DeploymentSpec& spec = scenario.deployments[index];
    DeploymentSummary& summary = result.deployments.emplace_back(DeploymentSummary{spec.name});
    ReplicaUsage sum;
    for (std::size_t replica = 0; replica < spec.replicas.size(); ++replica) {
      const ReplicaUsage& from = first.replicas[index][replica];
      const ReplicaUsage& to = last.replicas[index][replica];
      const double busy = share((to.busy - from.busy).seconds());
      result.busiest_devices.push_back({node_list(scenario.topology, spec.replicas[replica]), busy});
      summary.utilisation = std::min(1.0, summary.utilisation + busy / real(spec.working_replicas()));
      summary.preemptions += to.preemptions - from.preemptions;
      if (spec.llm() != nullptr)
        summary.peak_kv_share = std::max(summary.peak_kv_share.value_or(0), to.peak_kv_share);
      sum.steps += to.steps - from.steps;
      sum.batched += to.batched - from.batched;
      sum.prompt_tokens += to.prompt_tokens - from.prompt_tokens;
      sum.cached_tokens += to.cached_tokens - from.cached_tokens;
      for (std::size_t tier = 0; tier < most_offload_tiers; ++tier)
        sum.offloaded_tokens.at(tier) += to.offloaded_tokens.at(tier) - from.offloaded_tokens.at(tier);
      summary.mean_replicas += share((to.in_service - from.in_service).seconds());
    }
    summary.mean_batch = ratio(sum.batched, sum.steps);
    summary.prefix_hit_share = ratio(sum.cached_tokens, sum.prompt_tokens);
    if (spec.llm() != nullptr && sum.prompt_tokens > 0) summary.hits_by_tier = hits_by_tier(*spec.llm(), sum);
  }
  std::size_t host = 0;
  for (const NodeSpec& node : scenario.topology.nodes) {
    if (!node.host) continue;
    result.busiest_devices.push_back({node.name, share(last.host_busy_s[host] - first.host_busy_s[host])});
    ++host;
  }
  keep_busiest(result.busiest_links);
  keep_busiest(result.busiest_devices);
}

std::string node_list(const Topology& topology, std::span<const NodeId> nodes) {
  std::vector<std::string> runs;
  for (std::size_t start = 0, end = 1; start < nodes.size(); start = end++) {
    while (end < nodes.size() &&
           follows(topology.nodes[nodes[end - 1]].name, topology.nodes[nodes[end]].name))
      ++end;
    const std::string& first = topology.nodes[nodes[start]].name;
    const std::string& last = topology.nodes[nodes[end - 1]].name;
    runs.push_back(end - start == 1 ? first : fmt::format("{}..{}", first, last.substr(stem_length(last))));
  }
  return join(runs);
}

}  // namespace racksim
