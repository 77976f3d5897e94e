#include "models/fabric/collectives/rings.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

using Cycle = std::vector<std::size_t>;

/// Finds cycles through every rank, each in one of its two directions. The problem is NP-hard, so the search
/// is bounded.
class CycleSearch {
 public:
  explicit CycleSearch(const Mesh& mesh) : mesh_{mesh}, visited_(mesh.size()) { extend(0); }

  [[nodiscard]] const std::vector<Cycle>& cycles() const { return cycles_; }

 private:
  static constexpr std::size_t most_cycles = 64;
  static constexpr int most_tries = 100'000;

  void extend(std::size_t rank) {
    if (visited_[rank] || cycles_.size() == most_cycles || ++tries_ > most_tries) return;
    visited_[rank] = true;
    path_.push_back(rank);
    if (path_.size() < mesh_.size()) {
      for (const auto& link : mesh_[rank]) extend(link.first);
    } else if (mesh_[rank].contains(0) && path_[1] < rank) {
      cycles_.push_back(path_);
    }
    path_.pop_back();
    visited_[rank] = false;
  }

  const Mesh& mesh_;
  std::vector<bool> visited_;
  Cycle path_;
  std::vector<Cycle> cycles_;
  int tries_ = 0;
};

/// Runs the cycle both ways at all that its narrowest link has left, and returns the rate of the two.
double fill(const Cycle& cycle, Mesh& spare) {
  const auto next = [&](std::size_t hop) { return cycle[(hop + 1) % cycle.size()]; };
  double width = spare[cycle[0]][next(0)];
  for (std::size_t hop = 1; hop < cycle.size(); ++hop) width = std::min(width, spare[cycle[hop]][next(hop)]);
  for (std::size_t hop = 0; hop < cycle.size(); ++hop) {
    spare[cycle[hop]][next(hop)] -= width;
    spare[next(hop)][cycle[hop]] -= width;
  }
  return 2 * width;
}

/// A poor first ring can block the others, so each is tried as the first.
std::vector<Leg> pack(std::span<const NodeId> ranks, const Mesh& mesh, const std::vector<Cycle>& cycles) {
  double best_rate = 0;
  Mesh best_spare;
  for (const Cycle& first : cycles) {
    Mesh spare = mesh;
    double rate = fill(first, spare);
    for (const Cycle& cycle : cycles) rate += fill(cycle, spare);
    if (rate <= best_rate) continue;
    best_rate = rate;
    best_spare = std::move(spare);
  }
  std::vector<Leg> legs;
  for (std::size_t from = 0; from < mesh.size(); ++from) {
    for (const auto& [to, bandwidth] : mesh[from]) {
      const double used = bandwidth - best_spare[from][to];
      if (used > 0) legs.push_back({ranks[from], ranks[to], used / best_rate});
    }
  }
  return legs;
}

bool is_even_and_full(const Mesh& mesh) {
  return std::ranges::all_of(mesh, [&](const auto& links) {
    return links.size() + 1 == mesh.size() && std::ranges::all_of(links, [&](const auto& link) {
             return link.second == mesh.front().begin()->second;
           });
  });
}

/// By symmetry, all the rings of a full mesh together load its links evenly.
std::vector<Leg> every_link(std::span<const NodeId> ranks) {
  std::vector<Leg> legs;
  for (const NodeId from : ranks) {
    for (const NodeId to : ranks) {
      if (from != to) legs.push_back({from, to, 1 / real(ranks.size() - 1)});
    }
  }
  return legs;
}

/// Visits the ranks depth first.
std::vector<Leg> one_ring(std::span<const NodeId> ranks, const Mesh& mesh) {
  std::vector<bool> visited(ranks.size());
  std::vector<std::size_t> waiting;
  waiting.reserve(ranks.size());
  for (std::size_t rank = ranks.size(); rank > 0; --rank) waiting.push_back(rank - 1);
  std::vector<Leg> legs;
  while (!waiting.empty()) {
    const std::size_t rank = waiting.back();
    waiting.pop_back();
    if (visited[rank]) continue;
    visited[rank] = true;
    if (!legs.empty()) legs.back().to = ranks[rank];
    legs.push_back({ranks[rank], ranks.front(), 1});
    for (const auto& link : mesh[rank]) waiting.push_back(link.first);
  }
  return legs;
}

}  // namespace

std::vector<Leg> lay_rings(std::span<const NodeId> ranks, const Mesh& mesh) {
  if (ranks.size() < 2) return {};
  if (is_even_and_full(mesh)) return every_link(ranks);
  const CycleSearch search{mesh};
  return search.cycles().empty() ? one_ring(ranks, mesh) : pack(ranks, mesh, search.cycles());
}

}  // namespace racksim
