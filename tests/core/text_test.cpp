#include "sim/core/text.hpp"

#include <doctest/doctest.h>

namespace racksim {
namespace {

TEST_CASE("figures are shown with three digits and a unit") {
  CHECK(format_seconds(0.012345) == "12.3 ms");
  CHECK(format_seconds(0.9999) == "1 s");
  CHECK(format_seconds(86400) == "86,400 s");
  CHECK(format_bytes(Bytes{405.85e9}) == "406 GB");
  CHECK(format_count(-1234567) == "-1,234,567");
}

TEST_CASE("a near miss is suggested, and anything else lists the choices") {
  CHECK(suggest("replcas", {"model", "replicas"}) == "did you mean 'replicas'?");
  CHECK(suggest("colour", {"model", "replicas"}) == "expected one of: model, replicas");
}

}  // namespace
}  // namespace racksim
