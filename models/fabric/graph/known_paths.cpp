#include "models/fabric/graph/known_paths.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

/// Bounds the memory where no two ends are alike.
constexpr std::size_t most_kept = 20'000;

}  // namespace

bool KnownPaths::shortest_paths(VertexId from, VertexId to, TierSet tiers, std::vector<Hop>& hops) {
  const End& source = end_at(from, tiers);
  hops.clear();
  for (const LinkId link : graph_.vertices()[to].forwards ? source.onward : source.terminal) {
    if (graph_.links()[link].to == to) hops.push_back({link, 0});
  }
  if (!hops.empty()) return true;

  const End& target = end_at(to, tiers);
  auto& paths = in_tiers_[tiers.index()].paths;
  const std::uint64_t pair = (std::uint64_t{source.likeness} << 32U) | target.likeness;
  auto known = paths.find(pair);
  if (known == paths.end()) {
    if (paths.size() == most_kept) paths.clear();
    known = paths.emplace(pair, search(from, to, tiers)).first;
  }
  hops = known->second;
  for (Hop& hop : hops) {
    if (hop.depth == 0) hop.link = source.onward[hop.link];
    if (hop.depth == hops.back().depth) hop.link = opposite(target.onward[hop.link]);
  }
  return !hops.empty();
}

const KnownPaths::End& KnownPaths::end_at(VertexId vertex, TierSet tiers) {
  InTiers& known = in_tiers_[tiers.index()];
  if (known.ends.empty()) known.ends.resize(graph_.vertices().size());
  std::optional<End>& slot = known.ends[vertex];
  if (slot) return *slot;

  End end;
  std::vector<VertexId> neighbours;
  for (const LinkId link : search_.links_from(vertex, tiers)) {
    const VertexId next = graph_.links()[link].to;
    if (graph_.vertices()[next].forwards) {
      end.onward.push_back(link);
      neighbours.push_back(next);
    } else {
      end.terminal.push_back(link);
    }
  }
  const auto unused = static_cast<std::uint32_t>(known.likenesses.size());
  end.likeness = known.likenesses.try_emplace(std::move(neighbours), unused).first->second;
  return slot.emplace(std::move(end));
}

std::vector<Hop> KnownPaths::search(VertexId from, VertexId to, TierSet tiers) {
  std::vector<Hop> hops;
  if (!search_.shortest_paths(from, to, tiers, hops)) return {};
  const auto place = [&](VertexId vertex, LinkId link) {
    const std::vector<LinkId>& onward = end_at(vertex, tiers).onward;
    return static_cast<LinkId>(std::ranges::find(onward, link) - onward.begin());
  };
  for (Hop& hop : hops) {
    if (hop.depth == 0) hop.link = place(from, hop.link);
    if (hop.depth == hops.back().depth) hop.link = place(to, opposite(hop.link));
  }
  return hops;
}

}  // namespace racksim
