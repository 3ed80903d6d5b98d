#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "core/model/schema.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/passes.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::lowering {

// The state behind `normalise`. Resolving a shape never opens a record: an intersection of records becomes a new
// record that is flattened in its turn, so cycles need no special care.
class Normaliser {
 public:
  Normaliser(Schema& schema, Tally& tally, Supported supported)
      : schema_(schema), tally_(tally), supported_(supported) {}
  void run();

 private:
  // The names to give a type that has to be made for the shape in hand.
  struct Place {
    const Type& owner;
    std::string_view part;
  };
  enum class Progress : std::uint8_t { Pending, Active, Done };
  struct Status {
    Progress progress = Progress::Pending;
    bool stays_alias = false;
    bool was_inlined = false;
  };
  class Flattening;

  // normalise.cpp
  Status& status(TypeId id);
  void finish(TypeId id);
  void finish_alias(TypeId id);
  void retire_aliases();
  Shape resolve(Shape shape, Place place);
  Shape inline_alias(Shape reference);
  Shape tidy(Shape shape, Place place);
  void resolve_inside(Facts& facts, Place place);
  void add_annotations(Facts& to, Facts annotations);
  TypeId invent(Type::Kind kind, Place place, const Node& origin);
  void charge(std::size_t nodes, Span where) { growth_.charge(nodes, where); }

  // intersect.cpp
  Shape intersect(Shape one, Shape other, Place place);
  Shape intersect_same_family(Shape one, Shape other, Place place);
  Shape intersect_objects(Shape one, Shape other, Place place);
  Shape intersect_taxonomies(Shape one, const Shape& other, Place place);
  Shape distribute(Shape choices, const Shape& other, Place place);
  void forget_untyped(Shape& shape);
  Shape opened(Shape shape);

  // unions.cpp
  Shape simplify_union(Shape shape, Place place);
  void merge_enum_branches(Shape& shape, Place place);
  static Fact as_alternatives(Shape choices, Tally& tally);

  // flatten.cpp
  void flatten(TypeId id);

  Schema& schema_;
  Tally& tally_;
  Supported supported_;
  std::deque<Status> statuses_;
  std::map<std::set<TypeId>, TypeId> intersections_;
  std::unordered_map<TypeId, std::set<TypeId>> parts_of_;
  std::set<TypeId> invented_;
  GrowthBudget growth_;
  int depth_ = 0;
  int open_aliases_ = 0;
};

}  // namespace coremodels::lowering
