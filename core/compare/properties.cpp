// The members of two objects, name by name.
#include <algorithm>
#include <span>

#include "core/compare/comparer.hpp"
#include "core/compare/wording.hpp"
#include "core/transform/accounting.hpp"

namespace coremodels::comparison {
namespace {

// Where absence is a state of its own, a default is only a note.
bool is_filled_in(const Side& side, const Property& property) {
  return property.element != nullptr &&
         (has(property.element->facts, Feature::Generated) ||
          (has(property.element->facts, Feature::Default) && !side.schema.tells_absent_from_null));
}

bool always_has_value(Side& side, const Property& property) {
  const Values& values = side.open(property.value);
  return property.is_required && (!values.nullable || values.is_untyped);
}

// Whether a reader can count on it.
bool is_always_there(Side& side, const Property& property) {
  return side.schema.tells_absent_from_null ? property.is_required : always_has_value(side, property);
}

bool must_be_given(Side& side, const Property& property) {
  return is_always_there(side, property) && !is_filled_in(side, property);
}

bool is_empty_when_absent(const Side& side, const Property& property) {
  return property.element != nullptr && coremodels::is_empty_when_absent(side.schema, *property.element);
}

const Type* own_record_of(Side& side, const Branch& object) {
  const std::vector<Layer> layers = side.layers_of(object);
  const auto own = std::find_if(layers.begin(), layers.end(), [](const Layer& layer) { return layer.via == kNoType; });
  return layers.empty() ? nullptr : (own != layers.end() ? *own : layers.front()).record;
}

const Facts& facts_of(const Property& property) {
  static const Facts none;
  return property.element != nullptr ? property.element->facts : none;
}

std::string digest_of(Side& side, const Property& property) {
  std::string digest;
  for (const Branch& branch : side.open(property.value).branches) {
    digest += text_of(side.schema, branch);
    for (const Reached<Fact>& fact : branch.facts) digest += text_of(side.schema, *fact.node);
  }
  return digest + (side.open(property.value).nullable ? "?" : "");
}

Effect directions_of(const Pairing& pairing, const Property& property) {
  Effect directions = kEither;
  for (const Shape* shape :
       pairing.directions_of != nullptr ? std::span(property.value) : std::span<const Shape* const>())
    directions = directions & pairing.directions_of(*shape);
  return directions.any() ? directions : kEither;
}

Property named_by_alias(Side& side, const Branch& object, const Element& element) {
  for (const std::string& alias : aliases_in(element.facts)) {
    if (Property found = side.property(object, alias); found.element != nullptr) return found;
  }
  return {};
}

}  // namespace

// In a direction that only one side has, the field is new or gone. Returns those that both have.
Effect Comparer::compare_directions(const Versions<Property>& property, Place place) {
  const Effect was = directions_of(context_.pairing, property.before);
  const Effect now = directions_of(context_.pairing, property.after);
  if (was == now || purpose_ != Purpose::List || property.after.element == nullptr) return was & now;
  const auto report_only_in = [&, reached = place.reached](Effect one, Effect other, Kind kind, Effect effect) {
    place.reached = reached & one & Effect{!other.tightens, !other.relaxes};
    if (place.reached.any()) report(kind, effect, place);
  };
  report_only_in(now, was, Kind::FieldAdded, {.tightens = property.after.is_required});
  report_only_in(was, now, Kind::FieldRemoved, {.relaxes = property.before.is_required});
  return was & now;
}

void Comparer::compare_properties(Pair pair, const std::vector<std::string_view>& names, const Place& place) {
  std::vector<Property> lost;
  std::vector<Property> gained;
  for (const std::string_view name : names) {
    Versions<Property> property{old_.property(*pair.before, name), new_.property(*pair.after, name)};
    if ((property.before.element == nullptr) == (property.after.element == nullptr)) {
      compare_property(
          pair, property, name,
          place.inside(name, property.after.element != nullptr ? property.after.element->where : place.where));
    } else {
      property.before.element != nullptr ? lost.push_back(std::move(property.before))
                                         : gained.push_back(std::move(property.after));
    }
  }
  if (context_.pairing.keys_of != nullptr || context_.pairing.follows_aliases) pair_renamed(pair, lost, gained, place);
  Newcomers newcomers;
  for (const Property& property : gained) {
    const Element& element = *property.element;
    report_unpaired(pair, {old_.property(*pair.before, element.name), property},
                    place.inside(element.name, element.where));
    if (!lost.empty()) newcomers.add(digest_of(new_, property), element.name);
  }
  for (const Property& property : lost) {
    const std::string& name = property.element->name;
    report_unpaired(pair, {property, new_.property(*pair.after, name)}, place.inside(name, place.where)).detail =
        gained.empty() ? "" : newcomers.hint_for(digest_of(old_, property), name);
  }
}

void Comparer::compare_property(Pair pair, const Versions<Property>& property, std::string_view name, Place place) {
  const Versions<Conjunction> shapes{property.before.value, property.after.value};
  const Route member{.step = Route::Step::Member, .holder = pair, .name = std::string(name)};
  place.element = {property.before.element, property.after.element};
  if (context_.pairing.directions_of != nullptr) place.reached = place.reached & compare_directions(property, place);
  const Fact* was_declared = find(facts_of(property.before), Feature::NativeType);
  const Fact* is_declared = find(facts_of(property.after), Feature::NativeType);
  if (context_.pairing.is_nominal && was_declared != nullptr && is_declared != nullptr &&
      was_declared->value.text() != is_declared->value.text()) {
    report(Kind::TypeChanged, kEither, place, "type", {was_declared->value.text(), is_declared->value.text()});
  } else if (is_settled(shapes, place)) {
    const bool is_other = property.before.is_required != property.after.is_required ||
                          is_filled_in(old_, property.before) != is_filled_in(new_, property.after);
    if (is_other) compare_presence(property, {}, along(place, member, shapes));
    compare_facts(facts_of(property.before), facts_of(property.after), {}, place);
  } else {
    place = along(std::move(place), member, shapes);
    const auto [was, now] = place.route->values;
    const bool says_null = !context_.absence_is_null && !was->is_untyped && !now->is_untyped;
    const Effect on_null =
        says_null ? Effect{was->nullable && !now->nullable, now->nullable && !was->nullable} : Effect{};
    compare_presence(property, on_null, place);
    compare_facts(facts_of(property.before), facts_of(property.after), {was->notes, now->notes}, place);
    compare_values(*was, *now, place, !says_null && !context_.absence_is_null);
  }
}

// That a field may be absent and that it may be null are one change, where they come together.
void Comparer::compare_presence(const Versions<Property>& property, Effect on_null, const Place& place) {
  const auto& [before, after] = property;
  Versions<bool> required{before.is_required, after.is_required};
  if (context_.absence_is_null) {
    const bool is_moot = is_empty_when_absent(old_, before) || is_empty_when_absent(new_, after);
    required =
        is_moot ? Versions<bool>{} : Versions<bool>{always_has_value(old_, before), always_has_value(new_, after)};
  }
  const Effect on_absence{required.after && !required.before, required.before && !required.after};
  for (const Effect effect : {kTightens, kRelaxes}) {
    const bool is_of_absence = (on_absence & effect).any();
    const bool is_of_null = (on_null & effect).any();
    if (!is_of_absence && !is_of_null) continue;
    Versions<std::string> text = is_of_absence && is_of_null ? Versions<std::string>{"optional or null", "required"}
                                 : is_of_absence             ? Versions<std::string>{"optional", "required"}
                                                             : Versions<std::string>{"nullable", "not null"};
    if (effect.relaxes) std::swap(text.before, text.after);
    report(effect.tightens ? Kind::NowRequired : Kind::NowOptional, effect, place, "field", std::move(text));
  }
  // A write that left it out now fails.
  if (!context_.is_across_formats && !(on_absence | on_null).any() && must_be_given(new_, after) &&
      !must_be_given(old_, before)) {
    const Fact* filler = find(facts_of(before), Feature::Default);
    if (filler == nullptr) filler = find(facts_of(before), Feature::Generated);
    if (filler == nullptr) return;
    Change& change = report(Kind::ConstraintTightened, kTightens, place, std::string(describe(filler->feature).noun),
                            {text_of(old_.schema, *filler), ""});
    change.fact.before = filler;
    change.feature = filler->feature;
    change.detail = "A write that leaves the field out now fails.";
    told_.insert(filler);
  }
}

// The side that does not declare the name holds it to its rule for the rest.
Change& Comparer::report_unpaired(Pair pair, const Versions<Property>& property, const Place& place) {
  const bool is_new = property.after.element != nullptr;
  const Element& element = *(is_new ? property.after : property.before).element;
  const Place there = along(place, {.step = Route::Step::Member, .holder = pair, .name = element.name},
                            {property.before.value, property.after.value});
  const auto [was, now] = there.route->values;
  Effect effect{must_be_given(new_, property.after) && !property.before.is_required,
                is_always_there(old_, property.before) && !property.after.is_required};
  const bool is_open = is_any(is_new ? *was : *now);
  // A table with no word on further columns is not closed to them as a JSON Schema can be.
  const bool is_only_unsaid = is_new && !old_.schema.tells_absent_from_null && is_empty(*was);
  if (purpose_ == Purpose::Strict || (!is_open && !is_only_unsaid))
    effect = effect | relate(context_, old_, *was, new_, *now);
  const std::string type = text_of((is_new ? new_ : old_).schema, is_new ? *now : *was);
  Change& change = report(is_new ? Kind::FieldAdded : Kind::FieldRemoved, effect, there, "",
                          {is_new ? "" : type, is_new ? type : ""});
  change.reached = change.reached & directions_of(context_.pairing, is_new ? property.after : property.before);
  change.element = {property.before.element, property.after.element};
  change.type = {is_new ? own_record_of(old_, *pair.before) : property.before.record,
                 is_new ? property.after.record : own_record_of(new_, *pair.after)};
  return change;
}

// A reader finds a field by its alias. In the other direction the field is still gone, or new.
void Comparer::pair_renamed(Pair pair, std::vector<Property>& lost, std::vector<Property>& gained, const Place& place) {
  const Pairing& pairing = context_.pairing;
  std::map<std::string, std::string_view> old_names;  // by a key of theirs
  for (const Property& property : lost) {
    for (const std::string& key :
         pairing.keys_of != nullptr ? pairing.keys_of(*property.element) : aliases_in(property.element->facts))
      old_names.try_emplace(key, property.element->name);
  }
  std::set<const Element*> paired;
  std::erase_if(gained, [&](const Property& after) {
    const Element& element = *after.element;
    Property before = pairing.follows_aliases ? named_by_alias(old_, *pair.before, element) : Property();
    Effect reached{before.element != nullptr, false};
    for (const std::string& key : pairing.keys_of != nullptr ? pairing.keys_of(element) : std::vector{element.name}) {
      const auto known = old_names.find(key);
      if (known == old_names.end() || (before.element != nullptr && before.element->name != known->second)) continue;
      before = old_.property(*pair.before, known->second);
      reached = reached | (pairing.follows_aliases ? kRelaxes : kEither);
    }
    if (before.element == nullptr) return false;
    const bool is_gone = new_.property(*pair.after, before.element->name).element == nullptr;
    const Effect unknown_to{!reached.tightens, !reached.relaxes && is_gone};
    Change& renamed =
        report(Kind::FieldRenamed, pairing.follows_aliases ? unknown_to : kEither,
               place.inside(before.element->name, element.where), "name", {before.element->name, element.name});
    renamed.element = {before.element, &element};
    renamed.type = {before.record, after.record};
    paired.insert(before.element);
    Place there = place.inside(element.name, element.where);
    there.reached = there.reached & reached;
    compare_property(pair, {before, after}, element.name, there);
    return true;
  });
  std::erase_if(lost, [&](const Property& property) { return paired.contains(property.element); });
}

}  // namespace coremodels::comparison
