#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text/value.hpp"
#include "formats/common/rdf/words.hpp"
#include "formats/common/semantic/prefixes.hpp"

// Statements as value trees, which is how native facts hold them and how the syntaxes get them. An object is a plain
// string, {"@value", "@type" or "@language"}, {"@id"}, {"@list"}, {"@json"}, or a node: an array of objects under each
// predicate. All IRIs are in full.
namespace coremodels::rdf {

struct Statement {
  std::string predicate;
  Value object;  // its location is that of the statement
};
using Description = std::vector<Statement>;

void state(Description& description, std::string predicate, Value object, Span where = {});
void state(Description& description, Word predicate, Value object, Span where = {});
void append(Description& description, Description more);

Value link(std::string_view iri);
Value link(Word word);
Value literal(std::string_view text, std::string_view datatype = {}, std::string_view language = {});
// For a JSON string, number or boolean. `datatype` is a local name of XSD; without one, the value's kind decides.
std::optional<Value> literal_for(const Value& value, std::string_view datatype = {});
Value list_of(std::vector<Value> items);
// Groups by predicate, and says nothing twice.
Value node_of(Description description);

// The text of a literal that Turtle and JSON write bare: a boolean or an integer.
const std::string* bare_text(const Value& object);

class Document {
 public:
  // The subjects keep the order of their first mention here.
  Description& about(const std::string& subject);
  // Ends the writing. Under `in_source_order`, statements go where their locations say.
  void close(bool in_source_order);

  std::vector<Value> nodes;  // each with its "@id"
  semantic::Prefixes prefixes;
  bool keeps_unused_prefixes = false;

 private:
  std::unordered_map<std::string, Description> descriptions_;
  std::vector<std::string> subjects_;
};

}  // namespace coremodels::rdf
