#include "formats/shex/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/semantic/xsd.hpp"
#include "formats/shex/notation.hpp"

namespace coremodels::shex {
namespace {

std::string resolved(const std::string& iri, const std::optional<Link>& base) {
  return base && semantic::is_absolute_iri(base->iri) ? semantic::resolve_iri(base->iri, iri) : iri;
}

bool is_numeric(std::string_view datatype) {
  const auto [space, local] = semantic::split_iri(datatype);
  const std::optional<Shape> shape = space == semantic::kXsd ? semantic::shape_of_xsd(local, {}) : std::nullopt;
  return shape && shape->scalar.is_numeric();
}

std::int64_t count_in(std::string_view digits, Span where) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  const std::int64_t count = parse_integer(digits).value_or(-1);
  if (count < 0) {
    throw InputError(where, fmt::format("Expected a count but found '{}'.", abbreviate(digits, 40)));
  }
  return count;
}

}  // namespace

bool Cursor::at(std::string_view text) const {
  return at(Token::Kind::Word) ? upper_case(token_.text) == text : at(Token::Kind::Mark) && token_.text == text;
}

bool Cursor::at_facet() const {
  return at(Token::Kind::Regex) || (at(Token::Kind::Word) && find_facet(upper_case(token_.text)) != nullptr);
}

bool Cursor::at_node_constraint() const {
  return at("IRI") || at("BNODE") || at("NONLITERAL") || at("LITERAL") || at("[") || at_iri() || at_facet();
}

const Token& Cursor::take() { return previous_ = std::exchange(token_, lexer_.next()); }

bool Cursor::accept(std::string_view text) {
  const bool found = at(text);
  if (found) take();
  return found;
}

void Cursor::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("'{}'", text));
}

void Cursor::fail(std::string_view wanted) const {
  const std::string spelled = token_.where.source->text().substr(token_.where.offset, token_.size);
  const std::string found =
      at(Token::Kind::End) ? "the end of the file" : "'" + printable(abbreviate(spelled, 40)) + "'";
  throw InputError(token_.where, fmt::format("Expected {} but found {}.", wanted, found));
}

std::string Cursor::expanded() const {
  if (!at_iri()) fail("an IRI");
  if (at(Token::Kind::Iri)) return resolved(token_.text, document_.base);
  const std::string prefix = token_.text.substr(0, token_.text.find(':'));
  if (const std::string* space = document_.prefixes.space_of(prefix)) {
    return *space + token_.text.substr(prefix.size() + 1);
  }
  const std::string_view custom = semantic::customary_space(prefix);
  throw InputError(token_.where, fmt::format("The prefix '{0}:' is not declared. Add: PREFIX {0}: <{1}>", prefix,
                                             custom.empty() ? "..." : custom));
}

Link Cursor::iri() { return {expanded(), take().where}; }

Link Cursor::label() {
  if (!at_label()) fail("a label, such as <Person>,");
  return at_iri() ? iri() : Link{token_.text, take().where};
}

Link Cursor::predicate() {
  if (!at_predicate()) fail("a predicate");
  return at_iri() ? iri() : Link{std::string(kRdfType), take().where};
}

NodeConstraint Cursor::node_constraint() {
  NodeConstraint node;
  if (at_iri()) {
    node.datatype = iri().iri;
  } else if (at("[")) {
    node.values = value_set();
  } else if (!at_facet()) {
    node.kind = upper_case(take().text);
  }
  while (at_facet()) {
    Facet next = facet();
    if (std::ranges::any_of(node.facets, [&](const Facet& f) { return f.keyword == next.keyword; })) {
      throw InputError(next.where, "The facet is given twice. Join the two with AND.");
    }
    if (node.datatype && find_facet(next.keyword)->tests == Domain::Number && !is_numeric(*node.datatype)) {
      throw InputError(next.where, fmt::format("{} needs a numeric datatype of XSD.", next.keyword));
    }
    node.facets.push_back(std::move(next));
  }
  return node;
}

