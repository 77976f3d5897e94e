#include "models/engine/cache/cache.hpp"

#include <doctest/doctest.h>

namespace racksim {
namespace {

Prefix prefix_of(std::vector<Segment> segments) {
  return std::make_shared<const std::vector<Segment>>(std::move(segments));
}

/// Computes the whole prefix in blocks of 16 tokens, and leaves it cached.
void serve(KvCache& cache, const Prefix& prefix) {
  const std::int64_t tokens = prefix->back().end;
  SharedPart part = cache.match(prefix, tokens);
  cache.hold(prefix, part, tokens / 16);
  cache.share(prefix, part, tokens);
  cache.release(prefix, part, tokens / 16);
}

TEST_CASE("requests with one prefix hold its blocks once") {
  KvCache cache{{16}, 10};
  const Prefix prefix = prefix_of({{1, 64}});
  serve(cache, prefix);
  const SharedPart part = cache.match(prefix, 100);
  CHECK(part.blocks == 4);
  CHECK(cache.held() == 0);
  cache.hold(prefix, part, 7);
  CHECK(cache.fits(prefix, part, 7));
  CHECK_FALSE(cache.fits(prefix, part, 8));
  cache.hold(prefix, part, 7);
  CHECK(cache.held() == 4 + 3 + 3);
}

TEST_CASE("the least recently used prefix is evicted first, and from its end") {
  KvCache cache{{16}, 8};
  const Prefix older = prefix_of({{1, 32}, {2, 64}});
  const Prefix newer = prefix_of({{3, 64}});
  serve(cache, older);
  serve(cache, newer);
  cache.take(1);
  CHECK(cache.match(older, 64).segments == 1);
  CHECK(cache.match(newer, 64).segments == 1);
}

TEST_CASE("window layers stop taking blocks at their window") {
  const KvLayout layout = KvLayout::of({.layers = 36, .window = 128, .window_layers = 18}, 16);
  CHECK(layout.blocks(64) == 4 + 4);
  CHECK(layout.blocks(1600) == 100 + 8);
  CHECK(layout.tokens_in(108) == 1600);
}

}  // namespace
}  // namespace racksim
