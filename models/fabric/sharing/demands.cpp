#include "models/fabric/sharing/demands.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// A smaller change of duty is not worth an event. The cap and the presence change by no more than the duty.
constexpr double load_tolerance = 0.02;
/// The iteration passes on no smaller change, and listeners hear of none.
constexpr double settled_tolerance = 0.002;
/// Listeners hear of no smaller change in a queue, or in the room that others leave on a link.
constexpr double queue_tolerance = 0.04;
/// Nor of changes in waits that are as short as this, or in room as little as this.
constexpr double shortest_wait_s = 1e-8;
constexpr double least_room = 0.05;
/// On a link with more users, telling each of every other's change would cost their square, so they hear only
/// when the crowd as a whole has moved by `crowd_tolerance`.
constexpr std::size_t largest_small_crowd = 16;
constexpr double crowd_tolerance = 0.05;
/// A smaller slowdown is only rounding.
constexpr double negligible = 1e-9;

bool differs(double value, double known, double tolerance) {
  return std::abs(value - known) > tolerance * known;
}

bool queues_differ(const Slowdown& now, const Slowdown& known) {
  return (now.queueing_s == 0) != (known.queueing_s == 0) ||
         (now.others_load == 0) != (known.others_load == 0) ||
         differs(now.queueing_s + shortest_wait_s, known.queueing_s + shortest_wait_s, queue_tolerance) ||
         differs(1 - now.others_load + least_room, 1 - known.others_load + least_room, queue_tolerance);
}

bool worth_announcing(const Slowdown& now, const Slowdown& known) {
  return now.fault != known.fault || now.blocked != known.blocked || now.detour_s != known.detour_s ||
         (now.congestion == 0) != (known.congestion == 0) ||
         differs(1 + now.fault + now.congestion, 1 + known.fault + known.congestion, settled_tolerance) ||
         queues_differ(now, known);
}

}  // namespace

Demands::Demands(SharedLinks& links, const Queueing& queueing)
    : links_{links},
      queueing_{queueing},
      on_link_(links.graph.links().size()),
      other_classes_{links.solver.split()},
      turns_s_(on_link_.size()) {}

DemandId Demands::add(std::span<const Leg> legs, DemandListener& listener, ClassId traffic_class) {
  ensure(traffic_class < links_.solver.classes(), "a demand is of one of the system's classes");
  double largest = 0;
  for (const Leg& leg : legs) {
    ensure(leg.share >= 0, "no leg has a negative share");
    if (leg.from != leg.to) largest = std::max(largest, leg.share);
  }
  Demand demand;
  demand.listener = &listener;
  demand.traffic_class = traffic_class;
  for (const Leg& leg : legs) {
    if (leg.from == leg.to || leg.share == 0) continue;
    demand.legs.push_back({leg.from, leg.to, leg.share / largest, leg.crowd});
  }
  if (!demand.legs.empty()) {
    const PatternCost healthy = links_.router.healthy_cost(legs);
    demand.healthy_rate = healthy.rate * largest;
    demand.healthy_latency = healthy.latency;
    sum_legs(demand);
  }
  const auto index = static_cast<Index>(demands_.size());
  demands_.push_back(std::move(demand));
  join_links(index);
  return DemandId{index};
}

void Demands::sum_legs(Demand& demand) {
  const Spread spread = links_.router.spread(demand.legs);
  demand.terms.assign(spread.terms.begin(), spread.cut ? spread.terms.begin() : spread.terms.end());
  demand.cut = spread.cut;
  demand.detoured = spread.detoured;
  demand.detour_s = spread.cut ? 0 : std::max(0.0, (spread.latency - demand.healthy_latency).seconds());
  demand.routes.clear();
  demand.summed_at = links_.graph.changes();
  demand.alone_rate = std::min(links_.router.alone_rate(demand.terms), demand.healthy_rate);
  const double fault = demand.healthy_rate / demand.alone_rate - 1;
  demand.fault = fault > negligible ? fault : 0;
}

