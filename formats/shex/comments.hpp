#pragma once

#include <optional>
#include <string>
#include <string_view>

// ShExC's comments, which are where most authors say what an opaque predicate means.
namespace coremodels::shex {

// Empty for a heading, a banner or code that is commented out. A leading "P31 =" that repeats `subject` is left off.
std::string description_in(std::string_view comment, std::string_view subject);

// Each line of `text` as a line of comment.
std::string comment_lines(std::string_view text, std::string_view indent);

// A value in a set can have no annotation, so its name and description stand beside it: `ex:A  # "ajar": Not shut`.
struct ValueNote {
  std::optional<std::string> name;
  std::string description;
};
ValueNote read_value_note(std::string_view comment, std::string_view subject);
// With the blanks and the mark before it; empty if there is nothing to say.
std::string value_comment(const ValueNote& note);

}  // namespace coremodels::shex
