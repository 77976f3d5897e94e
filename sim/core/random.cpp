#include "sim/core/random.hpp"

#include <cmath>
#include <utility>

#include "sim/core/hash.hpp"

namespace racksim {

RandomStream::RandomStream(std::uint64_t seed, std::string_view purpose) : state_{seed} {
  // Mixing twice puts neighbouring seeds and similar names far apart in the generator's one cycle.
  state_ = bits() ^ stable_hash(purpose);
  state_ = bits();
}

double RandomStream::exponential() { return -std::log(uniform()); }

// Marsaglia's polar method.
double RandomStream::normal() {
  if (const std::optional<double> spare = std::exchange(spare_normal_, std::nullopt)) return *spare;
  while (true) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double radius_squared = x * x + y * y;
    if (radius_squared >= 1) continue;
    const double scale = std::sqrt(-2 * std::log(radius_squared) / radius_squared);
    spare_normal_ = y * scale;
    return x * scale;
  }
}

// Marsaglia and Tsang's method, which needs a shape of 1 or more; a smaller one is drawn larger and shrunk.
double RandomStream::gamma(double shape) {
  const double shrink = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
  const double offset = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  while (true) {
    const double x = normal();
    const double root = 1 + x / std::sqrt(9 * offset);
    const double cube = root * root * root;
    if (root > 0 && std::log(uniform()) < x * x / 2 + offset * (1 - cube + std::log(cube))) {
      return offset * cube * shrink;
    }
  }
}

}  // namespace racksim
