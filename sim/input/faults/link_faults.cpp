// The keys and the reading of faults on links.
#include <algorithm>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/faults/kinds.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

/// One lane's payload rate in the catalog's type of that name.
Bandwidth lane_payload(const std::string& type_name, const Field& named_by, const Catalog& catalog) {
  Node name = Node::scalar(type_name, named_by.origin());
  const LinkType type = read_link_type({&name, named_by.path}, catalog);
  return type.payload_rate() / type.lanes;
}

double fallback_factor(MapReader& map, const LinkSpec& link, const Catalog& catalog) {
  double factor = 1;
  for (const char* name : {"lanes", "generation"}) {
    if (!map.has(name)) continue;
    const Field field = map.field(name);
    if (link.lanes == 0) field.fail("the links '{}' have no type; use 'factor' or 'bandwidth'", link.group);
    const std::string older =
        fmt::format("{}{}", link.type.substr(0, link.type.find_first_of("0123456789")), map.count(name));
    if (field.node->key == "generation" && !catalog.has("links", older)) {
      field.fail("the links '{}' are {}, and the catalog has no {}; use 'factor' or 'bandwidth'", link.group,
                 link.type, older);
    }
    const double share = field.node->key == "lanes"
                             ? map.number(name) / link.lanes
                             : lane_payload(older, field, catalog) / lane_payload(link.type, field, catalog);
    if (share > 1) field.fail("is more than the healthy link has ({}-x{})", link.type, link.lanes);
    factor *= share;
  }
  return factor;
}

void read_link_degrade(FaultReader& reader, FaultSpec& fault) {
  MapReader& map = reader.map;
  const bool falls_back = map.has("lanes") || map.has("generation");
  if (std::ranges::count(std::array{map.has("factor"), map.has("bandwidth"), falls_back}, true) != 1) {
    map.self().fail("needs exactly one of 'factor', 'bandwidth', or 'lanes' and 'generation'");
  }
  fault.links = reader.links();
  std::map<std::size_t, LinkChange> changes;
  for (const LinkSpan& span : fault.links) {
    const LinkSpec& link = reader.topology->links[span.link];
    LinkChange& change = changes[span.link];
    change.factor =
        map.has("factor") ? map.number("factor") : fallback_factor(map, link, *reader.context->catalog);
    if (!map.has("bandwidth")) continue;
    change.bandwidth = Bandwidth{map.number("bandwidth")};
    if (*change.bandwidth <= link.bandwidth * link.spare_factor) continue;
    const std::string problem = fmt::format("is above the healthy rate of one link, {}",
                                            format_bandwidth(link.bandwidth * link.spare_factor));
    if (link.lanes > 0) map.field("bandwidth").fail(problem);
    if (changes.size() == 1)
      reader.context->warn(map.field("bandwidth").origin(), problem + ", so it speeds up transfers");
  }
  fault.make_effect = link_degrade_effect(changes);
}

void read_link_down(FaultReader& reader, FaultSpec& fault) {
  fault.links = reader.links();
  fault.make_effect = link_down_effect();
}

void read_link_flap(FaultReader& reader, FaultSpec& fault) {
  fault.links = reader.links();
  const FlapTimes times{reader.map.distribution("up"), reader.map.distribution("down"),
                        reader.map.number("retrain")};
  fault.make_effect = link_flap_effect(times);
}

}  // namespace

FaultKind link_degrade_fault() {
  using enum Dimension;
  return {
      {"link_degrade",
       "Slows links in both directions, by `factor`, by `bandwidth`, or by `lanes` and `generation`.",
       {fault_between_key(), fault_links_key(),
        key::quantity("factor", share, {1e-6, true, 1}, no_default, "The share of the rate that is left."),
        key::quantity("bandwidth", bandwidth, positive, no_default, "One link's new payload rate."),
        key::quantity("lanes", count, one_to(4096), no_default, "The width that a link has fallen to."),
        key::quantity("generation", count, one_to(100), no_default,
                      "The generation that it has fallen to, such as 3 for `pcie-3`.")}},
      read_link_degrade,
      FaultNature::condition};
}

FaultKind link_down_fault() {
  return {{"link_down",
           "Takes links down. Traffic goes another way, or waits until there is one.",
           {fault_between_key(), fault_links_key()}},
          read_link_down,
          FaultNature::condition};
}

FaultKind link_flap_fault() {
  using enum Dimension;
  return {{"link_flap",
           "Takes links down and up repeatedly, beginning with down. What was in flight is sent again.",
           {fault_between_key(), fault_links_key(),
            key::drawn("down", time, zero_or_more, "100 ms", "How long the signal is lost each time."),
            key::quantity("retrain", time, zero_or_more, "100 ms",
                          "From the signal's return until the link carries data."),
            key::drawn("up", time, {1e-3}, "5 s", "How long the link then works.")}},
          read_link_flap};
}

}  // namespace racksim
