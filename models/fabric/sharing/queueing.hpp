// The queues that fluid sharing leaves out, on links that are not ideal. A newcomer waits in two ways.
//  - For its turn at each link: the M/D/1 wait, T/2 x load / (1 - load) for packets of time T, but for no
//    more than one packet of each other user, nor than the buffer holds. Lower classes add only the rest of
//    the packet on the wire. At its busiest link, sharing has already charged that to all but the smallest.
//  - Behind a backlog. A transfer that is held back further on fills the buffers before that point, at the
//    rate that it could send less the rate that it gets. Whatever shares its lane (see packet/network.hpp)
//    waits for those bytes to drain.
// The same state, summed over time, gives the expected counts of waits, stalls, marks and drops.
// Left out: backlogs of standing demands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/sharing/shared_links.hpp"

namespace racksim {

/// The other traffic that a class meets on a link.
struct Crowd {
  double ahead = 0;   ///< The rate of its own and higher priorities.
  double behind = 0;  ///< And of lower ones.
  double users = 0;   ///< Those that make up `ahead`.

  void add(bool is_lower, double rate, double count) {
    (is_lower ? behind : ahead) += rate;
    if (!is_lower) users += count;
  }
};

class Queueing {
 public:
  /// What transfers have met on a link since the start.
  struct Totals {
    double queued_s = 0;
    double stalled_s = 0;
    double marks = 0;
    double drops = 0;
    double blocking_s = 0;  ///< While the head of a shared input could hold up traffic for other outputs.
    double shared_turns_s =
        0;  ///< Spent on long backlogs that have more flows than the others that it serves.
    double small_transfers = 0;
    double short_transfers = 0;
    double tiny_transfers = 0;
    ClassId first_class = 0;
    bool used = false;
    bool several_classes = false;
  };

  /// A transfer of up to this many packets is too short for its turns to average out.
  static constexpr double small_packets = 32;
  /// One of up to this many gets few of them.
  static constexpr double short_packets = 8;
  /// One of up to this many hardly takes turns at all: it is served first come, first served.
  static constexpr double tiny_packets = 4;

  explicit Queueing(const SharedLinks& links);

  /// Of a transfer and its variable in the solver, which others on that route may have too.
  void add(VariableId variable, RouteId route, ClassId traffic_class, Bytes bytes, Bandwidth max_rate);
  /// A transfer that was just added has moved at this rate since then, held back by its sender.
  void backdate(VariableId variable, Instant since, Bandwidth rate);
  void remove(VariableId variable, Bytes left = {});
  /// Takes up the last solve.
  void follow_rates();
  /// Called before the link's capacity changes.
  void book(LinkId link);

  /// What `bytes` that set out now would wait. `crowd_on` gives a link's `Crowd`.
  template <class CrowdOn>
  [[nodiscard]] double wait_s(const Route& route, ClassId traffic_class, Bytes bytes,
                              CrowdOn crowd_on) const {
    double turns_s = 0;
    double shared_s = 0;
    double backlogs_s = 0;
    for (const auto& [link, fraction] : route.stripes) {
      const Wire& wire = links_.wires[link];
      if (wire.ideal()) continue;
      backlogs_s += fraction * backlog_s(link, traffic_class, route.to, bytes);
      const Crowd crowd = crowd_on(link);
      if (crowd.ahead + crowd.behind == 0) continue;
      turns_s += fraction * turn_s(wire, crowd);
      // Sharing charges a first packet for whole packets of the others, where a turn takes half as long.
      const double first_packet = std::min(1.0, bytes / wire.packet);
      shared_s =
          std::max(shared_s, fraction * 2 * first_packet * turn_s(wire, {crowd.ahead, 0, crowd.users}));
    }
    return std::max(0.0, turns_s - shared_s) + backlogs_s;
  }

  /// The two parts of a wait, for bursts, which go on long enough to meet a backlog at its fullest.
  [[nodiscard]] static double turn_s(const Wire& wire, const Crowd& crowd);
  [[nodiscard]] double peak_backlog_s(LinkId link, ClassId traffic_class, NodeId destination) const;

  /// The sum of the packets' waits for their turns in each second, where so many flows have this rate in all.
  [[nodiscard]] static double waits_a_second(const Wire& wire, double rate, int flows);

  /// How much faster all the link's users could go at once, as of the last solve.
  [[nodiscard]] double spare_rate(LinkId link, ClassId traffic_class);
  /// Whether the buffer beyond the link can take all that the lane's backlog has left.
  [[nodiscard]] bool lane_fits(LinkId link, ClassId traffic_class, NodeId destination) const;

  [[nodiscard]] std::vector<Totals> totals() const;

 private:
  /// How a transfer moves.
  struct Motion {
    double rate = 0;
    double surplus = 0;     ///< How much faster it could fill the buffers before `held`.
    std::size_t held = 0;   ///< The first of its stripes that holds it back; 0 if its sender does.
    bool draining = false;  ///< Its sender does now, but `held` did before. The surplus is then negative.
  };

