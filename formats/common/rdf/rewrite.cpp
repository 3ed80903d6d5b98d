// A vocabulary in its own format: the model says what is written, and its spellings say how.
#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/rdf/vocabulary.hpp"
#include "formats/common/semantic/terms.hpp"

namespace coremodels::rdf {
namespace {

Description typed(const Value& types) {
  Description node;
  for (const Value& type : types.items()) state(node, Word::Type, type);
  return node;
}

// Whether a reader would take the node's name for another: a label does not name it, as a notation does.
bool is_renamed(const Facts& facts, const std::string& name) {
  const bool is_stated = std::ranges::any_of(facts, [](const Fact& fact) {
    if (!spelled::is(fact, spelled::kName)) return false;
    const Word word = word_for(spelled::Form::of(fact.value).predicate);
    return word == Word::Notation || word == Word::DisplayName;
  });
  const Fact* read_as = spelled::in(facts, spelled::kReadAs);
  return !is_stated &&
         name != (read_as != nullptr ? read_as->value.text() : semantic::local_name(spelled_iri(facts, name)));
}

class Rewriter {
 public:
  Rewriter(const Schema& schema, Document& document, Tally& tally)
      : schema_(schema), document_(document), tally_(tally), emitter_(schema, document, tally, true) {
    for (const Type& type : schema.types) emitter_.type_iris.push_back(spelled_iri(type.facts, type.name));
    if (schema.is_excerpt) move_renamed_properties();
  }

  void write() {
    if (const Fact* prefixes = spelled::in(schema_.facts, spelled::kPrefixes)) {
      for (const Member& binding : prefixes->value.members())
        document_.prefixes.bind(binding.key, binding.value.text());
    }
    document_.keeps_unused_prefixes = true;
    const std::string ontology = spelled_iri(schema_.facts, schema_.name);
    Description header = emitter_.describe_schema(ontology);
    add_name(schema_.facts, schema_.name, header);
    append(document_.about(ontology), std::move(header));
    for (TypeId id = 0; id < schema_.types.size(); ++id) write_type(id);
    for (auto& [key, domain] : unions_) write_union(key.first, domain);
  }

 private:
  struct DomainUnion {
    const Fact* spelling = nullptr;
    std::map<std::int64_t, std::string> classes;
  };

  // A renamed property of the class's own namespace gets the IRI of its name, and matches the old one. Any other keeps
  // its IRI, and has a notation.
  void move_renamed_properties() {
    std::unordered_set<std::string> taken(emitter_.type_iris.begin(), emitter_.type_iris.end());
    walk(schema_, [&](const Fact& fact) {
      if (fact.feature == Feature::Mapping) taken.insert(fact.value.text());
    });
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      const std::string space(semantic::split_iri(emitter_.type_iris[id]).space);
      for (const Element& element : schema_.types[id].elements) {
        if (spelled::in(element.facts, spelled::kDomain) == nullptr || !is_renamed(element.facts, element.name))
          continue;
        const std::string old = spelled_iri(element.facts, element.name);
        if (semantic::split_iri(old).space != space || !taken.insert(space + element.name).second) continue;
        moved_[{old, element.name}] = space + element.name;
      }
    }
  }

  std::string iri_for(const Element& element) const {
    const std::string iri = spelled_iri(element.facts, element.name);
    const auto moved = moved_.find({iri, element.name});
    return moved != moved_.end() ? moved->second : iri;
  }

  static void add_name(const Facts& facts, const std::string& name, Description& out) {
    for (const Fact& fact : facts) {
      if (!spelled::is(fact, spelled::kName)) continue;
      const spelled::Form form = spelled::Form::of(fact.value);
      state(out, form.predicate, literal_in_form(name, form).value_or(name), fact.where);
    }
  }

  Description describe(const Node& node, const Facts& facts, const std::string& name, const std::string& iri) {
    Description out = emitter_.describe(facts, iri);
    add_name(facts, name, out);
    if (schema_.is_excerpt && is_renamed(facts, name) && name != semantic::local_name(iri)) {
      state(out, Word::Notation, name);
    }
    tally_.keep(node);
    return out;
  }

  void write_type(TypeId id) {
    const Type& type = schema_.types[id];
    if (spelled::in(type.facts, spelled::kImplied) != nullptr) {
      tally_.keep_all(type);
      return;
    }
    tally_.keep(type);
    const std::string& iri = emitter_.type_iris[id];
    if (!type.anonymous) append(document_.about(iri), describe(type, type.facts, type.name, iri));
    if (const Fact* open = find(type.facts, Feature::OpenContent)) tally_.keep_all(*open);
    write_definition(type, iri);
    emitter_.write_inheritance_and_keys(id, [&](const Element& field) { return iri_for(field); });
    for (const Term& term : type.terms) write_term(term, iri);
    for (const Element& element : type.elements) write_element(element, iri);
  }

