// A shape's triple expression as the elements and choices of a record.
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/shex/annotations.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/reader.hpp"

namespace coremodels::shex {
namespace {

using Triple = TripleExpression;

std::int64_t product(std::int64_t a, std::int64_t b) {
  return a != 0 && b > Cardinality::kMany / a ? Cardinality::kMany : a * b;
}

Cardinality product(Cardinality a, Cardinality b) { return {product(a.least, b.least), product(a.most, b.most)}; }

bool is_constraint(const Triple& triple) { return triple.kind == Triple::Kind::Constraint; }
bool is_optional(const Triple& triple) { return triple.cardinality.least == 0; }
bool is_plain_group(const Triple& triple) {
  return triple.kind == Triple::Kind::EachOf && triple.cardinality == Cardinality{};
}

// The IRI in `a [ex:Class]`, or null.
const std::string* class_in(const Triple& triple) {
  const bool is_plain = triple.predicate == kRdfType && !triple.is_inverse && triple.cardinality.most == 1 &&
                        triple.label.empty() && triple.trailer.empty() && is_enumeration(triple.value);
  if (!is_plain || !triple.value.node.values || triple.value.node.values->size() != 1) return nullptr;
  const Atom& atom = triple.value.node.values->front().atom;
  return atom.kind == Atom::Kind::Iri && semantic::is_absolute_iri(atom.text) ? &atom.text : nullptr;
}

// The constraint that names the shape's class: the one that repeats its label, else the first.
void find_class(const Triple& triple, std::string_view label, const Triple*& found) {
  if (const std::string* iri = class_in(triple); iri != nullptr && (found == nullptr || *iri == label)) found = &triple;
  if (!is_plain_group(triple)) return;
  for (const Triple& member : triple.members) find_class(member, label, found);
}

std::string arc_of(const Triple& triple) { return (triple.is_inverse ? "^" : "") + triple.predicate; }

std::string iri_of(const Facts& facts) {
  const Fact* identity = find(facts, Feature::Spelling, key::kIdentity);
  return identity != nullptr ? Identity::of(*identity).iri : "";
}

}  // namespace

class Reader::RecordReader {
 public:
  RecordReader(Reader& reader, TypeId id)
      : reader_(reader), notation_(reader.notation_), id_(id), record_(reader.schema_.types[id]) {}

