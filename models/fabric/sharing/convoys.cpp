#include "models/fabric/sharing/convoys.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

constexpr unsigned index_bits = 32;

std::uint64_t joined(std::uint32_t high, std::size_t low) {
  return (std::uint64_t{high} << index_bits) | low;
}

}  // namespace

Convoys::Convoys(SharedLinks& links, Transport& transport, Transfers* fluid,
                 std::function<bool(LinkId)> has_others)
    : links_{links},
      transport_{transport},
      fluid_{fluid},
      has_others_{std::move(has_others)},
      flights_{[this](std::uint32_t slot) {
        split(slot);
        --as_one_;
        deliver(slot, flights_[slot].time);
      }},
      holders_(links.graph.links().size()),
      queued_s_(holders_.size()) {}

ConvoyId Convoys::send(const Convoy& convoy, TransferListener& listener, std::uint64_t tag) {
  const std::uint32_t slot = flights_.take();
  Flight& flight = flights_[slot];
  flight.listener = &listener;
  flight.tag = tag;
  flight.transfers.clear();
  flight.undelivered = convoy.size();
  if (fluid_ != nullptr && send_as_one(convoy, slot)) return ConvoyId{slot};
  for (std::size_t index = 0; index < convoy.size(); ++index) {
    const Transfer transfer = convoy.transfer(index);
    make_way(transfer);
    flight.transfers.emplace_back(transport_.send(transfer, *this, joined(slot, index)));
  }
  return ConvoyId{slot};
}

void Convoys::stop(ConvoyId id) {
  const auto slot = static_cast<std::uint32_t>(id);
  split(slot);
  if (flights_.timer(slot).pending()) {
    links_.events.cancel(flights_.timer(slot));
    --as_one_;
  }
  for (const std::optional<TransferId>& transfer : flights_[slot].transfers) {
    if (transfer) transport_.stop(*transfer);
  }
  flights_.give_back(slot);
}

Convoys::Ends* Convoys::ends_of(const Convoy& convoy) {
  const auto [entry, added] = ends_.try_emplace(joined(convoy.from.front(), convoy.to.front()));
  Ends& ends = entry->second;
  if (added) {
    ends.route = ConvoyRoute::of(links_, convoy, has_others_);
    if (!ends.route) return nullptr;
    ends.from.assign(convoy.from.begin(), convoy.from.end());
    ends.to.assign(convoy.to.begin(), convoy.to.end());
  }
  return std::ranges::equal(ends.from, convoy.from) && std::ranges::equal(ends.to, convoy.to) ? &ends
                                                                                              : nullptr;
}

bool Convoys::send_as_one(const Convoy& convoy, std::uint32_t slot) {
  constexpr double longest_s = 1000;  // Transfers watch for the horizon.
  Ends* ends = ends_of(convoy);
  if (ends == nullptr) return false;
  const ConvoyRoute& route = ends->route.value();
  const Instant now = links_.events.now();
  const double unfilled = route.framing.unfilled(convoy.bytes);
  const Bytes padded = route.framing.padded(convoy.bytes, unfilled);
  if (convoy.bytes <= route.least_bytes || padded / route.rate > longest_s ||
      now.seconds() > horizon_seconds / 2)
    return false;
  const auto is_in_use = [&](const Term& term) {
    return holders_[term.constraint].until > now || links_.solver.any_on(term.constraint);
  };
  if ((last_leaves_ > now || !fluid_->is_idle()) && std::ranges::any_of(route.terms, is_in_use)) return false;
  const Duration moving = time_to_move(padded, route.rate);
  const Duration alone = time_to_move(padded, route.healthy_rate);
  const Duration after = route.latency + convoy.software.added_to(alone);
  const Duration unloaded = std::min(alone, moving);
  Flight& flight = flights_[slot];
  flight.ends = ends;
  flight.bytes = convoy.bytes;
  flight.unfilled = unfilled;
  flight.software = convoy.software;
  flight.first_sequence = fluid_->reserve_sequences(convoy.size());
  flight.sent = now;
  flight.leaves = now + moving;
  flight.time = {.unloaded = unloaded + after, .congestion = moving - unloaded};
  const Holder holder{flight.leaves, slot};
  for (const Term& term : route.terms) holders_[term.constraint] = holder;
  last_leaves_ = std::max(last_leaves_, flight.leaves);
  links_.events.schedule(flights_.timer(slot), flight.leaves + after, Phase::completion);
  ++as_one_;
  return true;
}