  /// The transfers of one variable.
  struct Flow {
    int count = 0;
    bool placed = false;  ///< Its motion is part of its links' state.
    RouteId route = 0;
    ClassId traffic_class = 0;
    double max_rate = 0;
    std::uint32_t from_source = 0;   ///< How many of its stripes leave the sender.
    std::uint32_t last_hold = 0;     ///< No later stripe can hold it back.
    std::uint32_t backlog_hint = 0;  ///< Where it last found its backlog among a link's.
    double left = 0;                 ///< The bytes of them all, at `since`.
    Instant since;
    Motion motion;
  };

  /// What a flow adds to its links, or a change in that.
  struct Load {
    int flows = 0;
    double rate = 0;
    double surplus = 0;
    double finite_left = 0;
    int streams = 0;
    double stream_rate = 0;

    Load operator-(const Load& other) const {
      return {flows - other.flows,     rate - other.rate,
              surplus - other.surplus, finite_left - other.finite_left,
              streams - other.streams, stream_rate - other.stream_rate};
    }
  };

  /// The transfers in one lane at a link's far end that are held back further on.
  struct Backlog {
    ClassId traffic_class = 0;
    NodeId destination = 0;
    LinkId next = 0;         ///< The link that it waits for.
    bool held_next = false;  ///< That link is the one that holds it back.
    int flows = 0;
    int held = 0;  ///< Those that are not draining.
    int streams = 0;
    double shares = 0;  ///< The sum of their stripes' fractions.
    double rate = 0;
    double surplus = 0;
    double finite_left = 0;  ///< Without the streams, so that it is still right when they stop.
    double stream_rate = 0;  ///< Their part of `rate`.
    double bytes = 0;

    [[nodiscard]] double left() const {
      constexpr double endless_bytes = 1e15;
      return streams > 0 ? endless_bytes : finite_left;
    }
    [[nodiscard]] bool is_of(ClassId its_class, NodeId lane) const {
      return traffic_class == its_class && destination == lane;
    }
  };

  struct LinkState {
    Instant since;
    int flows = 0;
    int forwarded = 0;  ///< Those that came by another link.
    double rate = 0;
    /// The sums of the flows' destinations and of their squares, which tell whether all are the same.
    std::int64_t destinations = 0;
    std::int64_t squares = 0;
    bool crowded = false;  ///< A shared input, loaded beyond what one queue can pass.
    std::vector<Backlog> backlogs;
  };

  /// The backlogs of a class that a link holds back. It serves them in turn, however many flows each has.
  struct RoundRobin {
    int lanes = 0;
    int flows = 0;
    double rate = 0;
  };

  /// What a link could give one of a class's flows, as of a solve.
  struct Room {
    std::uint64_t found_in = 0;
    double spare = 0;
    double top_rate = 0;
    double weight = 0;  ///< Of its users of every class.

    /// To a flow with this rate and stripe: what is spare, or else an even share with the fastest.
    [[nodiscard]] double could_give(double rate, double fraction) const {
      return std::max(rate + spare / fraction, (rate + top_rate) / 2);
    }
  };

  [[nodiscard]] std::size_t slot_of(LinkId link, ClassId traffic_class) const {
    return traffic_class * link_count_ + link;
  }
  [[nodiscard]] const Backlog* find_backlog(LinkId link, ClassId traffic_class, NodeId destination) const;
  [[nodiscard]] double backlog_s(LinkId link, ClassId traffic_class, NodeId destination, Bytes bytes) const;
  [[nodiscard]] NodeId lane_of(LinkId link, NodeId destination) const;
  [[nodiscard]] double drain_rate(const Backlog& backlog) const;
  [[nodiscard]] double limit(LinkId link, const Backlog& backlog) const;
  [[nodiscard]] Backlog after(LinkId link, Backlog backlog, double elapsed_s) const;

  std::span<const VariableId> list_for_revising();
  void revise(VariableId variable);
  Motion find_motion(const Flow& flow, double rate);
  Motion drain(const Flow& flow, double rate);
  const Room& room(LinkId link, ClassId traffic_class);
  [[nodiscard]] Room find_room(LinkId link, ClassId traffic_class) const;
  void catch_up(Flow& flow) const;
  void recount(Flow& flow, int sign, Bytes bytes);
  void lift(Flow& flow);
  [[nodiscard]] static Load load_of(const Flow& flow);
  /// Along the way that its motion gives.
  void place(Flow& flow, const Load& change);
  void place_backlog(Flow& flow, const Route& route, std::size_t stripe, const Load& change);
  Backlog& find_or_add_backlog(Flow& flow, const Route& route, std::size_t stripe);
  void advance(LinkId link);
  void count(LinkId link, std::vector<Totals>& totals) const;
  /// Returns the time for which it was full.
  double count_backlog(LinkId link, const Backlog& backlog, double elapsed_s,
                       std::vector<Totals>& totals) const;

  const SharedLinks& links_;
  std::size_t link_count_;
  std::vector<Flow> flows_;  ///< By variable.
  std::size_t tracked_ = 0;
  std::vector<VariableId> to_revise_;
  /// By variable: the last solve that listed it, or `untracked`. Apart from the flows, to stay in the cache.
  std::vector<std::uint64_t> listed_in_;
  std::vector<LinkState> states_;
  std::vector<Totals> totals_;
  std::vector<Room> rooms_;               ///< By class, then link.
  std::vector<RoundRobin> round_robins_;  ///< Likewise.
  std::vector<int> crowded_inputs_;       ///< By vertex.
  std::uint64_t solves_ = 0;
};

}  // namespace racksim
