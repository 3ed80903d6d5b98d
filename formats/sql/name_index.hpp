#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coremodels::sql {

// Whether two names differ at most in letter case.
bool is_same_name(std::string_view one, std::string_view other);

// Finds a column's place by its name. One is made for each relation of each query, so it allocates seldom.
class NameIndex {
 public:
  // The first of a name stays.
  void add(std::string_view name, std::size_t position);
  std::optional<std::size_t> exactly(std::string_view name) const { return look_up(name, false); }
  // In any letter case, if none is spelled just so.
  std::optional<std::size_t> find(std::string_view name) const { return look_up(name, true); }

 private:
  struct Slot {
    std::uint32_t hash = 0;  // of the name in lower case; 0 for a free slot
    std::uint32_t position = 0;
    std::uint32_t start = 0;  // in `names_`
    std::uint32_t size = 0;
  };

  std::string_view name_in(const Slot& slot) const { return {names_.data() + slot.start, slot.size}; }
  std::optional<std::size_t> look_up(std::string_view name, bool folds) const;
  void insert(const Slot& slot);

  std::string names_;
  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace coremodels::sql
