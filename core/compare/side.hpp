#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/compare/digests.hpp"
#include "core/compare/pairing.hpp"
#include "core/model/estate.hpp"
#include "core/model/regex_matcher.hpp"

// The normal form in which schemas are compared: the values that a place holds, as alternatives of one sort each, with
// references followed and intersections merged. It is worked out one level at a time, when asked for, and copies no
// node. So cycles need no care, and a base type is not multiplied by its heirs.
namespace coremodels::comparison {

// A value has to match all. None is any value.
using Conjunction = std::vector<const Shape*>;

enum class Sort : std::uint8_t { Boolean, Number, Text, List, Object };
std::optional<Sort> sort_of(const Value& value);  // none for null

constexpr TypeId kNoType = SIZE_MAX;

// `via` is the outermost dataset through which the node was reached. If the other side has it too, a change to the
// node is that dataset's, and is not told again here.
template <class Thing>
struct Reached {
  const Thing* node;
  TypeId via = kNoType;

  const Thing* operator->() const { return node; }
  bool operator==(const Reached&) const = default;
};
using Part = Reached<Shape>;  // a scalar, a list, a map, or a reference to a record or taxonomy
using ReachedFacts = std::vector<Reached<Fact>>;

// A rule that is made of other schemas, such as `not`, `if` or a choice. It is one of these three.
struct Condition {
  const Fact* fact = nullptr;
  const Shape* shape = nullptr;
  const Choice* choice = nullptr;
  const Facts* siblings = nullptr;  // of the fact, among which an `if` finds its `then`
  const Type* record = nullptr;     // of the choice
  TypeId via = kNoType;

  bool operator==(const Condition&) const = default;
};

// Values by their canonical JSON.
using Listing = std::map<std::string, Value>;

struct Branch {
  // What holds the members that none of `scope` declares.
  struct Unevaluated {
    const Fact* fact;
    std::vector<Part> scope;
    TypeId via = kNoType;
  };

  bool is_bare() const { return parts.empty() && facts.empty() && conditions.empty() && unevaluated.empty(); }
  // The dataset that says all that is said of it, if one does.
  TypeId sole_via() const;
  // Whether both stand in one `oneOf`, which refuses a value that they share.
  bool excludes(const Branch& other) const;

  Sort sort;
  Scalar scalar{};
  std::vector<Part> parts{};
  ReachedFacts facts{};
  std::vector<Condition> conditions{};
  std::vector<Unevaluated> unevaluated{};
  std::vector<std::pair<const void*, std::size_t>> picks{};  // each `oneOf` that it stands in, and its place there
  const Type* named = nullptr;                               // the innermost type with a name of its own
  mutable std::optional<std::shared_ptr<const Listing>> listing{};
};

struct Values {
  bool nullable = false;
  bool is_untyped = false;  // no keyword names a type, so it takes all that its rules do not test
  std::vector<Branch> branches{};
  ReachedFacts notes{};  // the facts with a bearing that are no rules
};

// A record that an object is held to: one that it refers to, or an ancestor of that.
struct Layer {
  const Type* record;
  TypeId via;
};

// What an object says of one name.
struct Property {
  const Element* element = nullptr;  // null if it is not declared
  const Type* record = nullptr;
  Conjunction value{};
  bool is_required = false;
};

// Whether a value is valid. Native rules and formats are not run, and leave it unknown.
enum class Fit : std::uint8_t { No, Unknown, Yes };

// One of the two things that are compared. The estate must outlive it, unchanged.
class Side {
 public:
  Side(const Estate& whole, BearingOf bearing);

  // open.cpp
  const Values& open(const Conjunction& shapes);
  // What a dataset holds, with nothing reached via itself.
  const Values& open_dataset(TypeId id);
  const Shape& reference_to(TypeId id);
  TypeId id_of(const Type& type);

  // members.cpp
  std::vector<Layer> layers_of(const Branch& object);
  Property property(const Branch& object, std::string_view name);
  // Of the names that no record declares and no pattern matches, as far as the parts that `is_left_out` spares say.
  Conjunction undeclared(const Branch& object, const std::function<bool(TypeId via)>& is_left_out = nullptr) const;
  std::vector<Reached<Fact>> patterns_of(const Branch& object) const;
  Conjunction item(const Branch& list, std::size_t index) const;
  static std::size_t count_positions(const Branch& list);  // the leading items, which have types of their own

  // fit.cpp
  Fit fit(const Conjunction& shapes, const Value& value) { return fit(open(shapes), value); }
  Fit fit(const Values& values, const Value& value);
  Fit fit(const Branch& branch, const Value& value);
  // All its values, if it lists them; else null.
  const Listing* listing_of(const Branch& branch);
  Fit matches(const std::string& pattern, std::string_view text);

  const Digests& digests();  // of all that a node reaches

  const Estate& estate;
  const Schema& schema;
  BearingOf bearing_of;
  std::int64_t checks_left = INT64_MAX;  // after these, each fit is unknown

 private:
  friend class Opener;
  friend class Checker;

  const Element* element_named(const Type& record, std::string_view name);
  const std::vector<TypeId>& ancestry(TypeId record);  // itself first
  std::shared_ptr<const Listing> own_listing(const Node& owner, Sort sort,
                                             const std::function<std::vector<Value>()>& values);

  std::vector<bool> is_dataset_;
  std::map<Conjunction, Values> opened_;
  std::unordered_map<TypeId, Values> definitions_;
  std::vector<bool> is_being_opened_;
  std::unordered_map<TypeId, Shape> references_;
  std::unordered_map<const Type*, TypeId> ids_;
  std::unordered_map<TypeId, std::vector<TypeId>> ancestries_;
  std::unordered_map<const Type*, std::unordered_map<std::string_view, const Element*>> elements_;
  std::map<std::pair<const Node*, Sort>, std::shared_ptr<const Listing>> listings_;
  std::unordered_map<std::string, regex::Matcher> matchers_;
  std::optional<Digests> digests_;
  std::vector<std::pair<const Branch*, const Value*>> checking_;
  std::int64_t checks_for_value_ = 0;
  std::size_t growth_ = 0;
  int depth_ = 0;
};

bool is_any(const Values& values);  // it takes every value but perhaps null
bool is_empty(const Values& values);
std::set<TypeId> datasets_in(const Values& values);            // each `via`
std::vector<std::string> members_of(const Condition& choice);  // sorted
bool is_dependency(const Fact& fact);  // `dependentRequired`: its value gives a name the names that it needs

}  // namespace coremodels::comparison
