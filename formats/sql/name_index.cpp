#include "formats/sql/name_index.hpp"

#include <utility>

#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

std::uint32_t folded_hash(std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(to_lower(letter))) * 0x100000001B3;
  return static_cast<std::uint32_t>(hash ^ (hash >> 32U)) | 0x80000000U;
}

}  // namespace

bool is_same_name(std::string_view one, std::string_view other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

void NameIndex::insert(const Slot& slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = slot.hash & mask;
  for (; slots_[at].hash != 0; at = (at + 1) & mask) {
    if (slots_[at].hash == slot.hash && name_in(slots_[at]) == name_in(slot)) return;
  }
  slots_[at] = slot;
  ++count_;
}

void NameIndex::add(std::string_view name, std::size_t position) {
  constexpr std::size_t kFewestSlots = 128;
  if (2 * count_ >= slots_.size()) {
    count_ = 0;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::max(kFewestSlots, 4 * slots_.size())))) {
      if (slot.hash != 0) insert(slot);
    }
  }
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  names_ += name;
  insert({folded_hash(name), narrow(position), narrow(names_.size() - name.size()), narrow(name.size())});
}

std::optional<std::size_t> NameIndex::look_up(std::string_view name, bool folds) const {
  if (slots_.empty()) return std::nullopt;
  const std::size_t mask = slots_.size() - 1;
  const std::uint32_t hash = folded_hash(name);
  std::optional<std::size_t> found;
  for (std::size_t at = hash & mask; slots_[at].hash != 0; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.hash != hash) continue;
    if (name_in(slot) == name) return slot.position;
    if (folds && (!found || slot.position < *found) && is_same_name(name_in(slot), name)) found = slot.position;
  }
  return found;
}

}  // namespace coremodels::sql
