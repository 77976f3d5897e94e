// What a link's protocol makes of it, for the flow model and the packet mode alike.
//  - A link's rate allows for the headers of full packets. A last packet that is not full pays a whole one.
//  - With credits, a link carries at most its buffer in each round trip. The graph holds that usable rate, so
//    that all fluid traffic shares it; the line rate is kept here.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/graph/graph.hpp"
#include "models/fabric/graph/routes.hpp"

namespace racksim {

/// The share of its last packet that a transfer leaves empty.
inline double unfilled_share(Bytes bytes, Bytes packet) {
  const double packets = bytes / packet;
  return std::ceil(packets) - packets;
}

/// A graph link, with its parallel links taken together.
struct Wire {
  LinkProtocol protocol;
  Bandwidth healthy;  ///< Line rates, of payload in full packets.
  Bandwidth rate;     ///< While it is down, the last that it had.
  Duration latency;
  Duration node_latency;  ///< This and `shared_input` are of the node that it leads to.
  bool shared_input = false;
  Bytes buffer;
  Bytes mark_above;
  Bytes packet;  ///< All three are zero on an ideal link.
  double packets_per_byte = 0;
  Bytes header_cost;  ///< The payload that it could have sent in a header's time.

  [[nodiscard]] bool ideal() const { return protocol.ideal(); }
  [[nodiscard]] bool has_credits() const { return !ideal() && protocol.flow_control == FlowControl::credits; }
  [[nodiscard]] bool drops() const { return !ideal() && protocol.flow_control == FlowControl::drop; }
  /// Whether a packet that waited so long was behind enough bytes to be marked.
  [[nodiscard]] bool marks_after(double wait_s) const {
    return mark_above.value > 0 && wait_s * rate.value > mark_above.value;
  }
  [[nodiscard]] double unfilled(Bytes bytes) const { return ideal() ? 0 : unfilled_share(bytes, packet); }
};

/// The headers of a route, by its tightest link that is not ideal.
struct Framing {
  bool ideal = true;  ///< Whether all its links are.
  Bytes packet;
  Bytes header_cost;
  double tightness = 0;  ///< The route's rate over what that link alone would allow.

  friend bool operator==(const Framing&, const Framing&) = default;

  [[nodiscard]] double unfilled(Bytes bytes) const {
    return ideal || std::isinf(bytes.value) ? 0 : unfilled_share(bytes, packet);
  }
  /// The payload in full packets that takes as long as `bytes` do.
  [[nodiscard]] Bytes padded(Bytes bytes, double unfilled) const {
    return unfilled == 0 ? bytes : std::max(bytes, (bytes + header_cost * unfilled) * tightness);
  }
};

/// A copy with each link held to what its credits allow, if that slows any.
std::optional<Topology> within_credits(const Topology& topology);

class Wires {
 public:
  /// `graph` is of the topology within its credits.
  Wires(const Topology& topology, const Graph& graph);

  [[nodiscard]] const Wire& operator[](LinkId link) const { return wires_[link]; }
  [[nodiscard]] Framing framing(const Route& route) const;

  /// Changes the graph too.
  void set_bandwidth(Graph& graph, std::size_t spec, Bandwidth total, std::span<const double> shares = {});

 private:
  void set_excess(const Graph& graph, std::size_t spec, Bandwidth excess);

  const Topology& topology_;
  std::vector<Wire> wires_;
  std::vector<Bandwidth> spec_excess_;  ///< Line rate beyond what credits allow.
  std::vector<Bandwidth> link_excess_;
};

}  // namespace racksim
