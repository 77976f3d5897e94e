// Copies data that is spread over some nodes to others, as parallel flows between matching shares of them.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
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
    const std::size_t flows = std::max(from.size(), to.size());
    Move& move = moves_.emplace(++started_, Move{flows, std::move(done), owner}).first->second;
    move.flows.reserve(flows);
    for (std::size_t i = 0; i < flows; ++i) {
      move.flows.emplace_back(fabric_->send({.from = from[i * from.size() / flows],
                                             .to = to[i * to.size() / flows],
                                             .bytes = total / real(flows),
                                             .traffic_class = traffic_class_,
                                             .software = software},
                                            *this, started_ * most_flows + i));
    }
  }

  /// Of all the flows of such a move together, on healthy and free links.
  [[nodiscard]] Bandwidth healthy_rate(std::span<const NodeId> from, std::span<const NodeId> to) const {
    const std::size_t flows = std::max(from.size(), to.size());
    std::vector<Leg> legs;
    legs.reserve(flows);
    for (std::size_t i = 0; i < flows; ++i)
      legs.push_back({from[i * from.size() / flows], to[i * to.size() / flows]});
    return fabric_->healthy_cost(legs).rate * real(flows);
  }

  /// Ends the owner's moves, which then tell nobody.
  void stop_all(const void* owner) {
    std::erase_if(moves_, [&](const auto& entry) {
      if (entry.second.owner != owner) return false;
      for (const std::optional<TransferId>& flow : entry.second.flows) {
        if (flow) fabric_->stop(*flow);
      }
      return true;
    });
  }

 private:
  static constexpr std::uint64_t most_flows = 1U << 24U;

  struct Move {
    std::size_t flows_left = 0;
    Done done;
    const void* owner = nullptr;
    std::vector<std::optional<TransferId>> flows;  ///< Each until it is delivered.
  };

  void on_delivered(std::uint64_t tag, const FabricTime& time) override {
    Move& move = moves_.at(tag / most_flows);
    move.flows[tag % most_flows].reset();
    if (--move.flows_left == 0) moves_.extract(tag / most_flows).mapped().done(time);
  }

  Fabric* fabric_;
  ClassId traffic_class_;
  std::unordered_map<std::uint64_t, Move> moves_;
  std::uint64_t started_ = 0;
};

}  // namespace racksim
