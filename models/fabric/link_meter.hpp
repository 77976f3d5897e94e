// What each link has carried. Traffic is booked in arrears, at the latest when a capacity on its route
// changes.
#pragma once

#include <span>
#include <vector>

#include "models/fabric/fair_share.hpp"
#include "models/fabric/graph.hpp"

namespace racksim {

class LinkMeter {
 public:
  struct Reading {
    Bytes carried;
    double busy_s = 0;
  };

  explicit LinkMeter(const Graph& graph) : graph_{&graph}, readings_(graph.links().size()) {}

  void book(std::span<const Term> stripes, Bytes bytes) {
    for (const auto& [link, fraction] : stripes) {
      readings_[link].carried += bytes * fraction;
      readings_[link].busy_s += bytes * fraction / graph_->links()[link].capacity;
    }
  }

  [[nodiscard]] const Reading& operator[](LinkId link) const { return readings_[link]; }

 private:
  const Graph* graph_;
  std::vector<Reading> readings_;
};

}  // namespace racksim
