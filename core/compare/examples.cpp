#include "core/compare/examples.hpp"

#include "core/compare/comparer.hpp"
#include "core/compare/samples.hpp"
#include "core/text/json.hpp"

namespace coremodels::comparison {
namespace {

constexpr std::size_t kLongest = 4000;  // bytes; a larger one ends no argument
constexpr int kMostTried = 8;           // of the values that tell the sides apart at the place itself

class Search {
 public:
  Search(Side& before, Side& after, bool is_valid_before)
      : is_valid_before_(is_valid_before),
        taker_(is_valid_before ? before : after),
        refuser_(is_valid_before ? after : before),
        samples_(taker_, refuser_) {}

  std::optional<Value> run(const Change& change) {
    const Route& route = *change.route;
    const bool is_of_presence = change.kind == Kind::FieldAdded || change.kind == Kind::FieldRemoved ||
                                change.kind == Kind::NowRequired || change.kind == Kind::NowOptional;
    if (is_of_presence && route.step == Route::Step::Member &&
        refuser_.property(*other(route.holder), route.name).is_required &&
        !taker_.property(*own(route.holder), route.name).is_required) {
      if (std::optional<Value> document = wrap(route, std::nullopt)) return document;
    }
    std::optional<Value> document;
    int tried = 0;
    const auto visit = [&](const Value& value) {
      if (tells_apart(route, value) && ++tried <= kMostTried) document = wrap(route, value);
      return document || tried >= kMostTried;
    };
    const bool is_of_null = change.kind == Kind::NowRequired || change.kind == Kind::NowOptional;
    if (!is_of_null || !visit(Value())) samples_.of_values(*own(route.values), *other(route.values), visit);
    return document;
  }

 private:
  template <class Thing>
  Thing own(Versions<Thing> versions) const {
    return is_valid_before_ ? versions.before : versions.after;
  }
  template <class Thing>
  Thing other(Versions<Thing> versions) const {
    return is_valid_before_ ? versions.after : versions.before;
  }

  bool tells_apart(const Route& route, const Value& value) {
    return taker_.fit(*own(route.values), value) == Fit::Yes && refuser_.fit(*other(route.values), value) == Fit::No;
  }

  // The whole document that has `value` at the end of the route, or lacks the member there.
  std::optional<Value> wrap(const Route& route, const std::optional<Value>& value) {
    if (route.step == Route::Step::Dataset)
      return route.up == nullptr && compact_json(*value).size() <= kLongest ? value : std::nullopt;
    std::optional<Value> holder;
    const auto visit = [&](const Value& candidate) {
      if (tells_apart(*route.up, candidate)) holder = candidate;
      return holder.has_value();
    };
    const Branch& taking = *own(route.holder);
    if (route.step == Route::Step::Item) {
      samples_.of_list(taking, other(route.holder), Samples::Item{route.index, *value}, visit);
    } else {
      const std::string name = route.step == Route::Step::Member
                                   ? route.name
                                   : samples_.unused_name(taking, other(route.holder), route.name);
      samples_.of_object(taking, other(route.holder), Samples::Member{name, value}, visit);
    }
    return holder ? wrap(*route.up, holder) : std::nullopt;
  }

  bool is_valid_before_;
  Side& taker_;
  Side& refuser_;
  Samples samples_;
};

}  // namespace

std::optional<Value> find_example(Side& before, Side& after, const Change& change, bool is_valid_before) {
  return Search(before, after, is_valid_before).run(change);
}

}  // namespace coremodels::comparison
