// Links that carry less than they should: by a factor, at a given rate, or on fewer or older lanes.
#include <algorithm>

#include <fmt/core.h>

#include "models/faults/damage.hpp"
#include "sim/core/text.hpp"
#include "sim/input/faults/kinds.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

using ChangeByLink = std::map<std::size_t, LinkChange>;

class LinkDegrade final : public FaultEffect {
 public:
  LinkDegrade(Damage& damage, ChangeByLink changes) : damage_{&damage}, changes_{std::move(changes)} {}

  void begin(const Occurrence& occurrence) override {
    std::vector<LinkChange> changes;
    changes.reserve(occurrence.links.size());
    for (const LinkSpan& span : occurrence.links) changes.emplace_back(changes_.at(span.link)).span = span;
    damage_->change_links(occurrence, changes);
  }

  void end(const Occurrence& occurrence) override { damage_->undo(occurrence); }

 private:
  Damage* damage_;
  ChangeByLink changes_;
};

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
    if (link.lanes == 0)
      field.fail(fmt::format("the links '{}' have no type; use 'factor' or 'bandwidth'", link.group));
    const std::string older =
        fmt::format("{}{}", link.type.substr(0, link.type.find_first_of("0123456789")), map.count(name));
    if (field.node->key == "generation" && !catalog.has("links", older)) {
      field.fail(fmt::format("the links '{}' are {}, and the catalog has no {}; use 'factor' or 'bandwidth'",
                             link.group, link.type, older));
    }
    const double share = field.node->key == "lanes"
                             ? map.number(name) / link.lanes
                             : lane_payload(older, field, catalog) / lane_payload(link.type, field, catalog);
    if (share > 1)
      field.fail(fmt::format("is more than the healthy link has ({}-x{})", link.type, link.lanes));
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
  ChangeByLink changes;
  for (const LinkSpan& span : fault.links) {
    const LinkSpec& link = reader.topology->links[span.link];
    LinkChange& change = changes[span.link];
    change.factor =
        map.has("factor") ? map.number("factor") : fallback_factor(map, link, *reader.context->catalog);
    if (!map.has("bandwidth")) continue;
    change.bandwidth = Bandwidth{map.number("bandwidth")};
    if (*change.bandwidth <= link.bandwidth) continue;
    const std::string problem =
        fmt::format("is above the healthy rate of one link, {}", format_bandwidth(link.bandwidth));
    if (link.lanes > 0) map.field("bandwidth").fail(problem);
    if (changes.size() == 1)
      reader.context->warn(map.field("bandwidth").origin(), problem + ", so it speeds up transfers");
  }
  fault.make_effect = [changes](const FaultSpec&, const FaultParts& parts) {
    return std::make_unique<LinkDegrade>(*parts.damage, changes);
  };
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

}  // namespace racksim
