#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/compare/change.hpp"
#include "core/compare/likeness.hpp"
#include "core/compare/sharing.hpp"
#include "core/compare/side.hpp"

namespace coremodels {

// The way from a dataset down to a place, along which an example is built.
struct Route {
  enum class Step : std::uint8_t { Dataset, Member, Undeclared, Item };

  Step step = Step::Dataset;
  const Route* up = nullptr;
  Versions<const comparison::Branch*> holder{};  // the object or list, among the values of `up`
  std::string name{};                            // of a member; for an undeclared one, a pattern that it matches
  std::size_t index = 0;
  Versions<const comparison::Values*> values{};
};

}  // namespace coremodels

namespace coremodels::comparison {

using Kind = Change::Kind;

struct Place {
  Place inside(std::string_view name, Span there) const;
  Place part_of(std::string title) const;

  Use at;
  Span where{};
  Sharing::Node node = 0;
  std::string part{};
  Effect reached = kEither;  // from the start of `node`
  const Route* route = nullptr;
  Versions<const Element*> element{};
};

// What a comparison and the questions that it asks share.
struct Context {
  using Question = std::tuple<const void*, const void*, bool>;  // two nodes, and whether it is strict

  Pairing pairing;
  bool is_across_formats = false;
  bool absence_is_null = false;  // what one format spells as an absent field, the other spells as null
  std::map<Question, Effect> answers{};
  std::int64_t steps_left = 1'000'000;  // of all questions; after that each has the worst answer
  int depth = 0;
};

// Walks two sides in step. It lists the changes, or it answers a question: how do the values of two nodes relate?
class Comparer {
 public:
  enum class Purpose : std::uint8_t {
    List,
    Strict,
    Lenient,  // a new or lost optional property of an open record has no effect, as in a listing
  };

  Comparer(Side& before, Side& after, Context& context, Purpose purpose)
      : old_(before), new_(after), context_(context), purpose_(purpose) {}

  std::vector<Change> list_changes();  // datasets.cpp

  // What going from the first node to the second does to valid data. The sides may be one.
  static Effect relate(Context& context, Side& one, const Values& its, Side& other, const Values& others);
  static Effect relate(Context& context, Side& one, const Branch& its, Side& other, const Branch& others,
                       Purpose purpose = Purpose::Strict);

 private:
  using Branches = std::vector<const Branch*>;
  using Pair = Versions<const Branch*>;
  struct Task {
    Pair pair;
    Place place;
  };
  // The datasets that both branches hold, whose changes are their own.
  struct Shared {
    std::set<TypeId> before;
    std::set<TypeId> after;
  };

  // datasets.cpp
  void pair_datasets();
  void compare_dataset(const Dataset& before, const Dataset& after);
  void report_unpaired_datasets();
  void compare_schema_facts();
  bool are_partners(TypeId before, TypeId after) const;
  void note_use(TypeId dataset, const Place& place);
  void note_inlining(const Values& was, const Values& now);

  // comparer.cpp
  Change& report(Kind kind, Effect effect, const Place& place, std::string what = {}, Versions<std::string> text = {});
  Place along(Place place, Route route, const Versions<Conjunction>& shapes);
  void compare_shapes(const Versions<Conjunction>& shapes, const Place& place, Route route);
  bool is_settled(const Versions<Conjunction>& shapes, const Place& place);
  void enqueue(Pair pair, const Place& place);
  void compare_branches(Pair pair, const Place& place);
  void drain();
  static Effect ask(Context& context, Side& one, Side& other, const Context::Question& question,
                    const std::function<void(Comparer&)>& start);

  // alternatives.cpp
  void compare_values(const Values& was, const Values& now, const Place& place, bool with_null);
  void compare_alternatives(const Values& was, const Values& now, const Place& place);
  void pair_shared(Branches& lost, Branches& gained, const Place& place);
  void pair_named(Branches& lost, Branches& gained, const Place& place);
  void pair_by(const std::function<std::string(Side&, const Branch&)>& key_of, Branches& lost, Branches& gained,
               const Place& place);
  void pair_by_cover(const Values& was, const Values& now, Branches& lost, Branches& gained, const Place& place);
  void report_unpaired(const Values& was, const Values& now, const Branches& lost, const Branches& gained,
                       const Place& place);
  void compare_names(const Type& before, const Type& after, const Place& place);

  // overlaps.cpp
  void compare_overlaps(const Values& was, const Values& now, const Place& place);

  // scalars.cpp
  bool compare_types(Pair pair, const Place& place);
  bool compare_listed(Pair pair, const Place& place);
  void compare_listings(const Listing& was, const Listing& now, Versions<const Type*> types, const Place& place);
  void compare_terms(const Type& was, const Type& now, const Place& place);

  // containers.cpp
  void compare_lists(Pair pair, const Place& place);
  bool compare_objects(Pair pair, const Shared& shared, const Place& place);
  std::vector<std::string_view> names_to_compare(Pair pair, const Shared& shared);
  const std::vector<std::string_view>& names_gained_or_lost(TypeId dataset);
  void compare_undeclared(Pair pair, const Shared& shared, const Place& place);
  Shared shared_by(Pair pair, const Place& place);

  // properties.cpp
  void compare_properties(Pair pair, const std::vector<std::string_view>& names, const Place& place);
  void compare_property(Pair pair, const Versions<Property>& property, std::string_view name, Place place);
  Effect compare_directions(const Versions<Property>& property, Place place);
  void compare_presence(const Versions<Property>& property, Effect on_null, const Place& place);
  Change& report_unpaired(Pair pair, const Versions<Property>& property, const Place& place);
  void pair_renamed(Pair pair, std::vector<Property>& lost, std::vector<Property>& gained, const Place& place);

  // rules.cpp
  void compare_rules(Versions<ReachedFacts> facts, Pair pair, bool are_listed, const Place& place);
  void compare_limits(Pair pair, const Place& place);
  // Those of an element or a term, with the notes of what it holds.
  void compare_facts(const Facts& before, const Facts& after, Versions<ReachedFacts> notes, const Place& place);
  void compare_notes(Versions<ReachedFacts> notes, const Place& place);

  // conditions.cpp
  void compare_conditions(Pair pair, const Shared& shared, const Place& place);

  Side& old_;
  Side& new_;
  Context& context_;
  Purpose purpose_;

  std::vector<Change> changes_;
  std::vector<Sharing::Node> nodes_;  // of each change
  std::set<const Fact*> told_;        // notes that a change of another kind has spoken of
  Change unlisted_{};
  Effect answer_;

  std::deque<Task> tasks_;
  std::deque<Route> routes_;
  std::map<std::vector<std::uintptr_t>, Sharing::Node> met_;
  Sharing sharing_;
  std::vector<Versions<const Dataset*>> datasets_;  // with a null for one that is gone or new
  std::vector<TypeId> partners_;                    // of each old type
  std::vector<Sharing::Node> nodes_of_datasets_;    // by old type
  std::vector<bool> is_newcomer_;                   // by new type
  std::vector<bool> is_inlined_;                    // by old type
  std::map<TypeId, std::vector<std::string_view>> names_gained_or_lost_;
};

// Whether no value is of both. False where that cannot be shown.
bool are_disjoint(Side& one, const Branch& its, Side& other, const Branch& others, int depth = 0);
bool are_disjoint(Side& one, const Values& its, Side& other, const Values& others, int depth = 0);
// The required members that have one value, which is how the records of a union are told apart. Empty for none.
std::string tag_of(Side& side, const Branch& object);

}  // namespace coremodels::comparison
