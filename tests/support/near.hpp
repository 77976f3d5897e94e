#pragma once

#include <doctest/doctest.h>

namespace racksim::testing {

/// Equal within a relative tolerance. doctest's default adds an absolute 1.0 to the scale, which would let
/// any two small times pass as equal.
inline doctest::Approx near(double expected, double tolerance = 1e-9) {
  return doctest::Approx(expected).epsilon(tolerance).scale(1e-300);
}

}  // namespace racksim::testing
