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
  double coding = 1;  ///< The share of the signal left after line coding and flit framing.
  Bytes header;       ///< For each packet.
  Bytes max_payload{1};
  double efficiency = 1;  ///< The share of the protocol's rate that real endpoints reach.
  Duration latency;
  std::optional<Tier> tier;

  [[nodiscard]] Bandwidth payload_rate() const {
    return lane_rate * (lanes * coding * (max_payload / (max_payload + header)) * efficiency);
  }
};

}  // namespace racksim