void Demands::join_links(Index index) {
  Demand& demand = demands_[index];
  demand.contested.clear();
  for (std::uint32_t term = 0; term < demand.terms.size(); ++term) {
    const auto [link, weight] = demand.terms[term];
    LinkUsers& on_link = on_link_[link];
    if (on_link.users.empty()) on_link.has_transfers = carries_transfers(link);
    if (on_link.has_transfers) ++demand.company;
    for (const User& user : on_link.users) {
      Demand& rival = demands_[user.demand];
      if (!rival.rivals.empty() && rival.rivals.back() == index) continue;
      rival.rivals.push_back(index);
      demand.rivals.push_back(user.demand);
      if (rival.active()) ++demand.company;
      if (demand.active()) ++rival.company;
    }
    if (on_link.users.size() == 1) set_contested(on_link.users.front(), true);
    if (on_link.has_transfers || !on_link.users.empty()) demand.contested.push_back(term);
    on_link.users.push_back({index, term, weight});
  }
}

void Demands::set_contested(const User& user, bool is_contested) {
  std::vector<std::uint32_t>& terms = demands_[user.demand].contested;
  const auto place = std::ranges::lower_bound(terms, user.term);
  const bool was_contested = place != terms.end() && *place == user.term;
  if (is_contested && !was_contested) terms.insert(place, user.term);
  if (!is_contested && was_contested) terms.erase(place);
}

void Demands::start_or_stop(Index index) {
  Demand& demand = demands_[index];
  if (demand.active()) demand.announce(slowdown_if_started(index));
  for (const Index rival : demand.rivals) {
    std::uint32_t& company = demands_[rival].company;
    company = demand.active() ? company + 1 : company - 1;
    const bool alone_before_or_now = company == (demand.active() ? 1U : 0U);
    if (alone_before_or_now && demands_[rival].active()) mark_stale(rival);
  }
  if (demand.company == 0) return;
  mark_stale(index);
  mark_rivals_stale(demand);
  links_.request_settle();
}

void Demands::change_load(Index index) {
  const Demand& demand = demands_[index];
  if (demand.published && !differs(demand.unloaded_duty(), demand.published->duty, load_tolerance)) return;
  mark_stale(index);
  links_.request_settle();
}

void Demands::mark_stale(Index index) {
  if (!std::exchange(demands_[index].stale, true)) stale_.push_back(index);
}

void Demands::mark_rivals_stale(const Demand& demand) {
  if (demand.rivals.empty()) return;
  for (const Term& term : demand.terms) {
    LinkUsers& on_link = on_link_[term.constraint];
    if (on_link.users.size() > largest_small_crowd && !crowd_has_moved(on_link, term.coefficient)) continue;
    for (const User& user : on_link.users) {
      if (&demands_[user.demand] != &demand && demands_[user.demand].active()) mark_stale(user.demand);
    }
  }
}

bool Demands::crowd_has_moved(LinkUsers& on_link, double own_weight) {
  double crowd = 0;
  for (const User& user : on_link.users) {
    const Demand& demand = demands_[user.demand];
    if (demand.active() && demand.published) crowd += user.weight * demand.published->presence;
  }
  if (!differs(own_weight + crowd, own_weight + on_link.crowd_heard, crowd_tolerance)) return false;
  on_link.crowd_heard = crowd;
  return true;
}

bool Demands::revise() {
  if (demands_.empty()) return false;
  for (const LinkId link : links_.solver.opened()) {
    if (any_on(link)) notice(link);
  }
  in_hand_.clear();
  in_hand_.swap(stale_);
  for (const Index index : in_hand_) revise(index);
  return !stale_.empty() || !links_.solver.solved();
}

void Demands::notice(LinkId link) {
  LinkUsers& on_link = on_link_[link];
  const bool had_transfers = std::exchange(on_link.has_transfers, carries_transfers(link));
  if (!had_transfers && !on_link.has_transfers) return;
  if (on_link.users.size() == 1) set_contested(on_link.users.front(), on_link.has_transfers);
  for (const User& user : on_link.users) {
    Demand& demand = demands_[user.demand];
    if (!had_transfers) ++demand.company;
    if (!on_link.has_transfers) --demand.company;
    if (demand.active()) mark_stale(user.demand);
  }
}

void Demands::revise(Index index) {
  Demand& demand = demands_[index];
  demand.stale = false;
  if (!std::exchange(demand.revised, true)) revised_.push_back(index);
  if (demand.active() && demand.company > 0) {
    demand.delay = find_delay(index);
    publish(index);
    return;
  }
  demand.delay = {};
  if (demand.published) links_.solver.remove(demand.published->variable);
  demand.published.reset();
}