void Convoys::make_way(const Transfer& transfer) {
  if (last_leaves_ <= links_.events.now() || links_.graph.any_down()) return;
  // No link is hashed, so any sequence number gives the same route.
  const RouteId route = links_.router.find(transfer, 0);
  for (const Term& stripe : links_.router[route].stripes) {
    const Holder holder = holders_[stripe.constraint];
    if (holder.until > links_.events.now()) split(holder.slot);
  }
}

void Convoys::split_all() {
  for (std::uint32_t slot = 0; as_one_ > 0 && slot < flights_.size(); ++slot) split(slot);
  book_all();
  if (!ends_.empty()) ends_ = {};
}

// One that has left its links stays as it is, since nothing can delay it now.
void Convoys::split(std::uint32_t slot) {
  Flight& flight = flights_[slot];
  if (flight.ends == nullptr) return;
  const Ends& ends = *flight.ends;
  const Moved moved = moved_by_now(flight);
  if (flight.leaves <= links_.events.now()) {
    tally(flight, moved);
    return;
  }
  tally(flight, {.seconds = moved.seconds});  // Its transfers will book all their bytes.
  const ConvoyRoute& route = ends.route.value();
  for (const Term& term : route.terms) holders_[term.constraint] = {};
  links_.events.cancel(flights_.timer(slot));
  --as_one_;
  const Convoy convoy{ends.from, ends.to, flight.bytes, 0, flight.software};
  for (std::size_t index = 0; index < convoy.size(); ++index) {
    flight.transfers.emplace_back(fluid_->take_over(convoy.transfer(index),
                                                    {flight.first_sequence + index, flight.sent, route.rate},
                                                    *this, joined(slot, index)));
  }
}

Convoys::Moved Convoys::moved_by_now(const Flight& flight) const {
  const double seconds = (std::min(links_.events.now(), flight.leaves) - flight.sent).seconds();
  const double share = seconds / (flight.leaves - flight.sent).seconds();
  return {flight.bytes * share, flight.unfilled * share, seconds};
}

void Convoys::tally(Flight& flight, const Moved& moved) {
  constexpr std::size_t most_unbooked = 64;  // Every reading of the links visits them.
  Ends& ends = *std::exchange(flight.ends, nullptr);
  if (moved.seconds == 0) return;
  Moved& sum = ends.unbooked;
  if (sum.seconds == 0) with_unbooked_.push_back(&ends);
  sum = {sum.bytes + moved.bytes, sum.unfilled + moved.unfilled, sum.seconds + moved.seconds};
  if (with_unbooked_.size() > most_unbooked) book_all();
}

void Convoys::book_all() {
  for (Ends* ends : with_unbooked_) {
    const Moved moved = std::exchange(ends->unbooked, {});
    const ConvoyRoute& route = ends->route.value();
    links_.meter.book(route.terms, moved.bytes, moved.unfilled);
    for (const auto& [link, waits] : route.waiting) queued_s_[link] += waits * moved.seconds;
  }
  with_unbooked_.clear();
}

void Convoys::for_each_unbooked(const std::function<void(const ConvoyRoute&, const Moved&)>& visit) const {
  for (const Ends* ends : with_unbooked_) visit(ends->route.value(), ends->unbooked);
  for (std::size_t slot = 0; slot < flights_.size(); ++slot) {
    const Flight& flight = flights_[slot];
    if (flight.ends != nullptr) visit(flight.ends->route.value(), moved_by_now(flight));
  }
}

void Convoys::on_delivered(std::uint64_t tag, const FabricTime& time) {
  const auto slot = static_cast<std::uint32_t>(tag >> index_bits);
  Flight& flight = flights_[slot];
  flight.transfers[static_cast<std::uint32_t>(tag)].reset();
  if (--flight.undelivered == 0) deliver(slot, time);
}

// The listener may send, and so use the slot again.
void Convoys::deliver(std::uint32_t slot, FabricTime time) {
  flights_.give_back(slot);
  flights_[slot].listener->on_delivered(flights_[slot].tag, time);
}

void Convoys::add_holdups(Holdups& holdups) const { holdups.moving = holdups.moving || as_one_ > 0; }

void Convoys::add_unbooked(LinkMeter& meter) const {
  for_each_unbooked([&](const ConvoyRoute& route, const Moved& moved) {
    meter.book(route.terms, moved.bytes, moved.unfilled);
  });
}

void Convoys::add_waits(std::vector<LinkCounters>& counters) const {
  for (LinkId link = 0; link < counters.size(); ++link) counters[link].queued_s += queued_s_[link];
  for_each_unbooked([&](const ConvoyRoute& route, const Moved& moved) {
    for (const auto& [link, waits] : route.waiting) counters[link].queued_s += waits * moved.seconds;
  });
}

}  // namespace racksim
