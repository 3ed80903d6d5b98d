#include "core/model/regex.hpp"

#include <doctest/doctest.h>

#include <random>

#include "core/text/collections.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/pattern.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::regex {
namespace {

using enum Token::Kind;

std::string texts_of(std::string_view pattern, Syntax syntax = Syntax::Ecma) {
  return join(collect<std::string>(scan(pattern, syntax), &Token::text), " ");
}

std::vector<Token::Kind> kinds_of(std::string_view pattern) { return collect(scan(pattern), &Token::kind); }

}  // namespace

TEST_CASE("a pattern is cut into its tokens") {
  CHECK(texts_of(R"(^(?<y>\d{4})é+?(?!\p{L})[^\]x]$)") == R"(^ (?<y> \d {4} ) é +? (?! \p{L} ) [^ \] x ] $)");
  CHECK((kinds_of(R"({,1}\b\)") == std::vector{Character, Character, Character, Character, OtherEscape, Malformed}));
  CHECK((kinds_of("[(.") == std::vector{Class, Character, Character, Malformed}));
}

TEST_CASE("a hyphen makes a range only between two characters") {
  CHECK((kinds_of("[a-c-e]") == std::vector{Class, Character, Range, Character, Character, Character, ClassEnd}));
  CHECK((kinds_of(R"([\w-.-])") == std::vector{Class, Set, Character, Character, Character, ClassEnd}));
}

TEST_CASE("a token has its character or its counts") {
  const std::vector<Token> tokens = scan(R"(\u00e9{2,}?\n{3,99999999999999999999})");
  REQUIRE(tokens.size() == 4);
  CHECK((tokens[0].code == U'é' && tokens[2].code == U'\n'));
  CHECK((tokens[1].least == 2 && !tokens[1].most && tokens[1].is_lazy));
  CHECK((tokens[3].least == 3 && tokens[3].most == INT64_MAX));
}

TEST_CASE("the syntax says where a class ends") {
  CHECK(texts_of("[[:digit:]]") == "[ [ : d i g i t : ] ]");
  CHECK(texts_of("[[:digit:]]", Syntax::Pcre) == "[ [:digit:] ]");
  CHECK(scan("[]a]", Syntax::Posix)[1].in_class);
  CHECK_FALSE(scan("[]a]")[1].in_class);
}

TEST_CASE("the tokens of any text make up that text") {
  constexpr std::string_view kMarks = R"(\\[[]^-(?<>=:){},1pux|*)";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
  int faults = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string pattern;
    while (random() % 12 != 0) pattern += kMarks[random() % kMarks.size()];
    for (const Syntax syntax : {Syntax::Ecma, Syntax::Posix})
      faults += replace_all(texts_of(pattern, syntax), " ", "") == pattern ? 0 : 1;
  }
  CHECK(faults == 0);
}

TEST_CASE("a translation leaves alone what only looks like syntax") {
  CHECK((rdf::to_xsd_pattern("^a}?b{2}?$") == "a}?b{2}"));
  CHECK((linkml::python_pattern("(?<n>[(?<])") == "(?P<n>[(?<])"));
}

}  // namespace coremodels::regex