Facet Cursor::facet() {
  const Token head = take();
  if (head.kind == Token::Kind::Regex) return {"", head.text, head.suffix, head.where};
  std::string keyword = upper_case(head.text);
  if (!at(Token::Kind::Number) && !at(Token::Kind::String)) fail("a number");
  const Atom argument = atom();
  const bool is_count = !keyword.ends_with("CLUSIVE");
  std::optional<std::string> number =
      is_count ? std::to_string(count_in(argument.text, argument.where)) : json_number(argument.text);
  if (!number) throw InputError(argument.where, fmt::format("{} takes a number.", keyword));
  return {std::move(keyword), std::move(*number), "", head.where};
}

Atom Cursor::atom() {
  const Span where = token_.where;
  if (at_iri()) return {.text = iri().iri, .where = where};
  if (at(Token::Kind::Number)) return {.kind = Atom::Kind::Number, .text = take().text, .where = where};
  if (at("TRUE") || at("FALSE")) return {.kind = Atom::Kind::Boolean, .text = lower_case(take().text), .where = where};
  if (!at(Token::Kind::String)) fail("an IRI or a literal");
  Atom literal{.kind = Atom::Kind::String, .text = token_.text, .language = take().suffix, .where = where};
  if (literal.language.empty() && accept("^^")) literal.datatype = iri().iri;
  return literal;
}

SetEntry Cursor::stem() {
  SetEntry entry{.atom = {.kind = Atom::Kind::Language, .where = token_.where}};
  if (at(Token::Kind::Language)) {
    entry.atom.text = take().text;
  } else if (!accept("@")) {
    entry.atom = atom();
  } else if (!at("~")) {
    fail("a language tag or '~'");
  }
  entry.is_stem = accept("~");
  return entry;
}

void Cursor::exclude(SetEntry& from) {
  SetEntry excluded = stem();
  const bool is_wildcard = from.atom.kind == Atom::Kind::Wildcard;
  const Atom& like = !is_wildcard ? from.atom : from.exclusions.empty() ? excluded.atom : from.exclusions.front().atom;
  const auto family_of = [](const Atom& atom) {
    return atom.kind == Atom::Kind::Iri || atom.kind == Atom::Kind::Language ? atom.kind : Atom::Kind::String;
  };
  if (family_of(like) != family_of(excluded.atom)) {
    throw InputError(excluded.atom.where, "A stem and what it excludes are all IRIs, all literals or all languages.");
  }
  if (excluded.atom.kind == Atom::Kind::Language && excluded.atom.text.empty()) {
    throw InputError(excluded.atom.where, "Name the language to exclude.");
  }
  from.exclusions.push_back(std::move(excluded));
}

std::vector<SetEntry> Cursor::value_set() {
  std::vector<SetEntry> entries;
  for (expect("["); !accept("]");) {
    const bool is_wildcard = accept(".");
    SetEntry& entry = entries.emplace_back(is_wildcard ? SetEntry{{Atom::Kind::Wildcard, ""}} : stem());
    if (is_wildcard && !at("-")) fail("'-' and a value to exclude");
    while ((is_wildcard || entry.is_stem) && accept("-")) exclude(entry);
    if (previous_.after != nullptr && !is_wildcard && !entry.is_stem) {
      previous_.after->is_used = true;
      entry.comment = previous_.after->text;
    }
  }
  return entries;
}

Cardinality Cursor::cardinality() {
  if (accept("?")) return {0, 1};
  if (accept("*")) return {0, Cardinality::kMany};
  if (accept("+")) return {1, Cardinality::kMany};
  if (!at(Token::Kind::Range)) return {};
  const Token& range = take();
  const std::size_t comma = range.text.find(',');
  const std::int64_t least = count_in(range.text.substr(0, comma), range.where);
  const std::string most = range.text.substr(comma + 1);
  return {least, most.empty() || most == "*" ? Cardinality::kMany : count_in(most, range.where)};
}

Trailer Cursor::trailer() {
  Trailer trailer;
  while (accept("//")) {
    const Span where = previous_.where;
    trailer.annotations.push_back({predicate().iri, atom(), where});
  }
  while (at("%")) trailer.actions.push_back(action());
  return trailer;
}

Action Cursor::action() {
  const Span where = take().where;
  Action action{expanded(), lexer_.code(), where};
  take();
  if (!action.code) expect("%");
  return action;
}

}  // namespace coremodels::shex