void Demands::publish(Index index) {
  Demand& demand = demands_[index];
  const double cap = demand.average_rate();
  if (!demand.published) {
    demand.published = {.variable = links_.solver.add(demand.terms, demand.traffic_class, cap, standing_owner,
                                                      /*quiet=*/true),
                        .cap = cap};
  }
  Published& published = *demand.published;
  published.duty = demand.unloaded_duty();
  const double presence = demand.typical_presence();
  const bool cap_moved = differs(cap, published.cap, settled_tolerance);
  if (cap_moved) {
    published.cap = cap;
    links_.solver.set_cap(published.variable, cap);
  }
  if (cap_moved || differs(presence, published.presence, settled_tolerance)) {
    published.presence = presence;
    mark_stale(index);  // Its own presence decides how it finds its rivals.
    mark_rivals_stale(demand);
  }
}

Delay Demands::find_delay(Index index) const {
  const Demand& demand = demands_[index];
  const ClassShare& solver = links_.solver;
  // A demand that is only starting is not yet part of its rivals' delays.
  const double own_presence = demand.published ? demand.typical_presence() : 0;
  Delay worst;
  for (const std::uint32_t term : demand.contested) {
    const auto [link, weight] = demand.terms[term];
    const LinkUsers& on_link = on_link_[link];
    const double capacity = links_.graph.links()[link].capacity.value;
    contention_.reset(capacity, weight);
    double offered = 0;
    for (const FairShare::Member& member : solver.members(link, demand.traffic_class)) {
      if (solver.owner(member.variable) == standing_owner) continue;
      const double limit = solver.rate_beyond(member.variable, link);
      // A leg is a whole flow on its link, however small beside the burst's largest.
      const double scale = std::min(1.0, weight / solver.weight_of_one(member));
      contention_.add_steady(member.weight * scale, limit / scale);
      offered += member.weight * limit;
    }
    for (const User& user : on_link.users) {
      const Demand& rival = demands_[user.demand];
      if (user.demand == index || !rival.active() || rival.traffic_class != demand.traffic_class) continue;
      contention_.add_rival(user.weight, rival.alone_rate.value, rival.presence(weight * own_presence));
    }
    Delay delay = solver.classes() == 1 ? contention_.delay(demand.alone_rate.value)
                                        : delay_among_classes(demand, {link, weight});
    delay.met =
        std::max(delay.met, (weight * demand.alone_rate.value + std::min(offered, capacity)) / capacity - 1);
    if (delay.met > std::max(worst.met, negligible)) worst = delay;
  }
  return worst;
}

Delay Demands::delay_among_classes(const Demand& demand, const Term& term) const {
  const ClassShare& solver = links_.solver;
  const auto& [link, weight] = term;
  other_classes_.reset(links_.graph.links()[link].capacity.value, demand.traffic_class,
                       weight * demand.alone_rate.value);
  for (ClassId traffic_class = 0; traffic_class < solver.classes(); ++traffic_class) {
    for (const FairShare::Member& member : solver.members(link, traffic_class)) {
      if (solver.owner(member.variable) == standing_owner) continue;
      other_classes_.add_steady(traffic_class, member.weight * solver.rate_beyond(member.variable, link));
    }
  }
  for (const User& user : on_link_[link].users) {
    const Demand& rival = demands_[user.demand];
    if (!rival.active() || rival.traffic_class == demand.traffic_class) continue;
    const double extra = rival.delay.met - rival.delay.yielded;
    other_classes_.add_rival(rival.traffic_class, user.weight * rival.alone_rate.value, rival.duty(extra),
                             user.weight * rival.average_rate(extra));
  }
  return other_classes_.delay(contention_, demand.alone_rate.value);
}

Slowdown Demands::slowdown_if_started(Index index) const {
  const Demand& demand = demands_[index];
  return demand.company == 0 ? demand.slowdown(0) : with_queues(index, find_delay(index).met);
}

void Demands::announce() {
  for (const Index index : stale_) demands_[index].stale = false;
  stale_.clear();
  // Listeners may change loads, so every slowdown is in place before the first is called.
  in_hand_.clear();
  for (const Index index : revised_) {
    Demand& demand = demands_[index];
    demand.revised = false;
    if (!demand.active()) continue;
    const Slowdown now = with_queues(index, demand.delay.met);
    if (!worth_announcing(now, demand.announced)) continue;
    demand.announce(now);
    in_hand_.push_back(index);
  }
  revised_.clear();
  for (const Index index : in_hand_) demands_[index].listener->on_slowdown_changed();
}