  void read(Conjunction conjunction) {
    const ShapeExpression& shape = *conjunction.main;
    read_parents(shape.parents);
    if (!shape.is_closed)
      record_.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(shape.where)}, shape.where);
    for (const Triple& body : shape.body) {
      find_class(body, iri_of(record_.facts), class_);
      Value layout = lay_out(body, {});
      record_.facts.emplace_back(Feature::Spelling, std::move(layout), body.where, key::kLayout);
    }
    read_extra(shape.extra);
    name_slots();
    for (const Slot& slot : slots_) add_element(slot);
    std::erase_if(conjunction.parts,
                  [&](const ShapeExpression* part) { return part != &shape && read_narrowing(*part); });
    reader_.read_conjuncts(conjunction, {record_.name, record_.path}, record_.facts);
  }

 private:
  // What the groups around a constraint make of it.
  struct Context {
    Cardinality times{};
    std::string choice{};
  };
  struct Slot {
    const Triple* triple;
    Context context;
    std::string name{};
  };

  void read_parents(const std::vector<Link>& links) {
    std::vector<Shape> parents;
    for (const Link& link : links) {
      Shape parent = reader_.read_reference(link);
      if (parent.is(Shape::Kind::Reference)) {
        reader_.define(parent.target);
        parents.push_back(std::move(parent));
      } else {
        record_.facts.emplace_back(Feature::Unresolved, link.iri, link.where, key::kExtends).explanation =
            fmt::format("The parent {} is not defined, so its fields are missing.", notation_.iri(link.iri));
      }
    }
    if (parents.empty()) return;
    std::vector<const Shape*> pending;
    for (const Shape& parent :
         record_.facts.emplace_back(Feature::Extends, std::move(parents), links.front().where).shapes) {
      pending.push_back(&parent);
    }
    learn_inherited(std::move(pending));
  }

  void learn_inherited(std::vector<const Shape*> pending) {
    std::unordered_set<TypeId> seen{id_};
    std::vector<std::string> twice;
    for (std::size_t next = 0; next < pending.size(); ++next) {
      if (!seen.insert(pending[next]->target).second) continue;
      const Type& ancestor = reader_.schema_.types[pending[next]->target];
      reader_.growth_.charge(ancestor.elements.size() + 1, record_.where);
      for (const Element& element : ancestor.elements) {
        if (find(element.facts, Feature::Spelling, key::kNarrows) != nullptr) continue;
        const bool is_inverse = find(element.facts, Feature::NativeConstraint, key::kInverse) != nullptr;
        inherited_.try_emplace((is_inverse ? "^" : "") + iri_of(element.facts), element.name);
        if (!names_.reserve(element.name)) twice.push_back(element.name);
      }
      if (const Fact* extends = find(ancestor.facts, Feature::Extends)) {
        for (const Shape& parent : extends->shapes) pending.push_back(&parent);
      }
    }
    for (const std::string& name : twice) {
      add_rule(record_.where, fmt::format("Two parents each constrain '{}'; only the nearer one counts.", name));
    }
  }

  void read_extra(const std::vector<Link>& predicates) {
    for (const Link& predicate : predicates) {
      const std::string name = notation_.predicate(predicate.iri);
      const bool has_no_field = predicate.iri == kRdfType && class_ != nullptr;
      record_.facts
          .emplace_back(has_no_field ? Feature::Spelling : Feature::NativeType, name, predicate.where, key::kExtra)
          .explanation = fmt::format("EXTRA lets {} have further values of any kind; the target does not.", name);
    }
  }

  void add_rule(Span where, std::string explanation, Feature feature = Feature::NativeConstraint) {
    record_.facts.emplace_back(feature, Value(), where, key::kGroup).explanation = std::move(explanation);
  }

  Value lay_out(const Triple& triple, const Context& context) {
    const DepthGuard guard(reader_.depth_, triple.where);
    if (!including_.empty()) reader_.growth_.charge(kNodesOfAnElement, record_.where);
    if (&triple == class_ && including_.empty()) {
      semantic::add_mapping(record_.facts, *class_in(triple), triple.where, notation_.prefixes);
      return Value::object({{"class", to_text(triple.cardinality)}});
    }
    if (triple.kind == Triple::Kind::Inclusion) return include(triple, context);
    if (is_constraint(triple)) {
      slots_.push_back({&triple, context});
      return slots_.size() - 1;
    }
    const Context inside = enter(triple, context);
    Value group = Value::object({{"join", triple.kind == Triple::Kind::OneOf ? "|" : ";"},
                                 {"suffix", to_text(triple.cardinality) + notation_.text(triple.trailer)}});
    if (!triple.label.empty()) group.add("label", notation_.iri(triple.label));
    for (const Triple& member : triple.members) group.slot("items").push(lay_out(member, inside));
    return group;
  }

  Value include(const Triple& inclusion, const Context& context) {
    const std::string label = notation_.iri(inclusion.label);
    Value node = Value::object({{"include", label}});
    const auto found = reader_.triples_.find(inclusion.label);
    if (found == reader_.triples_.end()) {
      record_.facts.emplace_back(Feature::Unresolved, label, inclusion.where, key::kGroup).explanation =
          fmt::format("The expression {} is not defined, so its fields are missing.", label);
      return node;
    }
    if (!including_.insert(found->second).second) {
      throw InputError(inclusion.where, fmt::format("The expression {} includes itself.", label));
    }
    node.slot("items").push(lay_out(*found->second, context));
    including_.erase(found->second);
    return node;
  }

  Context enter(const Triple& group, const Context& outside) {
    const std::vector<Triple>& members = group.members;
    const Cardinality times = group.cardinality;
    Context inside{product(outside.times, times)};
    if (group.kind == Triple::Kind::OneOf) {
      inside.times.least = 0;
      if (outside.times == Cardinality{} && times.most == 1 && std::ranges::all_of(members, is_constraint)) {
        inside.choice = add_choice(group);
        return inside;
      }
      add_rule(group.where, "The rule that one of the alternatives is present, and no other, is not enforced.");
    } else if (!is_plain_group(group) &&
               (times.most != 1 || (members.size() > 1 && !std::ranges::all_of(members, is_optional)))) {
      add_rule(group.where, fmt::format("The rule that the fields of the group come together ({}) is not enforced.",
                                        trim(to_text(times))));
    }
    if (!group.trailer.empty()) {
      add_rule(group.where, "The annotations and actions of a group have no place in the target.", Feature::NativeNote);
    }
    return inside;
  }

  std::string add_choice(const Triple& group) {
    const Annotation* stated = stated_name(group.trailer);
    Choice& choice = record_.choices.emplace_back();
    choice.where = group.where;
    choice.invented = stated == nullptr;
    // One name for each record that a parent and its heir may be flattened into.
    const std::string fallback = inherited_.empty() ? "choice" : record_.name + "_choice";
    choice.name = choice_names_.claim(stated != nullptr ? stated->object.text : fallback);
    choice.required = !is_optional(group) && std::ranges::none_of(group.members, is_optional);
    read_trailer(group.trailer, stated, notation_, choice.facts);
    return choice.name;
  }

  void name_slots() {
    std::unordered_map<std::string, int> uses;
    for (Slot& slot : slots_) {
      own_.insert(arc_of(*slot.triple));
      if (const Annotation* stated = stated_name(slot.triple->trailer)) {
        slot.name = names_.claim(stated->object.text);
      } else {
        ++uses[arc_of(*slot.triple)];
      }
    }
    for (Slot& slot : slots_) {
      if (stated_name(slot.triple->trailer) == nullptr)
        slot.name = derive_name(*slot.triple, uses[arc_of(*slot.triple)] > 1);
    }
  }

  // Constraints on one predicate are told apart by the shape that each refers to, or by the heir that adds one.
  std::string derive_name(const Triple& triple, bool is_repeated) {
    const std::string name = (triple.is_inverse ? "inverse_" : "") + semantic::local_name(triple.predicate);
    const bool is_inherited = inherited_.contains(arc_of(triple)) && !names_.is_free(name);
    const ShapeExpression& value = *Conjunction(triple.value).main;
    if ((is_repeated || is_inherited) && value.kind == ShapeExpression::Kind::Reference) {
      return names_.claim(name + "_" + semantic::local_name(value.label));
    }
    if (is_inherited) return names_.claim(name + "_" + record_.name);
    return is_repeated || triple.is_inverse ? names_.claim(name) : reader_.claim_name(triple.predicate, names_);
  }

  Shape read_values(const Slot& slot, const Cardinality& count) {
    const Triple& triple = *slot.triple;
    if (count.most == 0 && triple.value.kind == ShapeExpression::Kind::Any) return Shape::never(triple.where);
    Shape value =
        reader_.read_value(triple.value, {nested_type_name(record_.name, slot.name), record_.path + "." + slot.name});
    if (count.most == 1) return value;
    Shape list = Shape::list(std::move(value), triple.where);
    const std::int64_t least = std::max(count.least, triple.cardinality.least);
    if (count.least > 0 || least > 1) list.facts.emplace_back(Feature::MinItems, least, triple.where);
    if (count.most != Cardinality::kMany) list.facts.emplace_back(Feature::MaxItems, count.most, triple.where);
    return list;
  }

  Element& add_element(const Slot& slot) {
    const Triple& triple = *slot.triple;
    const Cardinality count = product(slot.context.times, triple.cardinality);
    Element element;
    element.where = triple.where;
    element.name = slot.name;
    element.choice = slot.context.choice;
    element.required = count.least > 0;
    element.shape = read_values(slot, count);

    const Annotation* stated = if_taken(stated_name(triple.trailer), slot.name);
    add_identity(element.facts, {triple.predicate, triple.where}, stated != nullptr ? nullptr : &slot.name);
    if (triple.is_inverse) {
      element.facts.emplace_back(Feature::NativeConstraint, Value(), triple.where, key::kInverse).explanation =
          fmt::format("The field stands for the nodes that point here by {}; the target does not say so.",
                      notation_.iri(triple.predicate));
    } else if (semantic::is_absolute_iri(triple.predicate)) {
      semantic::add_mapping(element.facts, triple.predicate, triple.where, notation_.prefixes);
    }
    read_trailer(triple.trailer, stated, notation_, element.facts);
    describe_by_comment(element.facts, triple.comment, triple.where);

    Value place = Value::object({{"slot", record_.elements.size()}});
    if (!triple.label.empty()) place.add("label", notation_.iri(triple.label));
    if (slot.context.times != Cardinality{}) place.add("cardinality", to_text(triple.cardinality));
    element.facts.emplace_back(Feature::Spelling, std::move(place), triple.where, key::kPlace);
    return record_.elements.emplace_back(std::move(element));
  }

  // `AND { ... }` on inherited predicates alone is how an heir narrows its parents' fields.
  bool read_narrowing(const ShapeExpression& part) {
    if (part.body.empty() || part.is_closed || !part.parents.empty() || !part.extra.empty() || !part.trailer.empty()) {
      return false;
    }
    const Triple& body = part.body.front();
    const bool is_list = is_plain_group(body) && body.label.empty() && body.trailer.empty();
    const std::span<const Triple> triples = is_list ? std::span(body.members) : std::span(&body, 1);
    std::unordered_set<std::string> arcs;
    for (const Triple& triple : triples) {
      const std::string arc = arc_of(triple);
      if (!is_constraint(triple) || !inherited_.contains(arc) || own_.contains(arc) || !arcs.insert(arc).second)
        return false;
    }
    own_.merge(arcs);
    for (const Triple& triple : triples) {
      add_element({&triple, {}, inherited_[arc_of(triple)]})
          .facts.emplace_back(Feature::Spelling, Value(), triple.where, key::kNarrows);
    }
    return true;
  }

  static constexpr std::size_t kNodesOfAnElement = 8;

  Reader& reader_;
  const Notation& notation_;
  TypeId id_;
  Type& record_;
  const Triple* class_ = nullptr;
  std::vector<Slot> slots_;
  NameScope names_;
  NameScope choice_names_;
  std::unordered_map<std::string, std::string> inherited_;  // the name of the element for each arc
  std::unordered_set<std::string> own_;                     // arcs
  std::unordered_set<const Triple*> including_;
};

void Reader::read_record(TypeId id, Conjunction conjunction) { RecordReader(*this, id).read(std::move(conjunction)); }

}  // namespace coremodels::shex
