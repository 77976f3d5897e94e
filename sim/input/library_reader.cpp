#include "sim/input/library_reader.hpp"

#include "models/hardware/collective_library.hpp"

namespace racksim {

std::shared_ptr<const CollectiveLibrary> read_library(const Field& field, const Catalog& catalog) {
  auto library = std::make_shared<CollectiveLibrary>();
  library->name = catalog.inherit(field, "libraries", "base").value_or("custom");
  const MapReader map{field, library_section()};
  return library;
}

const Section& library_section() {
  static const Section section{
      "collective library",
      "A system's `collectives`: a name from `racksim catalog libraries`, or a map.",
      {key::text("base", no_default, "The catalog entry that the other keys change.")}};
  return section;
}

}  // namespace racksim
