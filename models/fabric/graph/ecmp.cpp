#include "models/fabric/graph/ecmp.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/random.hpp"

namespace racksim {
namespace {

/// SplitMix64's output function, after which every bit depends on every bit of both arguments.
std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t mixed = hash + (value + 1) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31U);
}

}  // namespace

Ecmp::Ecmp(const Graph& graph, std::uint64_t seed)
    : graph_{graph}, seed_{RandomStream{seed, "ecmp"}.bits()}, junctions_(graph.vertices().size()) {}

bool Ecmp::applies_to(std::span<const Hop> paths) const {
  return graph_.any_hashed() &&
         std::ranges::any_of(paths, [this](const Hop& hop) { return graph_.links()[hop.link].hashed; });
}

std::uint32_t Ecmp::adapters(std::span<const Hop> paths) const {
  std::uint32_t count = 0;
  for (const Hop& hop : paths) {
    if (hop.depth > 0) break;
    const Link& link = graph_.links()[hop.link];
    count += link.hashed ? link.choices : static_cast<std::uint32_t>(link.count);
  }
  return count;
}

void Ecmp::unbundle(std::vector<Hop>& paths) const {
  if (!applies_to(paths)) return;
  for (const Hop& hop : std::exchange(paths, {})) {
    const std::uint32_t parallel = std::max(graph_.links()[hop.link].choices, 1U);
    for (std::uint32_t each = 0; each < parallel; ++each)
      paths.push_back({sibling(hop.link, each), hop.depth});
  }
}

void Ecmp::choose(std::span<const Hop> paths, FlowKey key, std::vector<Hop>& taken, bool only_up) {
  only_up_ = only_up;
  const VertexId source = graph_.links()[paths.front().link].from;
  const VertexId target = graph_.links()[paths.back().link].to;
  // By nodes, whose numbers do not depend on which switches are merged.
  const std::uint64_t flow =
      mix(mix(mix(seed_, graph_.vertices()[source].node), graph_.vertices()[target].node), key.value);
  junctions_[source] = {++flows_};
  taken.clear();
  for (std::size_t begin = 0, end = 0; begin < paths.size(); begin = end) {
    while (end < paths.size() && paths[end].depth == paths[begin].depth) ++end;
    const bool at_an_end = begin == 0 || end == paths.size();
    take_step(paths.subspan(begin, end - begin), flow, at_an_end ? key.adapter : std::nullopt, taken);
  }
}

std::uint32_t Ecmp::choices_of(LinkId first) const {
  const std::uint32_t all = graph_.links()[first].choices;
  if (!only_up_) return all;
  std::uint32_t up = 0;
  for (std::uint32_t choice = 0; choice < all; ++choice)
    up += graph_.links()[sibling(first, choice)].down() ? 0U : 1U;
  return up;
}

LinkId Ecmp::chosen(LinkId first, std::uint32_t choice) const {
  if (!only_up_) return sibling(first, choice);
  for (LinkId link = first;; link = sibling(link, 1)) {
    if (!graph_.links()[link].down() && choice-- == 0) return link;
  }
}

void Ecmp::take_step(std::span<const Hop> step, std::uint64_t flow, std::optional<std::uint32_t> adapter,
                     std::vector<Hop>& taken) {
  const std::vector<Link>& links = graph_.links();
  for (const Hop& hop : step) junctions_[links[hop.link].from].choices += choices_of(hop.link);
  for (Hop hop : step) {
    const Link& link = links[hop.link];
    Junction& junction = junctions_[link.from];
    if (junction.reached_by != flows_) continue;
    if (link.hashed) {
      const std::uint64_t draw = adapter ? *adapter : mix(flow, graph_.vertices()[link.from].node);
      const auto choice = static_cast<std::uint32_t>(draw % junction.choices);
      const std::uint32_t first = junction.passed;
      junction.passed += choices_of(hop.link);
      if (choice < first || choice >= junction.passed) continue;
      hop.link = chosen(hop.link, choice - first);
    }
    taken.push_back(hop);
    junctions_[link.to] = {flows_};
  }
}

}  // namespace racksim
