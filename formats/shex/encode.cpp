// The document: its header, its labels and its declarations.
#include <fmt/core.h>

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/common/semantic/graphs.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/shex/comments.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/shex.hpp"
#include "formats/shex/writer.hpp"

namespace coremodels::shex {
namespace {

bool is_annotation(const Fact& fact) { return fact.role() == Role::Annotation; }

// A field that an heir lists as well is written once more.
std::vector<std::size_t> count_written_references(const Schema& schema, const std::vector<Body>& bodies) {
  std::vector<std::size_t> uses = count_references(schema);
  for (TypeId id = 0; id < bodies.size(); ++id) {
    for (const auto& [element, owner] : bodies[id].listed) {
      if (owner == &schema.types[id]) continue;
      walk(element->shape, [&](const Shape& shape) {
        if (shape.is(Shape::Kind::Reference)) ++uses[shape.target];
      });
    }
  }
  return uses;
}

std::string_view without_delimiter(std::string_view iri) { return iri.substr(0, iri.find_last_not_of("/#") + 1); }

}  // namespace

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  if (schema.format != kName) semantic::lower_to_graph(schema, tally);
}

Value encode(const Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  return Writer(schema, tally).write_document();
}

Writer::Writer(const Schema& schema, Tally& tally)
    : schema_(schema),
      tally_(tally),
      is_native_(schema.format == kName),
      keeps_inclusions_(is_native_ && !schema.is_excerpt),
      notation_{.adds_prefixes = !is_native_},
      trailers_(notation_, tally, is_native_),
      labels_(schema.types.size()),
      bodies_(plan_bodies(schema, tally)),
      has_missing_import_(is_native_ && has(schema.facts, Feature::Import)) {
  choose_namespace();
  label_types();
  name_predicates();
}

// With no IRI for the schema, names stay relative: whoever loads the file gives them a base, and none is made up.
void Writer::choose_namespace() {
  for (const Fact& fact : schema_.facts) {
    if (!is_native_ || fact.key != key::kPrefix || fact.feature != Feature::Spelling) continue;
    notation_.prefixes.bind(fact.value["prefix"].text(), fact.value["space"].text());
  }
  for (const Feature feature : {Feature::Namespace, Feature::Mapping}) {
    const Fact* own = find(schema_.facts, feature);
    if (own == nullptr || !semantic::is_absolute_iri(own->value.text())) continue;
    const std::string& iri = own->value.text();
    const std::string_view stem = without_delimiter(iri);
    if (space_.empty() && stem.find("://") != std::string::npos && stem.find_first_of("#?") == std::string::npos) {
      space_ = stem.size() < iri.size() ? iri : iri + "/";
      notation_.base = space_.ends_with('#') ? stem : space_;
    }
    if (is_native_ || stem == without_delimiter(space_)) tally_.keep(*own);
  }
  if (const Fact* base = native(schema_.facts, key::kBase)) notation_.base = base->value.text();
}

void Writer::label_types() {
  const std::vector<std::size_t> uses = count_written_references(schema_, bodies_);
  const std::vector<NameRequest> all = requests_for_flat_types(schema_, "_");
  NameScope scope({.legalise = semantic::as_local_name});
  std::vector<NameRequest> requests;
  std::vector<TypeId> unlabelled;
  for (TypeId id = 0; id < uses.size(); ++id) {
    const Type& type = schema_.types[id];
    const bool is_described = !is_native_ && std::ranges::any_of(type.facts, is_annotation);
    const bool is_inline =
        type.anonymous && schema_.root != id && (keeps_inclusions_ || (uses[id] == 1 && !is_described));
    if (const Fact* identity = native(type.facts, key::kIdentity)) {
      labels_[id] = Identity::of(*identity).iri;
      scope.reserve(semantic::local_name(*labels_[id]));
    } else if (!is_inline && (native(type.facts, key::kStart) == nullptr || schema_.root != id)) {
      requests.push_back(all[id]);
      unlabelled.push_back(id);
    }
  }
  for (const Body& body : bodies_) {
    for (const TypeId parent : body.parents) {
      if (labels_[parent] || std::binary_search(unlabelled.begin(), unlabelled.end(), parent)) continue;
      labels_[parent] = space_ + scope.claim(all[parent].name);
    }
  }
  const std::vector<std::string> names = scope.claim_all(requests);
  for (std::size_t at = 0; at < names.size(); ++at) labels_[unlabelled[at]] = space_ + names[at];
}

// One name is one predicate throughout, so that an heir's fields cannot clash with a parent's.
void Writer::name_predicates() {
  std::vector<NameRequest> requests;
  walk(schema_, [&](const Element& element) {
    if (predicates_.try_emplace(element.name).second) requests.push_back({element.name});
  });
  const std::vector<std::string> names = NameScope({.legalise = semantic::as_local_name}).claim_all(requests);
  for (std::size_t at = 0; at < names.size(); ++at) predicates_.at(requests[at].name) = space_ + names[at];
}

