// `not`, `if`, choices and dependencies. Each side's become a formula over what an object has, so that two ways to say
// one thing are equal, and a rule that the old ones imply is no tightening.
#include <algorithm>

#include "core/compare/comparer.hpp"
#include "core/compare/formula.hpp"
#include "core/compare/wording.hpp"
#include "core/text/limits.hpp"

namespace coremodels::comparison {
namespace {

using Id = Formulas::Id;

class Translator {
 public:
  Translator(Context& context, Sort sort) : context_(context), sort_(sort) {}

  Id of(Side& side, const Condition& condition) {
    if (condition.choice != nullptr) {
      std::vector<Id> members;
      for (const std::string& name : members_of(condition)) members.push_back(present(name));
      return condition.choice->required ? formulas.exactly_one(members) : formulas.at_most_one(members);
    }
    if (condition.shape == nullptr) return of(side, *condition.fact, condition.siblings);
    const Shape& shape = *condition.shape;
    return shape.is(Shape::Kind::Union) ? alternatives(side, shape.members, has(shape.facts, Feature::Exclusive))
                                        : of(side, shape);
  }

  // What the branch's own declarations settle of the variables so far.
  Id given(Side& side, const Branch& branch) {
    std::vector<Id> known = axioms_;
    for (const auto& [name, variable] : present_) {
      const Property property = side.property(branch, name);
      if (property.is_required) known.push_back(variable);
      if (is_empty(side.open(property.value))) known.push_back(formulas.negation(variable));
    }
    for (const auto& [slot, tests] : tests_) {
      for (const Test& test : tests) {
        if (slot.first == Slot::Member) settle(side, side.open(side.property(branch, slot.second).value), test, known);
        if (slot.first != Slot::Whole) continue;
        Values own;
        own.branches.push_back(branch);
        if (are_disjoint(side, own, *test.side, *test.values)) known.push_back(formulas.negation(test.variable));
      }
    }
    return formulas.all(std::move(known));
  }

  Formulas formulas;

 private:
  enum class Slot : std::uint8_t { Whole, Member, SomeItem, EachName };
  // That what stands in a slot is one of these values.
  struct Test {
    Side* side;
    const Values* values;
    Id variable;
  };

  void settle(Side& side, const Values& own, const Test& test, std::vector<Id>& known) {
    if (are_disjoint(side, own, *test.side, *test.values)) {
      known.push_back(formulas.negation(test.variable));
    } else if (!Comparer::relate(context_, side, own, *test.side, *test.values).tightens) {
      known.push_back(test.variable);
    }
  }

  Id variable_in(std::map<std::string, Id>& variables, const std::string& name) {
    const auto [entry, is_new] = variables.try_emplace(name);
    return is_new ? entry->second = formulas.variable() : entry->second;
  }
  Id present(const std::string& name) { return variable_in(present_, name); }

  Id all_present(const Value& names) {
    std::vector<Id> each;
    for (const Value& name : names.items()) each.push_back(present(name.text()));
    return formulas.all(std::move(each));
  }

  Id test(Slot slot, const std::string& name, Side& side, const Shape& shape) {
    const Values& values = side.open({&shape});
    std::vector<Test>& others = tests_[{slot, name}];
    const Id variable = formulas.variable();
    for (const Test& other : others) {
      const Effect effect = Comparer::relate(context_, *other.side, *other.values, side, values);
      if (!effect.any()) return other.variable;
      if (!effect.tightens) axioms_.push_back(formulas.implication(other.variable, variable));
      if (!effect.relaxes) axioms_.push_back(formulas.implication(variable, other.variable));
      if (slot <= Slot::Member && are_disjoint(*other.side, *other.values, side, values))
        axioms_.push_back(formulas.at_most_one({other.variable, variable}));
    }
    return others.emplace_back(Test{&side, &values, variable}).variable;
  }

  Id alternatives(Side& side, const std::vector<Shape>& shapes, bool is_exclusive) {
    std::vector<Id> each = collect(shapes, [&](const Shape& shape) { return of(side, shape); });
    return is_exclusive ? formulas.exactly_one(each) : formulas.any(std::move(each));
  }

  Id of(Side& side, const Shape& shape) {
    constexpr int kDeepest = 16;
    const Values& values = side.open({&shape});
    std::vector<const Branch*> branches;
    for (const Branch& branch : values.branches) {
      if (branch.sort == sort_) branches.push_back(&branch);
    }
    if (branches.empty()) return formulas.any({});
    if (branches.size() == 1 && branches.front()->is_bare()) return formulas.all({});
    if (branches.size() > 1 || sort_ != Sort::Object || depth_ > kDeepest ||
        !is_only_of_members(side, *branches.front()))
      return test(Slot::Whole, "", side, shape);
    const DepthGuard guard(depth_, shape.where);
    const Branch& object = *branches.front();
    std::vector<Id> each;
    for (const Layer& layer : side.layers_of(object)) {
      for (const Element& element : layer.record->elements) {
        const Id is_present = present(element.name);
        if (element.required) each.push_back(is_present);
        if (!is_any(side.open({&element.shape})))
          each.push_back(formulas.implication(is_present, test(Slot::Member, element.name, side, element.shape)));
      }
    }
    for (const Reached<Fact>& fact : object.facts)
      each.push_back(fact->feature == Feature::RequiredNames ? all_present(fact->value) : opaque(side, *fact.node));
    for (const Condition& condition : object.conditions) each.push_back(of(side, condition));
    return formulas.all(std::move(each));
  }

