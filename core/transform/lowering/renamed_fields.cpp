#include "core/transform/lowering/renamed_fields.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"

namespace coremodels::lowering {
namespace {

// Its shapes speak of the same value as the place where it stands.
bool is_about_same_value(const Fact& fact) {
  return (fact.feature >= Feature::AllOf && fact.feature <= Feature::Consequence) || fact.feature == Feature::Extends;
}

// A rule that holds where a member is present has that member's name as its value.
bool names_members(const Fact& fact) {
  return fact.feature == Feature::RequiredNames || (fact.feature == Feature::Consequence && fact.value.is_string());
}

// Parents, heirs, the parts of an intersection and their conditions all speak of the members of one value. They are a
// group, in which a name is spelled in one way. Each type starts as a group, and so does each shape that has facts.
class FieldRenamer {
 public:
  FieldRenamer(Schema& schema, Case wanted, Tally& tally)
      : schema_(schema), case_(wanted), tally_(tally), leaders_(schema.types.size()) {
    std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
  }

  std::deque<Renaming::Names> run(Renaming& renaming) {
    for (TypeId id = 0; id < schema_.types.size(); ++id) survey(id);
    choose_names();
    if (std::ranges::any_of(names_, [](const Renaming::Names& names) { return !names.empty(); })) {
      renaming.has_new_names = true;
      for (TypeId id = 0; id < schema_.types.size(); ++id) follow_in_samples(id);
      for (const auto& [facts, group] : places_) follow_in_rules(*facts, leader_of(group));
    }
    for (const auto& [facts, group] : places_) renaming.members[facts] = &names_[leader_of(group)];
    for (TypeId id = 0; id < schema_.types.size(); ++id) rename_members(id, renaming);
    // Last, because it moves the facts that `places_` point into.
    for (const auto& [facts, group] : places_) {
      if (!names_[leader_of(group)].empty()) retire_rules_on_names(*facts);
    }
    return std::move(names_);
  }

 private:
  std::size_t leader_of(std::size_t group) {
    while (leaders_[group] != group) group = leaders_[group] = leaders_[leaders_[group]];
    return group;
  }

  void survey(TypeId id) {
    Type& type = schema_.types[id];
    survey(type.facts, id);
    if (type.is(Type::Kind::Alias)) survey(type.aliased, id);
    for (Element& element : type.elements) survey(element.shape, std::nullopt);
  }

  void survey(Shape& shape, std::optional<std::size_t> group) {
    if (!group && std::ranges::any_of(shape.facts, [](const Fact& fact) { return fact.is_constraint(); }))
      group = leaders_.emplace_back(leaders_.size());
    if (group && shape.is(Shape::Kind::Reference)) leaders_[leader_of(shape.target)] = leader_of(*group);
    for (Shape& member : shape.members) survey(member, shape.is(Shape::Kind::Union) ? group : std::nullopt);
    if (group) survey(shape.facts, *group);
  }

  void survey(Facts& facts, std::size_t group) {
    for (Fact& fact : facts) {
      for (Shape& shape : fact.shapes) survey(shape, is_about_same_value(fact) ? std::optional(group) : std::nullopt);
    }
    places_.emplace_back(&facts, group);
  }

  void add_undeclared(const Fact& fact, std::size_t leader, std::vector<std::string>& wanted) {
    for (const std::string& name : fact.value.is_string() ? std::vector{fact.value.text()} : fact.value.texts()) {
      if (!declared_[leader].try_emplace(name, nullptr).second) continue;
      wanted.push_back(name);
      if (in_case(name, case_) != name) note_new_name(fact, name, in_case(name, case_), tally_);
    }
  }

  void choose_names() {
    std::vector<std::vector<std::string>> wanted(leaders_.size());
    declared_.resize(leaders_.size());
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      for (const Element& element : schema_.types[id].elements) {
        if (declared_[leader_of(id)].try_emplace(element.name, &element.shape).second)
          wanted[leader_of(id)].push_back(element.name);
      }
    }
    for (const auto& [facts, group] : places_) {
      for (const Fact& fact : *facts) {
        if (names_members(fact)) add_undeclared(fact, leader_of(group), wanted[leader_of(group)]);
      }
    }
    for (const std::vector<std::string>& old_names : wanted) {
      const std::vector<std::string> spelled = distinct_in_case(old_names, case_);
      Renaming::Names& names = names_.emplace_back();
      for (std::size_t at = 0; at < spelled.size(); ++at) {
        if (spelled[at] != old_names[at]) names.emplace(old_names[at], spelled[at]);
      }
    }
  }

  std::string new_name(std::size_t group, const std::string& name) {
    const Renaming::Names& names = names_[leader_of(group)];
    const auto found = names.find(name);
    return found != names.end() ? found->second : name;
  }

  // An item that is a list itself is a path into nested records.
  void follow_in_list(Value& names, std::size_t group) {
    if (names.is_string()) names = new_name(group, names.text());
    if (!names.is_array()) return;
    for (Value& name : names.edit_items()) {
      if (name.is_string()) name = new_name(group, name.text());
      for (std::size_t at = 0; at < name.items().size(); ++at) {
        Value& step = name.edit_items()[at];
        step = at == 0 ? new_name(group, step.text()) : in_case(step.text(), case_);
      }
    }
  }

