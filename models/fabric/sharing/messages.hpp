// Messages: latency plus bytes over the share that a new flow of their class would get now, plus queues.
// They slow nothing else, and what starts or ends while one is on its way does not change its time. One that
// higher classes starve waits for the transfers that are on the link, and one with no path for the repairs
// that are planned.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "models/fabric/sharing/demands.hpp"
#include "models/fabric/sharing/link_load.hpp"
#include "models/fabric/sharing/queueing.hpp"
#include "models/fabric/sharing/shared_links.hpp"

namespace racksim {

class Messages {
 public:
  using BacklogOf = std::function<TransferBacklog(LinkId)>;

  Messages(SharedLinks& links, const Queueing& queueing, const Demands& demands, BacklogOf backlog_of)
      : links_{links},
        queueing_{queueing},
        backlog_of_{std::move(backlog_of)},
        load_{links, demands},
        on_a_path_(links.graph.links().size()) {}

  PathId path(NodeId from, NodeId to, ClassId traffic_class);
  FabricTime send(PathId path, Bytes payload);
  void expect(PathId path, Bytes payload);
  void prefetch(PathId path, int stage) const;

  /// Whether the home route of any path crosses the link.
  [[nodiscard]] bool any_on(LinkId link) const { return on_a_path_[link]; }
  void add_holdups(Holdups& holdups) const;
  void reroute();
  /// Called after links have changed, or a demand has been added.
  void look_again() { ++changes_; }
  void remember_nothing() { remembers_ = false; }

  /// Called before the link's capacity changes.
  void book(LinkId link);
  void add_unbooked(LinkMeter& meter) const;

 private:
  /// A path that was found healthy and unused, and its latest message.
  struct ClearPath {
    std::uint64_t revision = 0;  ///< It holds only for this one.
    Bandwidth rate;
    Duration latency;
    Bytes payload;
    double unfilled = 0;
    Duration time;

    void time_for(Bytes bytes, const Framing& framing) {
      payload = bytes;
      unfilled = framing.unfilled(bytes);
      time = time_to_move(framing.padded(bytes, unfilled), rate) + latency;
    }
  };

  struct Path {
    RouteId home = 0;
    ClassId traffic_class = 0;
    std::optional<RouteId> route;  ///< None while it is cut.
    Instant held_until;            ///< Of the last message that found it cut.
    ClearPath clear;
  };

  struct Tally {
    Framing framing;
    Bytes unbooked;
    double unfilled = 0;
  };

  [[nodiscard]] std::uint64_t revision() const { return changes_ + links_.solver.arrivals(); }
  void reroute(Path& path);
  FabricTime work_out(Path& way, Bytes payload);
  Bandwidth share_of(const Term& stripe, ClassId traffic_class, Bytes bytes);

  SharedLinks& links_;
  const Queueing& queueing_;
  BacklogOf backlog_of_;
  LinkLoad load_;
  std::vector<bool> on_a_path_;  ///< By link.
  std::vector<Path> paths_;
  std::map<std::pair<RouteId, ClassId>, PathId> id_of_path_;
  std::vector<Tally> tallies_;  ///< By route.
  std::uint64_t changes_ = 1;
  bool remembers_ = true;
};

}  // namespace racksim