  static bool is_only_of_members(Side& side, const Branch& object) {
    return side.patterns_of(object).empty() && object.unevaluated.empty() && is_any(side.open(side.undeclared(object)));
  }

  Id opaque(Side& side, const Fact& fact) {
    return variable_in(opaque_, std::string(describe(fact.feature).name) + digest_of(side, fact));
  }

  Id of(Side& side, const Fact& fact, const Facts* siblings) {
    if (fact.feature == Feature::AnyOf || fact.feature == Feature::OneOf)
      return alternatives(side, fact.shapes, fact.feature == Feature::OneOf);
    if (is_dependency(fact)) {
      std::vector<Id> each;
      for (const Member& needs : fact.value.members())
        each.push_back(formulas.implication(present(needs.key), all_present(needs.value)));
      return formulas.all(std::move(each));
    }
    const Shape& shape = fact.shapes.front();
    if (fact.feature == Feature::Consequence) return formulas.implication(present(fact.value.text()), of(side, shape));
    if (fact.key == "not") return formulas.negation(of(side, shape));
    if (fact.key == "propertyNames") return test(Slot::EachName, "", side, shape);
    if (fact.key == "contains")
      return find(*siblings, Feature::NativeConstraint, "maxContains") != nullptr
                 ? opaque(side, fact)
                 : test(Slot::SomeItem, "", side, shape);
    const Id holds = of(side, shape);
    const auto consequence = [&](const char* key) {
      const Fact* found = find(*siblings, Feature::Consequence, key);
      return found != nullptr ? of(side, found->shapes.front()) : formulas.all({});
    };
    return formulas.all({formulas.implication(holds, consequence("then")), formulas.any({holds, consequence("else")})});
  }

  Context& context_;
  Sort sort_;
  std::map<std::string, Id> present_;
  std::map<std::string, Id> opaque_;
  std::map<std::pair<Slot, std::string>, std::vector<Test>> tests_;
  std::vector<Id> axioms_;
  int depth_ = 0;
};

using Conditions = std::map<std::string, const Condition*>;  // by digest

Conditions own_conditions(Side& side, const Branch& branch, const std::set<TypeId>& shared) {
  Conditions own;
  for (const Condition& condition : branch.conditions) {
    if (!shared.contains(condition.via)) own.emplace(digest_of(side, condition), &condition);
  }
  return own;
}

std::string text_of(const Schema& schema, const Conditions& conditions) {
  std::vector<std::string> texts;
  for (const auto& [digest, condition] : conditions) texts.push_back(comparison::text_of(schema, *condition));
  return listed(texts, "; ");
}

}  // namespace

void Comparer::compare_conditions(Pair pair, const Shared& shared, const Place& place) {
  Conditions was = own_conditions(old_, *pair.before, shared.before);
  Conditions now = own_conditions(new_, *pair.after, shared.after);
  std::erase_if(was, [&](const auto& entry) { return now.erase(entry.first) > 0; });
  if (was.empty() && now.empty()) return;

  Translator translator(context_, pair.before->sort);
  Formulas& formulas = translator.formulas;
  const auto translate = [&](Side& side, const Conditions& conditions) {
    std::vector<Id> each;
    for (const auto& [digest, condition] : conditions) each.push_back(translator.of(side, *condition));
    return each;
  };
  const Versions<std::vector<Id>> rules{translate(old_, was), translate(new_, now)};
  const auto refuses_some = [&](const std::vector<Id>& refusing, Side& side, const Branch& branch,
                                const std::vector<Id>& own) {
    const Id valid = formulas.all({formulas.all(own), translator.given(side, branch)});
    return std::any_of(refusing.begin(), refusing.end(), [&](Id rule) {
      return formulas.may_hold(formulas.all({formulas.negation(rule), valid}));
    });
  };
  Effect effect{refuses_some(rules.after, old_, *pair.before, rules.before),
                refuses_some(rules.before, new_, *pair.after, rules.after)};
  // A condition also decides which members count as evaluated.
  if (!pair.before->unevaluated.empty() || !pair.after->unevaluated.empty()) {
    const auto declares = [](const Conditions& conditions) {
      return std::any_of(conditions.begin(), conditions.end(), [](const auto& entry) {
        return entry.second->fact != nullptr && !entry.second->fact->shapes.empty();
      });
    };
    if (declares(was) || declares(now)) effect = kEither;
  }
  if (effect.any())
    report(Kind::DefinitionChanged, effect, place, "rule", {text_of(old_.schema, was), text_of(new_.schema, now)});
}

}  // namespace coremodels::comparison
