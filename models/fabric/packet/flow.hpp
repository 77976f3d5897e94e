// A transfer as packets. Each link that leaves its source has a sender with its share of them; further on, a
// packet takes one of the route's links in proportion to the stripes.
// A lost packet is sent again one round trip later. Where a full buffer drops packets, a sender keeps a
// window, which halves on a loss and grows by a packet each round trip. Left out: any reaction to marks.
#pragma once

#include <cstdint>
#include <vector>

#include <boost/container/deque.hpp>

#include "models/fabric/graph/graph.hpp"
#include "models/fabric/packet/credits.hpp"

namespace racksim {

struct VirtualLane;
struct PacketFlow;
class Sender;

/// One of the links of a flow's route.
struct Step {
  LinkId link = 0;
  VirtualLane* lane = nullptr;  ///< Where its packets wait beyond the link; none at the destination.
  double fraction = 0;          ///< Of the flow's bytes.
  std::vector<std::uint32_t> onward;
  double phase = 0;  ///< From 0 to 1; it picks among `onward`.
};

struct Packet {
  Sender* sender = nullptr;
  double bytes = 0;
  Instant ready;             ///< When it can start on its next link.
  std::uint32_t step = 0;    ///< That link's.
  std::uint32_t window = 0;  ///< How many cuts its sender's window had had.
  bool last = false;         ///< It pays for the header of a packet that is not full.
};

/// Something that takes turns on a link: a sender, or a queue at an input of the link's node.
struct Feed {
  Sender* sender = nullptr;
  VirtualLane* lane = nullptr;
  double sent_this_turn = 0;
};

class Sender {
 public:
  /// A `window` of zero is none.
  Sender(PacketFlow& owner, std::uint32_t first_step, double window)
      : flow{&owner}, step{first_step}, window_{window}, credits_{window} {}

  [[nodiscard]] bool has_packets() const { return unsent > 0 || !lost_.empty(); }
  /// Its next packet. If it may not be sent yet, `ready` says when to ask again.
  [[nodiscard]] Packet peek(Instant now);
  /// A paced sender may then be behind by `backlog` packets, or by a few if that is more.
  void take(const Packet& packet, Instant now, double backlog);
  /// Spaces its packets to `rate`, so that each ends, on a link of `line_rate`, as its last byte is offered.
  void pace(Bandwidth rate, Bandwidth line_rate, Instant now);
  /// The share of its link that it asks for.
  [[nodiscard]] double offered_share() const { return offered_share_; }

  /// The sender learns of these `at`. True if it must then be woken.
  bool acknowledge(const Packet& packet, Instant at);
  void lose(const Packet& packet, Instant at);

  PacketFlow* flow;
  std::uint32_t step;
  std::int64_t unsent = 0;
  bool listed = false;  ///< Among its link's feeds.

 private:
  void resize_window(double bytes);

  boost::container::deque<Packet> lost_;
  double gap_ticks_ = 0;  ///< Between packets, at the offered rate.
  double spare_ticks_ = 0;
  double offered_share_ = 1;
  Instant next_offer_;
  double window_;
  std::uint32_t cuts_ = 0;
  Credits credits_;
};

struct PacketFlow {
  std::uint32_t id = 0;
  ClassId traffic_class = 0;
  Bytes bytes;
  bool burst = false;  ///< As `Transfer::burst`.
  double packet_bytes = 0;
  double last_bytes = 0;
  Duration latency;
  std::vector<Step> steps;
  std::vector<Sender> senders;  ///< Packets point to them.

  std::int64_t unsent = 0;     ///< Never yet sent.
  std::int64_t unarrived = 0;  ///< Not yet on their last link.
  std::int64_t in_network = 0;
  Bytes sent;     ///< Less what was lost.
  Bytes arrived;  ///< Or on their last link.
  Instant last_arrival;
  bool stopped = false;

  /// The step that follows `step`, which does not end at the destination.
  std::uint32_t next_step(Step& step) const;
};

}  // namespace racksim
