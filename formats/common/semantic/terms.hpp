#pragma once

#include <string>
#include <string_view>

// IRIs and literals as Turtle and ShExC both write them.
namespace coremodels::semantic {

// The last part of an IRI, as a name.
std::string local_name(std::string_view iri);
// A name as the last part of a new IRI: `_` stands for each blank and each mark of ASCII but the hyphen.
std::string as_local_name(std::string_view name);
// With the characters that no IRI may hold percent-encoded.
std::string escape_iri(std::string_view iri);

bool is_language_tag(std::string_view text);
// Between quotes; three of them if the text has several lines.
std::string string_literal(std::string_view text);

}  // namespace coremodels::semantic
