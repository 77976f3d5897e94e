#include "sim/core/random.hpp"

#include <cmath>
#include <utility>

#include "sim/core/hash.hpp"

namespace racksim {
namespace {

/// Marsaglia's polar method: this times each coordinate of a point in the unit circle is a normal draw.
double polar_scale(double x, double y) {
  const double radius_squared = x * x + y * y;
  return std::sqrt(-2 * std::log(radius_squared) / radius_squared);
}

}  // namespace

RandomStream::RandomStream(std::uint64_t seed, std::string_view purpose) : state_{seed} {
  // Mixing twice puts neighbouring seeds and similar names far apart in the generator's one cycle.
  state_ = bits() ^ stable_hash(purpose);
  state_ = bits();
}

double RandomStream::exponential() { return -std::log(uniform()); }

double RandomStream::normal() {
  if (const std::optional<double> spare = std::exchange(spare_normal_, std::nullopt)) return *spare;
  while (true) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    if (x * x + y * y >= 1) continue;
    const double scale = polar_scale(x, y);
    spare_normal_ = y * scale;
    return x * scale;
  }
}

// All the points are found first, without a branch that depends on chance.
void RandomStream::normals(std::span<double> values) {
  if (spare_normal_ && !values.empty()) {
    values.front() = normal();
    values = values.subspan(1);
  }
  const std::size_t paired = values.size() / 2 * 2;
  for (std::size_t found = 0; found < paired;) {
    const double x = values[found] = 2 * uniform() - 1;
    const double y = values[found + 1] = 2 * uniform() - 1;
    found += 2 * static_cast<std::size_t>(x * x + y * y < 1);
  }
  for (std::size_t pair = 0; pair < paired; pair += 2) {
    const double scale = polar_scale(values[pair], values[pair + 1]);
    values[pair] *= scale;
    values[pair + 1] *= scale;
  }
  if (paired < values.size()) values.back() = normal();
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
