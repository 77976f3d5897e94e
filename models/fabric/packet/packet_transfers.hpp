// Transfers sent as packets. Each also has a shadow in the solver, a stream on its route, through which
// standing demands and messages meet it; packets get the part of each link that the solver's demands leave.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "models/fabric/deadlines.hpp"
#include "models/fabric/packet/network.hpp"
#include "models/fabric/queueing.hpp"

namespace racksim {

class PacketTransfers {
 public:
  PacketTransfers(SharedLinks& links, Queueing& queueing, const FabricOptions& options);

  /// The transfer has bytes, and links to cross. Ids count up from 0, and are given out again.
  std::uint32_t send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag);
  /// Packets that are on their way still cross their links, and count as moved.
  Bytes stop(std::uint32_t id);

  void follow_rates() { network_.follow_rates(); }
  /// Called before the link's capacity changes, and after its routes have been striped anew.
  void book(LinkId link);
  void restripe(LinkId link);

  /// Of the transfers that will end: what they have left to send on the link, and their shadows' rate there.
  [[nodiscard]] TransferBacklog backlog(LinkId link) const;
  [[nodiscard]] LinkCounters counters(LinkId link) const { return network_.counters(link); }
  void audit() const;

 private:
  struct Entry {
    PacketFlow flow;
    bool undelivered = false;
    RouteId route = 0;
    std::optional<VariableId> shadow;
    Bandwidth max_rate;
    std::uint64_t sequence = 0;
    Instant sent_at;
    Duration unloaded;
    Bytes booked;  ///< How much of what was sent is in `fault_s`.
    double fault_s = 0;
    TransferListener* listener = nullptr;
    std::uint64_t tag = 0;
  };

  Entry& take_unused();
  [[nodiscard]] double packet_bytes(const Route& route) const;
  void cut(PacketFlow& flow, const Route& route) const;
  void lay_steps(PacketFlow& flow, const Route& route);
  [[nodiscard]] double first_window(const PacketFlow& flow, const Route& route) const;
  void deal(Entry& entry);
  void book(Entry& entry) const;
  void leave_links(Entry& entry);
  void on_drained(PacketFlow& flow);
  void on_due();
  void arm();

  SharedLinks& links_;
  Queueing& queueing_;
  PacketNetwork network_;
  RandomStream phases_;
  std::deque<Entry> entries_;  ///< Packets point into them.
  std::vector<std::uint32_t> unused_;
  std::uint64_t sent_ = 0;
  Deadlines arrivals_;
  Timer timer_{[this] { on_due(); }};
};

}  // namespace racksim
