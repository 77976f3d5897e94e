#include "models/fabric/sharing/queueing_crowd.hpp"

#include "sim/core/mapped.hpp"

namespace racksim {

Duration newcomer_wait(const SharedLinks& links, const Queueing& queueing, const LinkLoad& load,
                       const Route& route, ClassId traffic_class, Bytes bytes) {
  const auto crowd_on = [&](LinkId link) {
    Crowd crowd;
    if (!load.in_use(link)) return crowd;
    for (ClassId other = 0; other < links.solver.classes(); ++other) {
      const double rate = load.of_class(link, other).value;
      // Standing demands that the solver does not hold have the link to themselves, so there is one at most.
      const std::uint32_t users =
          summed(links.solver.members(link, other),
                 [&](const FairShare::Member& member) { return links.solver.count(member.variable); });
      if (rate > 0) crowd.add(links.is_lower(other, traffic_class), rate, std::max(1U, users));
    }
    return crowd;
  };
  return Duration::from_seconds(queueing.wait_s(route, traffic_class, bytes, crowd_on));
}

}  // namespace racksim
