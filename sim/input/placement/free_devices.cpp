#include "sim/input/placement/free_devices.hpp"

#include <algorithm>

namespace racksim::placement {

Piece Piece::cut(std::size_t most) {
  std::size_t width = std::min(most, devices.size());
  const auto fits = [&](std::size_t group) { return (offset + width) % group < width; };
  if (const auto group = std::ranges::find_if(groups, fits); group != groups.end() && width < devices.size())
    width -= (offset + width) % *group;
  const Piece first{devices.first(width), groups, offset, from};
  devices = devices.subspan(width);
  offset += width;
  return first;
}

FreeDevices::FreeDevices(std::span<const NodeId> devices, const Enclosures& enclosures)
    : devices_{devices.begin(), devices.end()}, levels_(enclosures.levels()) {
  std::ranges::sort(devices_, {}, [&](NodeId device) { return enclosures.of(device, levels_.size() - 1); });
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    std::vector<Room>& rooms = levels_[level].rooms;
    for (std::size_t i = 0; i < devices_.size(); ++i) {
      if (i == 0 || enclosures.of(devices_[i], level) != enclosures.of(devices_[i - 1], level))
        rooms.push_back({i, i});
      ++rooms.back().end;
      ++rooms.back().free;
      levels_[level].room_of.push_back(rooms.size() - 1);
    }
  }
}

void FreeDevices::give_within(std::size_t level, std::size_t index, Piece piece) {
  const Room& room = levels_[level].rooms[index];
  if (level + 1 == levels_.size()) {
    piece.devices.front() = devices_[room.first];
    for (Level& each : levels_) --each.rooms[each.room_of[room.first]].free;
    return;
  }
  for (std::size_t inner = levels_.size() - 1; inner > level; --inner) {
    if (const std::optional<std::size_t> found = find(inner, room, piece)) {
      give_within(inner, *found, piece);
      return;
    }
  }
  while (!piece.devices.empty()) give_within(level, index, piece.cut(most_free(level + 1, room)));
}

std::optional<std::size_t> FreeDevices::find(std::size_t level, const Room& within, const Piece& piece) {
  Level& among = levels_[level];
  const std::size_t width = piece.devices.size();
  std::size_t& open = among.first_open[width];
  while (open < among.rooms.size() && among.rooms[open].free < width) ++open;
  const auto preferred = static_cast<std::size_t>(piece.from * real(devices_.size()));
  for (const std::size_t start : {std::max(preferred, within.first), within.first}) {
    if (start >= within.end) continue;
    for (std::size_t i = std::max(open, among.room_of[start]); i <= among.room_of[within.end - 1]; ++i) {
      if (among.rooms[i].free >= width) return i;
    }
  }
  return std::nullopt;
}

std::size_t FreeDevices::most_free(std::size_t level, const Room& within) const {
  const Level& among = levels_[level];
  std::size_t most = 0;
  for (std::size_t i = among.room_of[within.first]; i <= among.room_of[within.end - 1]; ++i)
    most = std::max(most, among.rooms[i].free);
  return most;
}

}  // namespace racksim::placement
