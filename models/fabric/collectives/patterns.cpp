#include "models/fabric/collectives/patterns.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace racksim {
namespace {

/// A direct exchange with more pairs than this is stood for by a sample that loads every port alike.
constexpr std::size_t most_pairs = 16'384;

double ratio(std::size_t a, std::size_t b) { return real(a) / real(b); }

/// The part of a buffer that is not a member's own.
double others(std::size_t members) { return ratio(members - 1, members); }

/// An all-reduce is a reduce-scatter and then an all-gather.
std::size_t passes(const CollectiveTask& task) { return task.op == CollectiveOp::all_reduce ? 2 : 1; }
double volume(const CollectiveTask& task) { return real(passes(task)); }

std::size_t largest_domain(const CollectiveTask& task) {
  std::size_t largest = 0;
  for (const Domain& domain : task.domains) largest = std::max(largest, domain.ranks.size());
  return largest;
}

void add_rings(const Domain& domain, double share, std::vector<Leg>& legs) {
  for (const Leg& leg : domain.rings) legs.push_back({leg.from, leg.to, leg.share * share});
}

/// Each rank of a domain holds an equal slice of `share`, and sends it to the ranks of the other whose
/// slices overlap its own. So every rank's network port is used, and equal domains pair up rank by rank.
void add_rails(const Domain& from, const Domain& to, double share, std::vector<Leg>& legs) {
  const std::size_t senders = from.ranks.size();
  const std::size_t receivers = to.ranks.size();
  const std::size_t whole = senders * receivers;
  for (std::size_t start = 0; start < whole;) {
    const std::size_t sender = start / receivers;
    const std::size_t receiver = start / senders;
    const std::size_t end = std::min((sender + 1) * receivers, (receiver + 1) * senders);
    legs.push_back({from.ranks[sender], to.ranks[receiver], share * ratio(end - start, whole)});
    start = end;
  }
}

void add_pairs(const Domain& from, const Domain& to, double share_each, std::vector<Leg>& legs) {
  for (const NodeId sender : from.ranks) {
    for (const NodeId receiver : to.ranks) {
      if (sender != receiver) legs.push_back({sender, receiver, share_each});
    }
  }
}

/// Calls `send(from, to, weight)` for each pair of members; or, if there are too many, for those that lie
/// evenly spaced distances apart, with the weight of the pairs that they stand for.
template <class Send>
void for_sampled_pairs(std::size_t members, std::size_t all_ranks, const Send& send) {
  constexpr std::size_t fewest_distances = 8;
  const std::size_t distances = std::min(members - 1, std::max(fewest_distances, most_pairs / all_ranks));
  for (std::size_t index = 0; index < distances; ++index) {
    const std::size_t distance = 1 + (2 * index + 1) * (members - 1) / (2 * distances);
    for (std::size_t from = 0; from < members; ++from)
      send(from, (from + distance) % members, ratio(members - 1, distances));
  }
}

void add_direct(const Domain& domain, std::size_t all_ranks, double share_each, std::vector<Leg>& legs) {
  if (domain.meshed) {
    add_pairs(domain, domain, share_each, legs);
    return;
  }
  for_sampled_pairs(domain.ranks.size(), all_ranks, [&](std::size_t from, std::size_t to, double weight) {
    legs.push_back({domain.ranks[from], domain.ranks[to], share_each * weight});
  });
}

/// A broadcast starts with all its data at one rank, where other domains get a slice at each.
bool holds_root(const CollectiveTask& task, const Domain& domain) {
  return task.op == CollectiveOp::broadcast && &domain == task.domains.data();
}

/// Rings that are cut open, each at another rank.
Exchange chains_within(const CollectiveTask& task, double share) {
  Exchange chains{.steps = passes(task) * (largest_domain(task) - 1)};
  for (const Domain& domain : task.domains)
    add_rings(domain, holds_root(task, domain) ? 1 : share * others(domain.ranks.size()), chains.legs);
  return chains;
}

/// `share_into` gives what each domain receives from the one before it.
template <class ShareInto>
Exchange ring_between(const CollectiveTask& task, const ShareInto& share_into) {
  const std::vector<Domain>& domains = task.domains;
  Exchange ring{.steps = passes(task) * (domains.size() - 1)};
  if (domains.size() == 1) return ring;
  for (std::size_t from = 0; from < domains.size(); ++from) {
    const Domain& to = domains[(from + 1) % domains.size()];
    if (!holds_root(task, to)) add_rails(domains[from], to, share_into(domains[from], to), ring.legs);
  }
  return ring;
}

/// A ring whose members are whole domains.
Exchange ring_of_domains(const CollectiveTask& task) {
  return ring_between(task, [&](const Domain& from, const Domain& to) {
    if (task.op == CollectiveOp::broadcast) return 1.0;
    if (task.op == CollectiveOp::all_reduce) return 2 * others(task.domains.size());
    const Domain& keeper = task.op == CollectiveOp::all_gather ? to : from;
    return 1 - ratio(keeper.ranks.size(), task.ranks.size());
  });
}

/// An all-reduce sends half the buffer up and down each of two binary trees, whose leaves are each other's
/// inner nodes. A broadcast goes down one.
Exchange trees_between(const CollectiveTask& task) {
  const std::vector<Domain>& domains = task.domains;
  const std::size_t last = domains.size() - 1;
  const auto depth = static_cast<std::size_t>(std::bit_width(domains.size())) - 1;
  Exchange trees{.steps = passes(task) * depth};
  const auto both_ways = [&](std::size_t a, std::size_t b) {
    add_rails(domains[a], domains[b], 0.5, trees.legs);
    add_rails(domains[b], domains[a], 0.5, trees.legs);
  };
  for (std::size_t child = 1; child <= last; ++child) {
    const std::size_t parent = (child - 1) / 2;
    if (task.op == CollectiveOp::broadcast) {
      add_rails(domains[parent], domains[child], 1, trees.legs);
    } else {
      both_ways(parent, child);
      both_ways(last - parent, last - child);
    }
  }
  return trees;
}

/// Rings through every rank, each of which leaves a domain by another rank's port.
Pattern ring(const CollectiveTask& task) {
  const std::size_t ranks = task.ranks.size();
  const std::size_t steps = passes(task) * (ranks - 1);
  const double share = task.op == CollectiveOp::broadcast ? 1 : ratio(steps, ranks);
  Pattern pattern;
  if (task.domains.size() == 1) {
    add_rings(task.domains.front(), share, pattern.within.legs);
  } else {
    pattern.within = chains_within(task, share);
    pattern.between = ring_between(task, [&](const Domain&, const Domain&) { return share; });
    if (task.op != CollectiveOp::broadcast)
      pattern.between.steps = (steps * task.domains.size() + ranks - 1) / ranks;
  }
  pattern.within.steps = steps - pattern.between.steps;
  return pattern;
}

/// As in NCCL, the tree's branches within a domain are chains.
Pattern tree(const CollectiveTask& task) {
  Pattern pattern{chains_within(task, 1), trees_between(task)};
  if (task.op == CollectiveOp::broadcast) return pattern;
  const std::vector<Leg> up = pattern.within.legs;
  for (const Leg& leg : up) pattern.within.legs.push_back({leg.to, leg.from, leg.share});
  return pattern;
}

Pattern direct_broadcast(const CollectiveTask& task) {
  Pattern pattern;
  for (const Domain& domain : task.domains) {
    Exchange& exchange = holds_root(task, domain) ? pattern.within : pattern.between;
    for (const NodeId rank : domain.ranks) exchange.legs.push_back({task.ranks.front(), rank, 1});
  }
  return pattern;
}

/// The first rank receives `skew` times the mean, and the others share the rest evenly.
void apply_skew(const CollectiveTask& task, std::vector<Leg>& legs) {
  const auto ranks = real(task.ranks.size());
  const double busiest = std::min(task.skew, ranks);
  for (Leg& leg : legs) leg.share *= leg.to == task.ranks.front() ? busiest : (ranks - busiest) / (ranks - 1);
  std::erase_if(legs, [](const Leg& leg) { return leg.share == 0; });
}

Pattern direct_exchange(const CollectiveTask& task) {
  const std::size_t ranks = task.ranks.size();
  const double share_each = ratio(passes(task), ranks);
  Pattern pattern;
  for (const Domain& domain : task.domains) add_direct(domain, ranks, share_each, pattern.within.legs);
  for_sampled_pairs(task.domains.size(), ranks, [&](std::size_t first, std::size_t second, double weight) {
    const Domain& from = task.domains[first];
    const Domain& to = task.domains[second];
    if (ranks * ranks <= most_pairs) {
      add_pairs(from, to, share_each * weight, pattern.between.legs);
    } else {
      const auto pairs = real(from.ranks.size() * to.ranks.size());
      add_rails(from, to, share_each * weight * pairs, pattern.between.legs);
    }
  });
  if (ranks * ranks > most_pairs) {
    for (Exchange* exchange : {&pattern.within, &pattern.between}) {
      for (Leg& leg : exchange->legs) leg.crowd = true;
    }
  }
  if (task.op == CollectiveOp::all_to_all) {
    apply_skew(task, pattern.within.legs);
    apply_skew(task, pattern.between.legs);
  }
  return pattern;
}

/// Each rank sends its whole buffer to the next.
Pattern shift(const CollectiveTask& task) {
  std::unordered_map<NodeId, const Domain*> domain_of;
  for (const Domain& domain : task.domains) {
    for (const NodeId rank : domain.ranks) domain_of[rank] = &domain;
  }
  Pattern pattern{.peers = 1, .network_peers = task.domains.size() > 1 ? 1U : 0U, .share_to_a_peer = 1};
  for (std::size_t rank = 0; rank < task.ranks.size(); ++rank) {
    const Leg leg{task.ranks[rank], task.ranks[(rank + 1) % task.ranks.size()]};
    (domain_of[leg.from] == domain_of[leg.to] ? pattern.within : pattern.between).legs.push_back(leg);
  }
  (task.domains.size() == 1 ? pattern.within : pattern.between).steps = 1;
  return pattern;
}

/// Every rank sends each other rank its part at once.
Pattern direct(const CollectiveTask& task) {
  if (task.op == CollectiveOp::sendrecv) return shift(task);
  Pattern pattern = task.op == CollectiveOp::broadcast ? direct_broadcast(task) : direct_exchange(task);
  (task.domains.size() == 1 ? pattern.within : pattern.between).steps = passes(task);
  pattern.peers = task.ranks.size() - 1;
  pattern.network_peers = task.ranks.size() - largest_domain(task);
  pattern.share_to_a_peer = task.op == CollectiveOp::broadcast ? 1 : ratio(passes(task), task.ranks.size());
  return pattern;
}

/// Scatters within each domain, runs a ring of domains on the slices, and gathers within each domain.
Pattern hierarchical(const CollectiveTask& task) {
  Pattern pattern{.between = ring_of_domains(task)};
  const std::size_t largest = largest_domain(task);
  if (!task.direct_within || task.op == CollectiveOp::broadcast || largest == 1) {
    pattern.within = chains_within(task, volume(task));
    return pattern;
  }
  for (const Domain& domain : task.domains)
    add_direct(domain, task.ranks.size(), ratio(passes(task), domain.ranks.size()), pattern.within.legs);
  pattern.within.steps = passes(task);
  pattern.peers = largest - 1;
  return pattern;
}

/// To reduce, a port sends the buffer up and gets its slice back; to gather, the reverse. A ring's legs stand
/// for that, since they too load each port once in each direction.
Pattern in_switch(const CollectiveTask& task) {
  const bool reduces_all = task.op == CollectiveOp::all_reduce;
  const bool has_tree = reduces_all || task.op == CollectiveOp::broadcast;
  Pattern pattern{{.steps = passes(task)}, has_tree ? trees_between(task) : ring_of_domains(task)};
  for (const Domain& domain : task.domains)
    add_rings(domain, reduces_all ? 1 + ratio(1, domain.ranks.size()) : 1, pattern.within.legs);
  return pattern;
}

}  // namespace

