#include "models/fabric/packet/flow.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace racksim {
namespace {

/// A paced sender that was held up may catch up by this many packets, so that taking turns costs it no rate.
constexpr double burst_packets = 8;

Duration whole_ticks(double ticks) { return Duration::from_seconds(ticks / ticks_per_second); }

}  // namespace

Packet Sender::peek(Instant now) {
  Packet packet;
  if (!lost_.empty() && (unsent == 0 || lost_.front().ready <= now)) {
    packet = lost_.front();
  } else {
    const bool last = flow->unsent == 1;
    packet = {this, last ? flow->last_bytes : flow->packet_bytes, next_offer_, step, 0, last};
    if (last && gap_ticks_ > 0) {
      packet.ready += Duration{} - whole_ticks(gap_ticks_ * (1 - flow->last_bytes / flow->packet_bytes));
    }
  }
  packet.window = cuts_;
  if (window_ > 0 && !credits_.cover(packet.bytes, now)) packet.ready = credits_.next_return();
  return packet;
}

void Sender::take(const Packet& packet, Instant now, double backlog) {
  flow->sent += Bytes{packet.bytes};
  ++flow->in_network;
  if (window_ > 0) credits_.spend(packet.bytes);
  if (!lost_.empty() && lost_.front().ready <= now) {
    lost_.pop_front();
    return;
  }
  --unsent;
  --flow->unsent;
  if (gap_ticks_ == 0) return;
  const Duration gap = whole_ticks(std::max(0.0, gap_ticks_ + spare_ticks_));
  spare_ticks_ += gap_ticks_ - real(gap.ticks());
  next_offer_ =
      std::max(next_offer_, now + (Duration{} - whole_ticks(std::max(burst_packets, backlog) * gap_ticks_))) +
      gap;
}

void Sender::pace(Bandwidth rate, Bandwidth line_rate, Instant now) {
  const Bytes packet{flow->packet_bytes};
  offered_share_ = std::min(1.0, rate / line_rate);
  const bool first_time = gap_ticks_ == 0;
  gap_ticks_ = packet / rate * ticks_per_second;
  if (first_time)
    next_offer_ = now + Duration::from_seconds(std::max(0.0, packet / rate - packet / line_rate));
}

bool Sender::acknowledge(const Packet& packet, Instant at) {
  if (window_ == 0) return false;
  // Only a window that is in use grows.
  if (credits_.held() < window_ / 2) resize_window(window_ + packet.bytes * flow->packet_bytes / window_);
  return credits_.give_back(packet.bytes, at);
}

void Sender::lose(const Packet& packet, Instant at) {
  flow->sent = flow->sent - Bytes{packet.bytes};
  lost_.push_back({this, packet.bytes, at, step, 0, packet.last});
  if (window_ == 0) return;
  credits_.give_back(packet.bytes, at);
  if (packet.window != cuts_) return;
  ++cuts_;
  resize_window(std::max(window_ / 2, 2 * flow->packet_bytes));
}

void Sender::resize_window(double bytes) {
  credits_.spend(window_ - bytes);
  window_ = bytes;
}

std::uint32_t PacketFlow::next_step(Step& step) const {
  if (step.onward.size() == 1) return step.onward.front();
  // Steps of the golden ratio spread any run of packets almost evenly.
  step.phase += std::numbers::phi - 1;
  step.phase -= std::floor(step.phase);
  double point = 0;
  for (const std::uint32_t next : step.onward) point += steps[next].fraction * step.phase;
  for (const std::uint32_t next : step.onward) {
    point -= steps[next].fraction;
    if (point < 0) return next;
  }
  return step.onward.back();
}

}  // namespace racksim
