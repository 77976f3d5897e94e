// Standing demands: bursts too many and too short to send as flows, each series treated by its averages.
//  - Transfers see a demand as a variable that weighs as its legs would, capped at its average rate.
//  - A burst is slowed by its worst link, beside the transfers and rival demands there (see contention.hpp,
//    and other_classes.hpp for those of other classes).
//  - However many legs it has there, it waits for the bytes that those transfers offer meanwhile, as in any
//    first-come, first-served queue.
//  - A rival counts with its presence: the share of its time in bursts if the demand that meets it were away,
//    which is how an arriving burst finds it (the arrival theorem of mean-value analysis).
// These depend on each other, so they are iterated to a fixed point. A demand with nothing else on its links
// takes no part in any of it. Left out: bursts that lock into step with each other.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/sharing/contention.hpp"
#include "models/fabric/sharing/other_classes.hpp"
#include "models/fabric/sharing/queueing.hpp"
#include "models/fabric/sharing/shared_links.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

class Demands {
 public:
  Demands(SharedLinks& links, const Queueing& queueing);

  DemandId add(std::span<const Leg> legs, DemandListener& listener, ClassId traffic_class);

  /// Returns `may_slow`.
  bool set_load(DemandId id, double burst_s, double other_s) {
    Demand& demand = demands_[static_cast<Index>(id)];
    const bool was_active = demand.active();
    demand.burst_s = burst_s;
    demand.other_s = other_s;
    if (was_active && demand.active()) {
      if (demand.company == 0) return demand.slowed;
      change_load(static_cast<Index>(id));
    } else if (demand.active() != was_active) {
      start_or_stop(static_cast<Index>(id));
    }
    return may_slow(id);
  }

  [[nodiscard]] Slowdown slowdown(DemandId id) const {
    const Demand& demand = demands_[static_cast<Index>(id)];
    return demand.active() ? demand.announced : slowdown_if_started(static_cast<Index>(id));
  }

  [[nodiscard]] bool may_slow(DemandId id) const {
    const Demand& demand = demands_[static_cast<Index>(id)];
    return demand.slowed || !demand.active();
  }
  void record_bursts(DemandId id, double burst_s) { demands_[static_cast<Index>(id)].unbooked_s += burst_s; }
  void prefetch(DemandId id) const {
    const Demand& demand = demands_[static_cast<Index>(id)];
    prefetch_bytes(&demand, cache_line);
    prefetch_bytes(&demand.company);
  }

  /// Takes up the last solve and makes one pass toward the fixed point; false if nothing was left to do.
  bool revise();
  /// Ends the iteration, and tells the listeners of the slowdowns that it changed.
  void announce();

  [[nodiscard]] bool any_on(LinkId link) const { return !on_link_[link].users.empty(); }
  /// Of the class's demands on the link that the solver does not hold, at their average rates.
  [[nodiscard]] double lone_load(LinkId link, ClassId traffic_class) const;
  void add_lone_users(LinkId link, ClassId traffic_class, Contention& contention) const;

  /// Called before the link's capacity changes, and after its routes have been striped anew.
  void book(LinkId link);
  void restripe(LinkId link);
  /// Called before links go down or come up, and after; `changed` holds those whose capacity did.
  void book_all();
  void reroute(std::span<const LinkId> changed);
  /// What the demands have sent over the link and not yet had acknowledged, on average.
  [[nodiscard]] Bytes in_flight(LinkId link) const;
  void add_holdups(Holdups& holdups) const;

  void add_unbooked(LinkMeter& meter) const;
  /// The bursts that have run, but that their owners have yet to record.
  void add_unrecorded(LinkMeter& meter) const;

 private:
  using Index = std::uint32_t;

  /// What the solver and the rivals last heard.
  struct Published {
    VariableId variable = 0;
    double duty = 0;
    double cap = 0;
    double presence = 0;
  };

  struct Demand {
    double burst_s = 0;
    double other_s = 0;
    double unbooked_s = 0;  ///< Negative while bursts that were booked early are yet to be recorded.
    bool slowed = false;    ///< Whether `announced` is anything.
    Slowdown announced;
    std::uint32_t company = 0;  ///< Its active rivals, plus its links that carry transfers.
    bool stale = false;
    bool revised = false;
    std::vector<Index> rivals;  ///< Demands with a link in common.

