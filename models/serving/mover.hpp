// Copies data that is spread over some nodes to others, as parallel flows between matching shares of them.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <unordered_map>
#include <utility>

#include "models/fabric/fabric.hpp"

namespace racksim {

class Mover final : private TransferListener {
 public:
  /// Hears the time of the flow that ended last.
  using Done = std::function<void(const FabricTime&)>;

  Mover(Fabric& fabric, ClassId traffic_class) : fabric_{&fabric}, traffic_class_{traffic_class} {}

  void move(std::span<const NodeId> from, std::span<const NodeId> to, Bytes total, Done done) {
    const std::size_t flows = std::max(from.size(), to.size());
    moves_.emplace(++started_, Move{flows, std::move(done)});
    for (std::size_t i = 0; i < flows; ++i) {
      fabric_->send({from[i * from.size() / flows], to[i * to.size() / flows],
                     total / static_cast<double>(flows), std::nullopt, traffic_class_},
                    *this, started_);
    }
  }

 private:
  struct Move {
    std::size_t flows_left;
    Done done;
  };

  void on_delivered(std::uint64_t tag, const FabricTime& time) override {
    if (--moves_.at(tag).flows_left == 0) moves_.extract(tag).mapped().done(time);
  }

  Fabric* fabric_;
  ClassId traffic_class_;
  std::unordered_map<std::uint64_t, Move> moves_;
  std::uint64_t started_ = 0;
};

}  // namespace racksim
