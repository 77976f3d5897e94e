#include "sim/input/values/references.hpp"

#include <set>

#include "sim/core/text.hpp"

namespace racksim {

std::vector<NodeId> read_devices(const Field& field, const Topology& topology, const NodeNames& names) {
  std::vector<NodeId> devices = names.select(field);
  std::set<NodeId> seen;
  for (const NodeId device : devices) {
    const NodeSpec& node = topology.nodes[device];
    if (node.kind != NodeKind::accelerator) field.fail("{} is not an accelerator", node.name);
    if (!seen.insert(device).second) field.fail("{} is listed twice", node.name);
  }
  return devices;
}

ClassId read_class(MapReader& map, const Topology& topology) {
  const Field field = map.field("class");
  std::vector<std::string> names;
  for (const TrafficClass& each : topology.classes) {
    if (each.name == field.text()) return static_cast<ClassId>(names.size());
    names.push_back(each.name);
  }
  field.fail("system.qos has no class '{}'; {}", field.text(), suggest(field.text(), names));
}

Parameter class_key() { return key::text("class", "default", "The class in `system.qos` of what it sends."); }

}  // namespace racksim
