// The walk: from two places to the pairs of branches in them, each of which is compared once.
#include "core/compare/comparer.hpp"

#include <algorithm>

#include "core/text/limits.hpp"

namespace coremodels::comparison {
namespace {

struct SoleReference {
  TypeId target = kNoType;
  bool nullable = false;
};

// Sees through `anyOf: [X, null]` and `allOf: [X]`, which add no more than null to a reference.
SoleReference sole_reference(const Side& side, const Shape& shape) {
  const Shape* inner = nullptr;
  bool nullable = shape.nullable && !shape.is(Shape::Kind::Any);
  for (const Fact& fact : shape.facts) {
    const bool wraps =
        fact.feature == Feature::AllOf && fact.shapes.size() == 1 && shape.is(Shape::Kind::Any) && inner == nullptr;
    if (wraps) inner = &fact.shapes.front();
    if (!wraps && side.bearing_of(fact) != Bearing::None) return {};
  }
  if (shape.is(Shape::Kind::Reference)) return {shape.target, nullable};
  for (const Shape& member : shape.members) {
    if (!shape.is(Shape::Kind::Union) || (!member.is(Shape::Kind::Never) && std::exchange(inner, &member) != nullptr))
      return {};
    nullable |= member.is(Shape::Kind::Never) && member.nullable;
  }
  if (inner == nullptr) return {};
  const SoleReference found = sole_reference(side, *inner);
  return {found.target, found.nullable || nullable};
}

void add_identity(const Branch& branch, std::vector<std::uintptr_t>& key) {
  const auto add = [&](const void* node, TypeId via) {
    key.insert(key.end(), {reinterpret_cast<std::uintptr_t>(node), via});
  };
  for (const Part& part : branch.parts) add(part.node, part.via);
  for (const Reached<Fact>& fact : branch.facts) add(fact.node, fact.via);
  for (const Branch::Unevaluated& rule : branch.unevaluated) add(rule.fact, rule.via);
  for (const Condition& condition : branch.conditions)
    add(condition.fact != nullptr    ? condition.fact
        : condition.shape != nullptr ? static_cast<const Node*>(condition.shape)
                                     : condition.choice,
        condition.via);
  add(nullptr, static_cast<TypeId>(branch.sort));
}

template <class Item>
std::vector<Item> without(std::vector<Item> items, const std::set<TypeId>& vias) {
  std::erase_if(items, [&](const Item& item) { return vias.contains(item.via); });
  return items;
}

}  // namespace

Place Place::inside(std::string_view name, Span there) const {
  return {{at.dataset, field_subject(at.field, name)}, there, node, "", reached, route};
}

Place Place::part_of(std::string title) const { return {at, where, node, std::move(title), reached, route, element}; }

Change& Comparer::report(Kind kind, Effect effect, const Place& place, std::string what, Versions<std::string> text) {
  answer_ = answer_ | effect;
  if (purpose_ != Purpose::List) return unlisted_;
  nodes_.push_back(place.node);
  return changes_.emplace_back(Change{.kind = kind,
                                      .effect = effect,
                                      .dataset = place.at.dataset,
                                      .field = place.at.field,
                                      .part = place.part,
                                      .what = std::move(what),
                                      .text = std::move(text),
                                      .where = place.where,
                                      .element = place.element,
                                      .reached = place.reached,
                                      .route = place.route});
}

// The place one step further, where the shapes stand.
Place Comparer::along(Place place, Route route, const Versions<Conjunction>& shapes) {
  route.up = place.route;
  route.values = {&old_.open(shapes.before), &new_.open(shapes.after)};
  place.route = &routes_.emplace_back(std::move(route));
  return place;
}

void Comparer::compare_shapes(const Versions<Conjunction>& shapes, const Place& place, Route route) {
  if (is_settled(shapes, place)) return;
  const Place there = along(place, std::move(route), shapes);
  const auto [was, now] = there.route->values;
  compare_notes({was->notes, now->notes}, there);
  compare_values(*was, *now, there, true);
}

// Most places hold a plain scalar, or refer to a dataset that has its own turn.
bool Comparer::is_settled(const Versions<Conjunction>& shapes, const Place& place) {
  if (shapes.before.size() != 1 || shapes.after.size() != 1) return shapes.before.empty() && shapes.after.empty();
  if (are_plainly_same(old_, *shapes.before.front(), new_, *shapes.after.front())) return true;
  const SoleReference was = sole_reference(old_, *shapes.before.front());
  const SoleReference now = sole_reference(new_, *shapes.after.front());
  if (!are_partners(was.target, now.target) || was.nullable != now.nullable) return false;
  note_use(was.target, place);
  return true;
}

void Comparer::enqueue(Pair pair, const Place& place) {
  std::vector<std::uintptr_t> key;
  add_identity(*pair.before, key);
  add_identity(*pair.after, key);
  const auto [entry, is_new] = met_.try_emplace(std::move(key));
  if (is_new) {
    const Type* named = pair.after->named;
    const Span where = named != nullptr && named->where.source != nullptr ? named->where : place.where;
    entry->second = sharing_.add_type(place.at);
    tasks_.push_back({pair, {place.at, where, entry->second, place.part, kEither, place.route, place.element}});
  }
  if (purpose_ == Purpose::List) sharing_.add_use(entry->second, place.node, place.at, place.reached);
}

// Breadth first, so that a type is told at its shortest subject, and a long chain of types takes no stack.
void Comparer::drain() {
  for (; !tasks_.empty(); tasks_.pop_front()) {
    if (purpose_ != Purpose::List && --context_.steps_left < 0) answer_ = kEither;
    if (purpose_ != Purpose::List && answer_ == kEither) return;
    compare_branches(tasks_.front().pair, tasks_.front().place);
  }
}

void Comparer::compare_branches(Pair pair, const Place& place) {
  const auto [was, now] = pair;
  if (context_.pairing.is_nominal && was->named != nullptr && now->named != nullptr)
    compare_names(*was->named, *now->named, place);
  if (!compare_types(pair, place)) return;
  const bool are_listed = compare_listed(pair, place);
  const Shared shared = was->sort == Sort::Object ? shared_by(pair, place) : Shared{};
  if (!are_listed) {
    if (was->sort == Sort::Object && !compare_objects(pair, shared, place)) return;
    if (was->sort == Sort::List) compare_lists(pair, place);
    compare_limits(pair, place);
    compare_conditions(pair, shared, place);
  }
  compare_rules({without(was->facts, shared.before), without(now->facts, shared.after)}, pair, are_listed, place);
}

Effect Comparer::relate(Context& context, Side& one, const Values& its, Side& other, const Values& others) {
  return ask(context, one, other, {&its, &others, true},
             [&](Comparer& comparer) { comparer.compare_values(its, others, {}, true); });
}

Effect Comparer::relate(Context& context, Side& one, const Branch& its, Side& other, const Branch& others,
                        Purpose purpose) {
  if (its.sort != others.sort) return kEither;
  return ask(context, one, other, {&its, &others, purpose == Purpose::Strict}, [&](Comparer& comparer) {
    comparer.enqueue({&its, &others}, {});
  });
}

// A question that comes up again while it is being answered adds nothing to the answer.
Effect Comparer::ask(Context& context, Side& one, Side& other, const Context::Question& question,
                     const std::function<void(Comparer&)>& start) {
  constexpr int kMostNested = 64;
  if (context.depth >= kMostNested || --context.steps_left < 0) return kEither;
  const auto [entry, is_new] = context.answers.try_emplace(question);
  if (!is_new) return entry->second;
  const DepthGuard guard(context.depth, {});
  Comparer comparer(one, other, context, std::get<bool>(question) ? Purpose::Strict : Purpose::Lenient);
  start(comparer);
  comparer.drain();
  return entry->second = comparer.answer_;
}

}  // namespace coremodels::comparison
