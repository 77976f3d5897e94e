#include "models/fabric/packet/class_arbiter.hpp"

#include <algorithm>
#include <tuple>

namespace racksim {
namespace {

/// A class can save up, or be held to account for, no more than this many packets.
constexpr double memory_packets = 8;

}  // namespace

ClassId ClassArbiter::choose(std::span<const ClassId> ready, double now_s) const {
  return std::ranges::min(ready, {}, [&](ClassId id) {
    const Account& account = accounts_[id];
    const bool owed = classes_[id].reserve > 0 && account.reserve_due_s <= now_s;
    return std::tuple{!owed, owed ? account.reserve_due_s : 0, -classes_[id].priority, account.lead_s};
  });
}

void ClassArbiter::charge(ClassId sent, std::span<const ClassId> ready, double now_s, double packet_s) {
  const TrafficClass& spec = classes_[sent];
  Account& account = accounts_[sent];
  longest_packet_s_ = std::max(longest_packet_s_, packet_s);
  const double memory_s = memory_packets * longest_packet_s_;
  if (spec.reserve > 0) {
    const double slack_s = memory_s / spec.reserve;
    account.reserve_due_s =
        std::clamp(account.reserve_due_s, now_s - slack_s, now_s + slack_s) + packet_s / spec.reserve;
  }

  double least_s = account.lead_s;
  for (const ClassId id : ready) {
    if (classes_[id].priority == spec.priority) least_s = std::min(least_s, accounts_[id].lead_s);
  }
  for (ClassId id = 0; id < classes_.size(); ++id) {
    if (classes_[id].priority != spec.priority) continue;
    accounts_[id].lead_s = std::max(0.0, accounts_[id].lead_s - least_s);
  }
  account.lead_s = std::min(account.lead_s + packet_s / spec.weight, memory_s / spec.weight);
}

}  // namespace racksim
