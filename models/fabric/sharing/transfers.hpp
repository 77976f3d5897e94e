// Transfers in flight. Each is a fluid flow: it moves its bytes at the solver's rate, then pays its route's
// latency and the queues that it found there. The progress of its bundle is brought up to date only when that
// rate changes. Most rates change many times before the end, so a deadline is first set early enough to
// outlast small changes, and made exact when it is next.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "models/fabric/graph/itinerary.hpp"
#include "models/fabric/sharing/bundle.hpp"
#include "models/fabric/sharing/deadlines.hpp"
#include "models/fabric/sharing/link_load.hpp"
#include "models/fabric/sharing/queueing.hpp"
#include "models/fabric/sharing/run_ahead.hpp"
#include "models/fabric/transport.hpp"

namespace racksim {

class Transfers final : public Transport {
 public:
  Transfers(SharedLinks& links, Queueing& queueing, const Demands& demands)
      : links_{links}, queueing_{queueing}, run_ahead_{links, queueing}, load_{links, demands} {}

  TransferId send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) override;
  Bytes stop(TransferId transfer) override;
  [[nodiscard]] bool waits_for_path(TransferId transfer) const override;

  [[nodiscard]] bool is_idle() const { return unused_bundles_.size() == bundles_.size(); }

  /// How a transfer has moved without the solver, alone on its links but for others like it.
  struct Past {
    std::uint64_t sequence = 0;
    Instant sent;
    Bandwidth rate;
  };
  /// For so many such transfers; returns the first.
  std::uint64_t reserve_sequences(std::size_t count) { return std::exchange(sent_, sent_ + count); }
  /// Goes on with one, as if it had been sent here.
  TransferId take_over(const Transfer& transfer, const Past& past, TransferListener& listener,
                       std::uint64_t tag);

  void follow_rates() override;
  void book(LinkId link) override;
  void restripe(LinkId link) override;
  Bytes lose_in_flight(LinkId link, double share) override;
  void reroute() override;

  void add_holdups(Holdups& holdups, bool with_background) const override;
  [[nodiscard]] TransferBacklog backlog(LinkId link) const override;
  void add_unbooked(LinkMeter& meter) const override;
  [[nodiscard]] std::vector<LinkCounters> counters() const override;
  [[nodiscard]] std::vector<std::string> warnings(const std::vector<LinkCounters>& totals) const override;
  void audit() const override;

 private:
  enum class Stage : std::uint8_t { unused, moving, arriving };

  struct Flow {
    Bytes bytes;   ///< Padded for the header of its last packet. Its rates are in the same measure.
    Bytes moved;   ///< When it last joined or left a bundle.
    Bytes origin;  ///< Its bundle's progress at which it had moved nothing.
    std::optional<std::uint32_t> bundle;
    Stage stage = Stage::unused;
    bool has_packets = false;    ///< Whether any link of its home route is not ideal.
    bool takes_no_time = false;  ///< To move.
    std::uint64_t sequence = 0;  ///< Transfers that end on one tick are delivered in the order sent.
    Itinerary way;
    Bandwidth max_rate;
    Bytes booked;  ///< How much of what has moved is in the meter and in the way's time.
    double payload_share = 1;
    double unfilled = 0;  ///< The empty share of its last packet.
    Instant sent;
    Duration unloaded;
    Duration queued;
    TransferListener* listener = nullptr;
    std::uint64_t tag = 0;
  };

  std::uint32_t new_flow(const Transfer& transfer, std::uint64_t sequence, Instant sent,
                         TransferListener& listener, std::uint64_t tag);
  [[nodiscard]] Bytes moved_by_now(const Flow& flow) const;
  /// Visits each transfer on the link, with what it puts there for each byte that it sends.
  void for_each_on(LinkId link, const std::function<void(std::uint32_t id, double weight)>& visit) const;
  void set_rate(Bundle& bundle, Bandwidth rate);
  void plan(Bundle& bundle, Bandwidth rate);
  Instant first_due();
  void meter_flow(LinkMeter& meter, const Flow& flow, Bytes fresh) const;
  void book(Flow& flow, Bytes moved);
  std::uint32_t new_bundle(const Flow& flow, Bandwidth cap);
  std::optional<std::uint32_t>& open_bundle(RouteId route);
  void enter(std::uint32_t id, std::uint32_t bundle_id);
  void leave(std::uint32_t id);
  void join_links(std::uint32_t id);
  void leave_links(std::uint32_t id, Bytes moved);
  void start_arriving(std::uint32_t id);
  void retire(std::uint32_t id);
  void on_due();
  void arm();

  SharedLinks& links_;
  Queueing& queueing_;
  RunAhead run_ahead_;
  LinkLoad load_;
  std::vector<Flow> flows_;
  std::vector<std::uint32_t> unused_;
  std::vector<Bundle> bundles_;
  std::vector<std::uint32_t> unused_bundles_;
  std::vector<std::optional<std::uint32_t>> open_bundles_;  ///< By route: one that others may join.
  std::uint64_t sent_ = 0;
  Deadlines deadlines_;  ///< Of the last byte's leaving, then of its arrival.
  Timer timer_{[this] { on_due(); }};
  Instant armed_for_;
};

}  // namespace racksim
