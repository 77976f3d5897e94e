#include "sim/input/system/qos_reader.hpp"

namespace racksim {

std::vector<TrafficClass> read_classes(const Field& qos) {
  constexpr double rounding = 1e-9;
  std::vector<TrafficClass> classes(1);
  double reserved = 0;
  for (const Field& entry : qos.named_entries()) {
    MapReader map{entry, qos_section()};
    TrafficClass& read = entry.node->key == classes.front().name ? classes.front() : classes.emplace_back();
    read = {entry.node->key, static_cast<int>(map.count("priority")), map.number("weight"),
            map.number("reserve")};
    reserved += read.reserve;
    if (reserved > 1 + rounding) {
      map.field("reserve").fail("brings the reserves to {:g}% of a link; together they may be 100%",
                                100 * reserved);
    }
  }
  return classes;
}

const Section& qos_section() {
  static const Section section{
      "system.qos.NAME",
      "A traffic class, which a `class` key selects. Traffic that names none is in the class `default`.",
      {key::quantity("priority", Dimension::count, {-1e6, true, 1e6}, "0",
                     "A higher priority is served first."),
       key::quantity("weight", Dimension::number, {1e-6, true, 1e6}, "1",
                     "Its weight against the other classes of its priority."),
       key::quantity("reserve", Dimension::share, zero_to_one, "0%",
                     "The share of every link that it gets whenever it wants it, whatever its priority.")}};
  return section;
}

}  // namespace racksim