  void follow_in_rules(Facts& facts, std::size_t group) {
    for (Fact& fact : facts) {
      if (fact.feature == Feature::ForeignKey) {
        const ForeignKey key(fact);
        follow_in_list(key.edit_from(), group);
        if (key.has_target()) follow_in_list(key.edit_to(), key.target());
      } else if (is_key(fact.feature) || fact.feature == Feature::Cursor || names_members(fact)) {
        follow_in_list(fact.value, group);
      }
    }
  }

  // A rule on how the names are spelled would refuse the new ones.
  void retire_rules_on_names(Facts& facts) const {
    std::erase_if(facts, [&](const Fact& fact) {
      if (fact.feature != Feature::Condition) return false;
      const Shape& test = schema_.resolved(fact.shapes.front());
      return test.is(Primitive::String) || schema_.taxonomy_of(test) != nullptr ||
             std::ranges::any_of(test.facts,
                                 [](const Fact& rule) { return describe(rule.feature).domain == Domain::Text; });
    });
  }

  void follow_in_samples(TypeId id) {
    Type& type = schema_.types[id];
    follow_in_samples(type.facts, Shape::reference(id, {}));
    for (Element& element : type.elements) follow_in_samples(element.facts, element.shape);
    walk(type, [&](Shape& shape) { follow_in_samples(shape.facts, shape); });
  }

  void follow_in_samples(Facts& facts, const Shape& shape) {
    for (Fact& fact : facts) {
      if (fact.feature == Feature::Default) follow_in_value(fact.value, shape);
      if ((fact.feature != Feature::Examples && fact.feature != Feature::AllowedValues) || !fact.value.is_array())
        continue;
      for (Value& sample : fact.value.edit_items()) follow_in_value(sample, shape);
    }
  }

  // How well a list or an object fits a branch of a union; 0 for not at all.
  std::size_t fit(const Value& value, const Shape& branch) {
    const Shape& shape = schema_.resolved(branch);
    if (value.is_array()) return shape.is(Shape::Kind::List) ? 1 : 0;
    if (schema_.record_of(shape) == nullptr) return shape.is(Shape::Kind::Map) ? 1 : 0;
    const auto& declared = declared_[leader_of(shape.target)];
    return 1 + static_cast<std::size_t>(std::ranges::count_if(
                   value.members(), [&](const Member& member) { return declared.contains(member.key); }));
  }

  void follow_in_value(Value& value, const Shape& stated) {
    if (!value.is_array() && !value.is_object()) return;
    const Shape* shape = &schema_.resolved(stated);
    if (shape->is(Shape::Kind::Union) && !shape->members.empty()) {
      shape = &schema_.resolved(*std::ranges::max_element(
          shape->members, [&](const Shape& one, const Shape& other) { return fit(value, one) < fit(value, other); }));
    }
    if (value.is_array()) {
      if (!shape->is(Shape::Kind::List)) return;
      for (Value& item : value.edit_items()) follow_in_value(item, shape->item());
      return;
    }
    for (Member& member : value.edit_members()) {
      if (shape->is(Shape::Kind::Map)) follow_in_value(member.value, shape->item());
      if (schema_.record_of(*shape) == nullptr) continue;
      const auto& declared = declared_[leader_of(shape->target)];
      const auto field = declared.find(member.key);
      if (field != declared.end() && field->second != nullptr) follow_in_value(member.value, *field->second);
      member.key = new_name(shape->target, member.key);
    }
  }

  void rename_members(TypeId id, Renaming& renaming) {
    Type& type = schema_.types[id];
    const std::vector<std::string> spelled = distinct_in_case(collect(type.choices, &Choice::name), case_);
    Renaming::Names choices{{"", ""}};
    for (std::size_t at = 0; at < spelled.size(); ++at) {
      Choice& choice = type.choices[at];
      if (!choice.invented && choice.name != spelled[at]) note_new_name(choice, choice.name, spelled[at], tally_);
      renaming.has_new_names |= choice.name != spelled[at];
      choices[std::exchange(choice.name, spelled[at])] = spelled[at];
    }
    for (Element& element : type.elements) {
      renaming.members[&element.facts] = &names_[leader_of(id)];
      element.choice = choices[element.choice];
      const std::string name = std::exchange(element.name, new_name(id, element.name));
      if (name == element.name || element.invented) continue;
      note_new_name(element, name, element.name, tally_);
      if (find(element.facts, Feature::Spelling, kSourceName) == nullptr)
        element.facts.emplace_back(Feature::Spelling, name, element.where, kSourceName);
    }
  }

  Schema& schema_;
  Case case_;
  Tally& tally_;
  std::vector<std::size_t> leaders_;
  std::vector<std::pair<Facts*, std::size_t>> places_;  // the inner ones first
  // By the leader of each group.
  std::vector<std::unordered_map<std::string, const Shape*>> declared_;
  std::deque<Renaming::Names> names_;
};

}  // namespace

std::vector<std::string> distinct_in_case(const std::vector<std::string>& names, Case wanted) {
  return NameScope({.legalise = [&](std::string_view name) { return in_case(name, wanted); },
                    .separator = wanted == Case::Snake ? "_" : ""})
      .claim_all(collect(names, [](const std::string& name) { return NameRequest{name}; }));
}

void note_new_name(const Node& node, std::string_view name, std::string_view written, Tally& tally) {
  tally.note(node, Cause::NameChanged, fmt::format("'{}' is written as '{}', as --naming asks.", name, written));
}

std::deque<Renaming::Names> rename_fields(Schema& schema, Case wanted, Tally& tally, Renaming& renaming) {
  return FieldRenamer(schema, wanted, tally).run(renaming);
}

}  // namespace coremodels::lowering