    double fault = 0;
    Duration healthy_latency;
    double detour_s = 0;
    bool detoured = false;
    std::optional<Leg> cut;  ///< A leg with no path. The demand is then on no link.
    Delay delay;             ///< On its worst link, over its time alone on the links as they are.
    std::optional<Published> published;
    Bandwidth healthy_rate;
    Bandwidth alone_rate;
    std::vector<Leg> legs;  ///< As shares of the largest, which sets the pace. Rates here are that leg's.
    std::uint64_t summed_at = 0;  ///< `Graph::changes` when `terms` were found.
    std::vector<Term> terms;
    std::vector<std::uint32_t> contested;  ///< Those of its terms, in order, whose links have anything else.
    mutable std::vector<RouteId> routes;   ///< Of its legs, found when it first meets a queue.
    DemandListener* listener = nullptr;
    ClassId traffic_class = 0;

    void announce(const Slowdown& now) {
      announced = now;
      slowed = now != Slowdown{};
    }
    [[nodiscard]] bool active() const { return burst_s > 0; }
    [[nodiscard]] bool lone_in(ClassId id) const { return traffic_class == id && active() && !published; }
    [[nodiscard]] double unloaded_duty() const { return burst_s / (burst_s + other_s); }
    [[nodiscard]] double duty(double extra) const {
      const double stretched_s = burst_s * (1 + fault) * (1 + extra);
      return stretched_s / (stretched_s + other_s);
    }
    [[nodiscard]] double presence(double mean_weight_away) const {
      return duty(delay.without(mean_weight_away));
    }
    [[nodiscard]] double typical_presence() const { return presence(delay.typical_rival); }
    [[nodiscard]] double average_rate(double extra) const {
      return duty(extra) * alone_rate.value / (1 + extra);
    }
    [[nodiscard]] double average_rate() const { return average_rate(delay.met); }
    [[nodiscard]] Slowdown slowdown(double extra) const {
      return {.fault = fault,
              .congestion = (1 + fault) * extra,
              .blocked = cut.has_value(),
              .detour_s = detour_s};
    }
  };

  struct User {
    Index demand = 0;
    std::uint32_t term = 0;  ///< Which of the demand's.
    double weight = 0;
  };
  struct LinkUsers {
    std::vector<User> users;  ///< Idle ones too.
    bool has_transfers = false;
    double crowd_heard = 0;  ///< The sum of weight x presence when its users were last told.
  };

  void sum_legs(Demand& demand);
  void join_links(Index index);
  void set_contested(const User& user, bool is_contested);
  void start_or_stop(Index index);
  void change_load(Index index);
  void mark_stale(Index index);
  void mark_rivals_stale(const Demand& demand);
  bool crowd_has_moved(LinkUsers& on_link, double own_weight);
  void notice(LinkId link);
  [[nodiscard]] bool carries_transfers(LinkId link) const {
    return links_.solver.any_on(link, [](std::uint32_t owner) { return owner != standing_owner; });
  }
  void revise(Index index);
  void publish(Index index);
  [[nodiscard]] Delay find_delay(Index index) const;
  /// `contention_` holds the users of the demand's own class.
  [[nodiscard]] Delay delay_among_classes(const Demand& demand, const Term& term) const;
  [[nodiscard]] Slowdown slowdown_if_started(Index index) const;
  /// With `extra` as its delay.
  [[nodiscard]] Slowdown with_queues(Index index, double extra) const;
  [[nodiscard]] Crowd crowd_on(LinkId link, Index index) const;
  /// `turns_s_` holds the wait for a turn on each of its links, and is otherwise zero.
  [[nodiscard]] double slowest_wait_s(const Demand& demand) const;
  /// With `more_s` that is not yet recorded.
  [[nodiscard]] static Bytes unbooked(const Demand& demand, double more_s = 0);

  SharedLinks& links_;
  const Queueing& queueing_;
  std::vector<Demand> demands_;
  std::vector<LinkUsers> on_link_;
  std::vector<Index> stale_;
  std::vector<Index> in_hand_;
  std::vector<Index> revised_;     ///< Since the last announcement.
  mutable Contention contention_;  ///< These three are kept only for their storage.
  mutable OtherClasses other_classes_;
  mutable std::vector<double> turns_s_;
};

}  // namespace racksim