std::optional<std::string_view> obstacle(CollectiveAlgorithm algorithm, const CollectiveTask& task) {
  if (task.op == CollectiveOp::all_to_all && algorithm != CollectiveAlgorithm::direct)
    return "an all_to_all has nothing to combine on the way, and is always direct";
  if (task.op == CollectiveOp::sendrecv && algorithm != CollectiveAlgorithm::direct)
    return "a sendrecv is always direct";
  if (algorithm == CollectiveAlgorithm::tree && task.op != CollectiveOp::all_reduce &&
      task.op != CollectiveOp::broadcast) {
    return "a tree does only all_reduce and broadcast";
  }
  const auto lacks_switch = [](const Domain& domain) { return domain.ranks.size() > 1 && !domain.reduces; };
  const bool no_switch_to_use = task.ranks.size() > 1 && largest_domain(task) == 1;
  if (algorithm == CollectiveAlgorithm::in_switch &&
      (no_switch_to_use || std::ranges::any_of(task.domains, lacks_switch))) {
    return "in_switch needs the ranks of each scale-up domain on the same switches, with 'reduces: true'";
  }
  return std::nullopt;
}

Pattern pattern_of(CollectiveAlgorithm algorithm, const CollectiveTask& task) {
  constexpr std::array builders{ring, tree, direct, hierarchical, in_switch};
  Pattern pattern = builders.at(static_cast<std::size_t>(algorithm))(task);
  if (task.op == CollectiveOp::broadcast)
    std::erase_if(pattern.within.legs, [&](const Leg& leg) { return leg.to == task.ranks.front(); });
  return pattern;
}

Pattern forwarded_exchange(const CollectiveTask& task,
                           const std::function<double(const Domain&)>& into_domain) {
  const std::size_t ranks = task.ranks.size();
  Pattern pattern{{.steps = 1}, {.steps = 1}};
  for (const Domain& domain : task.domains)
    add_direct(domain, ranks, ratio(1, domain.ranks.size()), pattern.within.legs);
  apply_skew(task, pattern.within.legs);
  for_sampled_pairs(task.domains.size(), ranks, [&](std::size_t first, std::size_t second, double weight) {
    const Domain& from = task.domains[first];
    const Domain& to = task.domains[second];
    add_rails(from, to, weight * into_domain(to) * real(from.ranks.size()), pattern.between.legs);
  });
  return pattern;
}

}  // namespace racksim