  void write_definition(const Type& type, const std::string& iri) {
    const Fact* by = spelled::in(type.facts, spelled::kDefinedBy);
    const Fact* listed = spelled::in(type.facts, spelled::kListed);
    Description content;
    if (listed != nullptr) {
      content = typed(listed->value);
      state(content, Word::OneOf, Emitter::list_terms(type), listed->where);
    }
    if (by == nullptr && type.is(Type::Kind::Alias)) {  // its facets stand on the datatype itself
      const Value range = emitter_.express_or_top(type.aliased);
      if (range.find("@id") != nullptr) state(content, Word::OnDatatype, range);
      for (const Member& part : range.members()) {
        for (const Value& object : part.value.items()) state(content, part.key, object, type.aliased.where);
      }
    }
    if (by == nullptr) {
      append(document_.about(iri), std::move(content));
      return;
    }
    state(document_.about(iri), by->value.text(),
          listed != nullptr ? node_of(std::move(content)) : emitter_.express_or_top(type.aliased), by->where);
  }

  void write_term(const Term& term, const std::string& enum_iri) {
    tally_.keep(term);
    if (spelled::in(term.facts, spelled::kLiterals) != nullptr) return;
    const std::string iri = spelled_iri(term.facts, term.name);
    Description& out = document_.about(iri);
    for (const Fact& fact : term.facts) {
      if (spelled::is(fact, spelled::kMember)) state(out, fact.value.text(), link(enum_iri), fact.where);
    }
    append(out, describe(term, term.facts, term.name, iri));
  }

  void write_element(const Element& element, const std::string& class_iri) {
    if (spelled::in(element.facts, spelled::kImplied) != nullptr) {
      tally_.keep_all(element);
      return;
    }
    // What no restriction says of the shape, an ancestor, the range or a native fact does.
    tally_.keep_all(element.shape);
    const std::string iri = iri_for(element);
    Description own = describe(element, element.facts, element.name, iri);
    Description& out = document_.about(iri);
    for (const Fact& fact : element.facts) {
      if (fact.feature != Feature::Spelling) continue;
      if (fact.key == spelled::kDomain) write_domain(fact, iri, class_iri);
      if (fact.key == spelled::kRange)
        write_range(fact, fact.shapes.empty() ? element.value_shape() : fact.shapes[0], out);
      if (fact.key == spelled::kFunctional && count_of(element).most == 1) {
        state(out, Word::Type, link(Word::FunctionalProperty), fact.where);
      }
      if (fact.key != spelled::kRestriction) continue;
      const spelled::Restriction spelling = spelled::Restriction::of(fact.value);
      Description restriction = restriction_for(spelling, element, iri);
      if (spelling.is_described) append(restriction, std::exchange(own, {}));
      state(document_.about(class_iri), Word::SubClassOf, node_of(std::move(restriction)), fact.where);
    }
    append(out, std::move(own));
  }

  void write_domain(const Fact& fact, const std::string& iri, const std::string& class_iri) {
    const Value& spelling = fact.value;
    if (spelling.is_null()) return;  // it states none
    const std::string& domain = spelling["class"].is_string() ? spelling["class"].text() : class_iri;
    if (const auto id = spelling["union"].integer()) {
      DomainUnion& whole = unions_[{iri, *id}];
      whole.spelling = &fact;
      whole.classes[spelling["place"].integer().value_or(0)] = domain;
    } else {
      state(document_.about(iri), spelled::Form::of(spelling).predicate, link(domain), fact.where);
    }
  }

  void write_union(const std::string& iri, const DomainUnion& domain) {
    Description node = typed(domain.spelling->value["types"]);
    state(node, Word::UnionOf, list_of(collect(domain.classes, [](const auto& at) { return link(at.second); })));
    state(document_.about(iri), spelled::Form::of(domain.spelling->value).predicate, node_of(std::move(node)),
          domain.spelling->where);
  }

  void write_range(const Fact& spelling, const Shape& range, Description& out) {
    const bool is_spread = range.is(Shape::Kind::Union) && spelled::in(range.facts, spelled::kTypes) == nullptr;
    for (const Shape& branch : is_spread ? std::span(range.members) : std::span(&range, 1)) {
      state(out, spelling.value.text(), emitter_.express_or_top(branch), branch.where);
    }
  }

  Description restriction_for(const spelled::Restriction& spelling, const Element& element, const std::string& iri) {
    Description node = typed(spelling.types);
    state(node, Word::OnProperty, link(iri));
    if (const std::string& predicate = spelling.count.predicate; !predicate.empty()) {
      const Count count = count_of(element);
      const std::int64_t number = word_for(predicate) == Word::MaxCardinality ? count.most.value_or(0) : count.least;
      state(node, predicate, literal(std::to_string(number), spelling.count.object["@type"].text()));
    }
    if (!spelling.values.empty()) state(node, spelling.values, emitter_.express_or_top(element.value_shape()));
    return node;
  }

  const Schema& schema_;
  Document& document_;
  Tally& tally_;
  Emitter emitter_;
  std::map<std::pair<std::string, std::string>, std::string> moved_;  // by the old IRI and the new name
  std::map<std::pair<std::string, std::int64_t>, DomainUnion> unions_;
};

}  // namespace

void rewrite_vocabulary(const Schema& schema, Document& document, Tally& tally) {
  Rewriter(schema, document, tally).write();
}

}  // namespace coremodels::rdf
