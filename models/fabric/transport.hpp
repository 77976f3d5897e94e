// How transfers cross the links: as fluid flows (sharing/transfers.hpp) or as packets (packet/).
// Every transfer that crosses a link has a variable in the solver, through which demands and messages meet
// it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/fabric/fabric.hpp"
#include "models/fabric/sharing/shared_links.hpp"

namespace racksim {

class Transport {
 public:
  virtual ~Transport() = default;

  /// These three are as `Fabric`'s.
  virtual TransferId send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) = 0;
  virtual Bytes stop(TransferId transfer) = 0;
  [[nodiscard]] virtual bool waits_for_path(TransferId transfer) const = 0;

  /// Takes up the rates that the last solve changed.
  virtual void follow_rates() = 0;
  /// Called before the link's capacity changes, and after its routes have been striped anew.
  virtual void book(LinkId link) = 0;
  virtual void restripe(LinkId link) = 0;
  /// A share of the link has gone down. Returns the bytes that must be sent again.
  virtual Bytes lose_in_flight(LinkId link, double share) = 0;
  /// Moves each transfer to the route that it has now, or makes it wait for one.
  virtual void reroute() = 0;

  virtual void add_holdups(Holdups& holdups, bool with_background) const = 0;
  /// Of the transfers that will end: what they have left to send on the link, and their rate there.
  [[nodiscard]] virtual TransferBacklog backlog(LinkId link) const = 0;
  /// What has moved but is not yet in the links' meter.
  virtual void add_unbooked(LinkMeter& meter) const = 0;
  /// By link, all that the meter does not hold: counts of packets, or the flows' expected ones.
  [[nodiscard]] virtual std::vector<LinkCounters> counters() const = 0;
  /// Given the links' totals, a sentence for each way in which the run has left this model's range.
  [[nodiscard]] virtual std::vector<std::string> warnings(const std::vector<LinkCounters>& totals) const = 0;
  virtual void audit() const = 0;
};

}  // namespace racksim
