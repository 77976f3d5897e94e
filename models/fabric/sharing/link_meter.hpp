// What each link has carried as fluid. Traffic is booked in arrears, at the latest when a capacity on its
// route changes.
#pragma once

#include <span>
#include <vector>

#include "models/fabric/graph/graph.hpp"
#include "models/fabric/graph/wires.hpp"
#include "models/fabric/sharing/fair_share.hpp"

namespace racksim {

class LinkMeter {
 public:
  struct Reading {
    Bytes carried;
    double busy_s = 0;
    double unfilled = 0;   ///< Packets beyond those that the bytes would fill.
    double stalled_s = 0;  ///< Spent waiting for credits that a long round trip delays.
  };

  LinkMeter(const Graph& graph, const Wires& wires)
      : graph_{&graph}, wires_{&wires}, readings_(graph.links().size()) {}

  /// `unfilled` adds up the empty shares of last packets, whose headers take time too.
  void book(std::span<const Term> stripes, Bytes bytes, double unfilled = 0) {
    if (bytes.value == 0 && unfilled == 0) return;  // Its links may be down.
    for (const auto& [link, fraction] : stripes) {
      const Wire& wire = (*wires_)[link];
      Reading& reading = readings_[link];
      reading.carried += bytes * fraction;
      reading.busy_s += (bytes + wire.header_cost * unfilled) * fraction / wire.rate;
      if (wire.ideal()) continue;
      reading.unfilled += unfilled * fraction;
      reading.stalled_s += bytes * fraction / graph_->links()[link].capacity - bytes * fraction / wire.rate;
    }
  }

  [[nodiscard]] const Reading& operator[](LinkId link) const { return readings_[link]; }

 private:
  const Graph* graph_;
  const Wires* wires_;
  std::vector<Reading> readings_;
};

}  // namespace racksim