std::string Writer::write_document() {
  std::vector<std::string> paragraphs;
  if (schema_.root) {
    const TypeId root = *schema_.root;
    const Expression start = labels_[root] ? Expression{reference(root)} : definition(root, "");
    paragraphs.push_back("start = " + start.as_operand_of(Expression::Level::Annotated) + "\n");
  }
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    const Type& type = schema_.types[id];
    if (is_native_ && (type.imported || !labels_[id])) {
      tally_.keep_all(type);  // where it is used, or behind an import or an inclusion
    } else if (labels_[id]) {
      paragraphs.push_back(declaration(id));
    }
  }
  if (!undefined_.empty()) paragraphs.push_back(undefined_shapes());
  // Last, since prefixes are bound as they are needed.
  if (std::string text = header(); !text.empty()) paragraphs.insert(paragraphs.begin(), std::move(text));
  return paragraphs.empty() ? "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n" : join(paragraphs, "\n");
}

std::string Writer::header() {
  std::string imports;
  std::string actions;
  for (const Fact& fact : schema_.facts) {
    if (!is_native_ || (fact.feature != Feature::Import && !is_one_of(fact.key, {key::kImport, "%"}))) continue;
    tally_.keep(fact);
    if (fact.key == key::kImport) imports += "IMPORT " + bracketed(fact.value.text()) + "\n";
    if (fact.key == "%") actions += fact.value.text() + "\n";
  }
  std::string directives = notation_.base.empty() ? "" : "BASE " + bracketed(notation_.base) + "\n";
  for (const auto& [prefix, space] : notation_.prefixes.bindings()) {
    directives += fmt::format("PREFIX {}: {}\n", prefix, bracketed(space));
  }
  const std::string heading = take_documentation(schema_.facts, schema_.name, tally_);
  std::vector<std::string> parts{heading.empty() ? "" : comment_lines(heading, ""), directives + imports, actions};
  std::erase(parts, "");
  return join(parts, "\n");
}

std::string Writer::declaration(TypeId id) {
  const Type& type = schema_.types[id];
  const Fact* abstract = bodies_[id].is_copied ? nullptr : find(type.facts, Feature::Abstract);
  if (abstract != nullptr) tally_.keep(*abstract);
  const Fact* spoken = comment_among(type.facts);
  if (spoken != nullptr) tally_.keep(*spoken);
  std::string comment = spoken != nullptr ? spoken->value.text() : "";

  const Expression expression = definition(id, "");
  if (expression.level != Expression::Level::Node && expression.level != Expression::Level::Annotated &&
      type.is(Type::Kind::Alias) && !is_native_) {
    comment = take_documentation(type.facts, type.name, tally_);  // an operator or a reference can have no annotation
    tally_.keep_named(type, type.name, semantic::local_name(labels_[id].value()), type.anonymous);
  }
  return fmt::format("{}{}{} {}\n", comment.empty() ? "" : comment_lines(comment, ""),
                     abstract != nullptr ? "ABSTRACT " : "", notation_.iri(labels_[id].value()), expression.text);
}

// `mapping` is the one that is written as the type's class, if any.
std::vector<std::string> Writer::trailer_of(TypeId id, const Fact* mapping) {
  const Type& type = schema_.types[id];
  const std::optional<std::string>& label = labels_[id];
  std::vector<std::string> trailer =
      trailers_.write(type.facts, {mapping, mapping_in_label(id), comment_among(type.facts)});
  if (label && !type.anonymous && !reads_back_as(type.name, type.facts, *label)) {
    trailer.insert(trailer.begin(), trailers_.name(type.name));
  }
  return trailer;
}

const Fact* Writer::mapping_in_label(TypeId id) const {
  const std::vector<const Fact*> mappings = semantic::iri_mappings(schema_.types[id].facts);
  return mappings.size() == 1 && mappings.front()->value.text() == labels_[id] ? mappings.front() : nullptr;
}

std::string Writer::undefined_shapes() const {
  std::unordered_set<std::string_view> declared;
  std::string text;
  for (const std::string& label : undefined_) {
    if (declared.insert(label).second) text += notation_.iri(label) + " EXTERNAL\n";
  }
  return text;
}

const Fact* Writer::native(const Facts& facts, std::string_view key) const {
  const auto* found =
      find_where(facts, [&](const Fact& fact) { return fact.key == key && fact.feature >= Feature::NativeConstraint; });
  return is_native_ && found != nullptr ? found : nullptr;
}

// The fact that was read from a comment.
const Fact* Writer::comment_among(const Facts& facts) const {
  const Fact* mark = native(facts, key::kComment);
  return mark != nullptr && mark != &facts.back() ? mark + 1 : nullptr;
}

// Whether a reader takes `name` from the IRI alone.
bool Writer::reads_back_as(const std::string& name, const Facts& facts, const std::string& iri) const {
  const Fact* identity = native(facts, key::kIdentity);
  return identity != nullptr ? Identity::of(*identity).name == name : semantic::local_name(iri) == name;
}

}  // namespace coremodels::shex
