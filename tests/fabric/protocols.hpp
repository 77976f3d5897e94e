// Links with packets and buffers, and the two models to run them in.
#pragma once

#include <string_view>

#include "tests/fabric/bench.hpp"

namespace racksim::testing {

inline constexpr double kib = 1024;
inline constexpr double mib = 1024 * kib;

inline constexpr LinkProtocol credit_link{FlowControl::credits, Bytes{16}, Bytes{256}, Bytes{32 * kib}};

inline LinkProtocol ethernet(FlowControl control) {
  return {control, Bytes{82}, Bytes{4096}, Bytes{256 * kib}, Bytes{64 * kib}};
}

inline FabricOptions mode(bool packets) { return {.packets = packets}; }

inline System with(const LinkProtocol& protocol, System system) {
  for (LinkSpec& link : system.links) link.protocol = protocol;
  return system;
}

/// Ports of 50 GB/s and 100 ns, so 10 kB are on their way in a round trip.
inline System rack_switch(int ports, const LinkProtocol& protocol = credit_link, bool shared_input = false) {
  System system = with(protocol, star(ports, 50, microseconds(0.1)));
  system.nodes.back().shared_input = shared_input;
  return system;
}

inline LinkCounters counters_of(const Bench& bench, std::string_view name) {
  const std::vector<LinkUsage> usage = bench.fabric.usage();
  const auto link = std::ranges::find(usage, name, &LinkUsage::name) - usage.begin();
  return bench.fabric.counters().at(static_cast<std::size_t>(link));
}

/// Audits only at the end, for runs of many packets.
inline void run_quickly(Bench& bench) {
  while (bench.events.fire_next()) {
  }
  bench.fabric.audit();
}

}  // namespace racksim::testing