double Demands::lone_load(LinkId link, ClassId traffic_class) const {
  double load = 0;
  for (const User& user : on_link_[link].users) {
    const Demand& demand = demands_[user.demand];
    if (demand.lone_in(traffic_class)) load += user.weight * demand.average_rate();
  }
  return load;
}

void Demands::add_lone_users(LinkId link, ClassId traffic_class, Contention& contention) const {
  for (const User& user : on_link_[link].users) {
    const Demand& demand = demands_[user.demand];
    if (demand.lone_in(traffic_class)) contention.add_steady(user.weight, demand.average_rate());
  }
}

Bytes Demands::unbooked(const Demand& demand, double more_s) {
  return Bytes{std::max(0.0, demand.unbooked_s + more_s) * demand.healthy_rate.value};
}

void Demands::book(LinkId link) {
  for (const User& user : on_link_[link].users) {
    Demand& demand = demands_[user.demand];
    links_.meter.book(demand.terms, unbooked(demand));
    demand.unbooked_s = std::min(0.0, demand.unbooked_s);
  }
}

// Bursts that have run belong to the links that they ran on, however late their owners record them.
void Demands::book_all() {
  for (Index index = 0; index < demands_.size(); ++index) {
    Demand& demand = demands_[index];
    const double unrecorded_s = demand.listener->unrecorded_burst_s(DemandId{index});
    links_.meter.book(demand.terms, unbooked(demand, unrecorded_s));
    demand.unbooked_s = std::min(demand.unbooked_s, -unrecorded_s);
  }
}

void Demands::reroute(std::span<const LinkId> changed) {
  std::vector<bool> affected(demands_.size());
  for (const LinkId link : changed) {
    for (const User& user : on_link_[link].users) affected[user.demand] = true;
  }
  // Who meets whom is worked out afresh, as it was at the start.
  for (Index index = 0; index < demands_.size(); ++index) {
    Demand& demand = demands_[index];
    for (const Term& term : demand.terms) on_link_[term.constraint] = {};
    if (demand.published) links_.solver.remove(demand.published->variable);
    demand.published.reset();
    demand.rivals.clear();
    demand.company = 0;
    if (affected[index] || demand.detoured) sum_legs(demand);
  }
  for (Index index = 0; index < demands_.size(); ++index) {
    join_links(index);
    mark_stale(index);
  }
}

Bytes Demands::in_flight(LinkId link) const {
  Bytes bytes;
  for (const User& user : on_link_[link].users) {
    const Demand& demand = demands_[user.demand];
    if (demand.active())
      bytes += Bytes{user.weight * demand.average_rate() * 2 * demand.healthy_latency.seconds()};
  }
  return bytes;
}

void Demands::add_holdups(Holdups& holdups) const {
  for (const Demand& demand : demands_) {
    if (!demand.active() || !demand.cut) continue;
    holdups.cut.emplace(demand.cut->from, demand.cut->to);
    holdups.paused.insert({demand.cut->from, demand.cut->to});
  }
}

void Demands::restripe(LinkId link) {
  for (const User& user : on_link_[link].users) {
    Demand& demand = demands_[user.demand];
    if (demand.summed_at == links_.graph.changes()) continue;
    sum_legs(demand);
    for (const auto& [other_link, weight] : demand.terms) {
      std::ranges::find(on_link_[other_link].users, user.demand, &User::demand)->weight = weight;
    }
    if (demand.published) links_.solver.set_terms(demand.published->variable, demand.terms);
    mark_stale(user.demand);
    for (const Index rival : demand.rivals) mark_stale(rival);
  }
}

void Demands::add_unbooked(LinkMeter& meter) const {
  for (const Demand& demand : demands_) meter.book(demand.terms, unbooked(demand));
}

void Demands::add_unrecorded(LinkMeter& meter) const {
  for (Index index = 0; index < demands_.size(); ++index) {
    const Demand& demand = demands_[index];
    meter.book(demand.terms,
               unbooked(demand, demand.listener->unrecorded_burst_s(DemandId{index})) - unbooked(demand));
  }
}

}  // namespace racksim
