// Convoys in flight. One that finds its links clear moves as one (see convoy_route.hpp), outside the solver
// and with a single event. If anything else then needs one of those links, it is split into the transfers
// that it would have been from the start. Any other convoy is sent as transfers at once.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/fabric/sharing/convoy_route.hpp"
#include "models/fabric/sharing/transfers.hpp"
#include "sim/core/timed_pool.hpp"

namespace racksim {

class Convoys final : private TransferListener {
 public:
  /// `fluid` is the transport itself, or null if no convoy is to move as one. `has_others` is as in
  /// `ConvoyRoute`.
  Convoys(SharedLinks& links, Transport& transport, Transfers* fluid, std::function<bool(LinkId)> has_others);

  /// These two are as `Fabric`'s.
  ConvoyId send(const Convoy& convoy, TransferListener& listener, std::uint64_t tag);
  void stop(ConvoyId id);

  /// Called before the transfer is sent.
  void make_way(const Transfer& transfer);
  /// Called before a link changes, and when a standing demand or a path is added.
  void split_all();

  /// These three add what the transport does not know of.
  void add_holdups(Holdups& holdups) const;
  void add_unbooked(LinkMeter& meter) const;
  void add_waits(std::vector<LinkCounters>& counters) const;

 private:
  /// What convoys that moved as one have done, for each of their transfers.
  struct Moved {
    Bytes bytes;
    double unfilled = 0;  ///< As in `LinkMeter`.
    double seconds = 0;
  };

  struct Ends {
    std::vector<NodeId> from;
    std::vector<NodeId> to;
    std::optional<ConvoyRoute> route;
    Moved unbooked;
  };

  struct Flight {
    TransferListener* listener = nullptr;
    std::uint64_t tag = 0;
    std::vector<std::optional<TransferId>> transfers;  ///< Each until it is delivered.
    std::size_t undelivered = 0;

    /// The rest are of one that moves as one.
    Ends* ends = nullptr;  ///< Null once its bytes are counted there.
    Bytes bytes;           ///< Of each transfer.
    double unfilled = 0;
    TransferSoftware software;
    std::uint64_t first_sequence = 0;
    Instant sent;
    Instant leaves;  ///< When its last byte does.
    FabricTime time;
  };

  /// The flight that last had a link to itself.
  struct Holder {
    Instant until;
    std::uint32_t slot = 0;
  };

  /// Null if they cannot move as one.
  Ends* ends_of(const Convoy& convoy);
  bool send_as_one(const Convoy& convoy, std::uint32_t slot);
  void split(std::uint32_t slot);
  [[nodiscard]] Moved moved_by_now(const Flight& flight) const;
  /// Takes the flight off its ends, which count what it has done.
  void tally(Flight& flight, const Moved& moved);
  void book_all();
  /// Visits all that is not yet booked.
  void for_each_unbooked(const std::function<void(const ConvoyRoute&, const Moved&)>& visit) const;
  void on_delivered(std::uint64_t tag, const FabricTime& time) override;
  void deliver(std::uint32_t slot, FabricTime time);

  SharedLinks& links_;
  Transport& transport_;
  Transfers* fluid_;
  std::function<bool(LinkId)> has_others_;
  std::unordered_map<std::uint64_t, Ends> ends_;  ///< By their first two nodes.
  std::vector<Ends*> with_unbooked_;
  TimedPool<Flight> flights_;
  std::size_t as_one_ = 0;
  Instant last_leaves_;           ///< No holder is later.
  std::vector<Holder> holders_;   ///< By link.
  std::vector<double> queued_s_;  ///< Likewise.
};

}  // namespace racksim
