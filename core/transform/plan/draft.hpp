#pragma once

#include <string>
#include <vector>

#include "core/transform/plan/check.hpp"

namespace coremodels {

// A plan in the making, kept in the source's order whatever the order in which its operations come.
class Draft {
 public:
  // A type that is not `wanted` is dropped.
  Draft(const Sides& sides, const std::vector<bool>& wanted);

  const Sides& sides() const { return sides_; }
  bool mentions(const Entry& source) const;
  bool writes(const Entry& target) const;

  // With a hint, an ElementMapping brings the mappings of the types that hold its elements, and that they hold.
  void add(Plan operations);
  void map_type(const Entry& source, const Entry& target, Origin origin);
  void map_element(const Entry& source, const Entry& target, const Transform& transform);
  // The reason to give if nothing comes to map the entry.
  void explain(const Entry& source, std::string reason);
  // The pairs of records that were mapped since the last call.
  std::vector<std::pair<TypeId, TypeId>> take_new_records();

  // What no operation mentions is carried over; with a hint, it is dropped.
  Plan finish();

 private:
  struct Slot {
    Plan operations;  // whose first source this is
    std::string reason;
    bool is_mentioned = false;
    bool is_dropped = false;
  };

  Slot& slot(const Entry& source) { return slots_[sides_.source.place_of(source)]; }
  void place(Operation operation);
  void map_types_around(const Operation& operation);
  void map_types_inside(const Shape& source, const Shape& target, Origin origin);
  void drop_orphans();
  Operation default_for(const Entry& source);

  Sides sides_;
  std::vector<Slot> slots_;
  std::vector<bool> written_;
  Plan unplaced_;  // for the check to refuse
  std::vector<std::pair<TypeId, TypeId>> new_records_;
};

}  // namespace coremodels
