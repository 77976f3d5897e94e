// Copies data that is spread over some nodes to others, as a convoy.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "models/fabric/fabric.hpp"

namespace racksim {

class Mover final : private TransferListener {
 public:
  /// Hears the time of the flow that ended last.
  using Done = std::function<void(const FabricTime&)>;

  Mover(Fabric& fabric, ClassId traffic_class) : fabric_{&fabric}, traffic_class_{traffic_class} {}

  /// `owner` only names the move, for `stop_all`.
  void move(std::span<const NodeId> from, std::span<const NodeId> to, Bytes total, Done done,
            const void* owner, const TransferSoftware& software = {}) {
    if (unused_.empty()) {
      unused_.push_back(moves_.size());
      moves_.emplace_back();
    }
    const std::size_t slot = unused_.back();
    unused_.pop_back();
    const Convoy convoy{from, to, total / real(std::max(from.size(), to.size())), traffic_class_, software};
    moves_[slot] = {std::move(done), owner, fabric_->send(convoy, *this, slot)};
  }

  /// Of all the flows of such a move together, on healthy and free links.
  [[nodiscard]] Bandwidth healthy_rate(std::span<const NodeId> from, std::span<const NodeId> to) const {
    const Convoy convoy{from, to};
    std::vector<Leg> legs;
    legs.reserve(convoy.size());
    for (std::size_t i = 0; i < convoy.size(); ++i)
      legs.push_back({convoy.transfer(i).from, convoy.transfer(i).to});
    return fabric_->healthy_cost(legs).rate * real(convoy.size());
  }

  /// Ends the owner's moves, which then tell nobody.
  void stop_all(const void* owner) {
    for (std::size_t slot = 0; slot < moves_.size(); ++slot) {
      if (!moves_[slot].done || moves_[slot].owner != owner) continue;
      fabric_->stop(moves_[slot].convoy);
      end(slot);
    }
  }

 private:
  struct Move {
    Done done;  ///< Empty once it has ended.
    const void* owner = nullptr;
    ConvoyId convoy{};
  };

  Done end(std::size_t slot) {
    unused_.push_back(slot);
    return std::exchange(moves_[slot].done, nullptr);
  }

  void on_delivered(std::uint64_t tag, const FabricTime& time) override { end(tag)(time); }

  Fabric* fabric_;
  ClassId traffic_class_;
  std::vector<Move> moves_;
  std::vector<std::size_t> unused_;
};

}  // namespace racksim
