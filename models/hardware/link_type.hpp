// A link's payload rate from its specification:
//   lanes x lane rate x coding x payload / (payload + header) x efficiency.
#pragma once

#include <optional>
#include <string>

#include "models/hardware/topology.hpp"

namespace racksim {

struct LinkType {
  std::string name;
  int lanes = 1;
  Bandwidth lane_rate;
  double coding = 1;      ///< The share of the signal left after line coding and flit framing.
  double efficiency = 1;  ///< The share of the protocol's rate that real endpoints reach.
  LinkProtocol protocol;
  Duration latency;
  double seconds_per_metre = 0;
  std::optional<double> reach_metres;
  std::optional<Tier> tier;

  /// For packets that each carry `payload`.
  [[nodiscard]] Bandwidth payload_rate(Bytes payload) const {
    return lane_rate * (lanes * coding * protocol.payload_share(payload) * efficiency);
  }
  [[nodiscard]] Bandwidth payload_rate() const { return payload_rate(protocol.max_payload); }
};

}  // namespace racksim
