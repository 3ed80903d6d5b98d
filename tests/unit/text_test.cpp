#include <doctest/doctest.h>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/xml.hpp"
#include "core/text/yaml.hpp"

namespace coremodels {

TEST_CASE("numbers compare exactly, past what a double holds") {
  CHECK((Number("18446744073709551615") < Number("18446744073709551616")));
  CHECK((Number("-0.10") == Number("-1e-1")));
  CHECK((Number("-2") < Number("-1.5")));
  CHECK(Number("1.2e3").is_integer());
  CHECK(Number("1.2e3").plain() == "1200");
  CHECK_FALSE(Number("1e999").plain().has_value());
}

TEST_CASE("JSON keeps its order and the spelling of its numbers") {
  const std::string text = R"({"z":1.10,"a":[123456789012345678901234567890,"\u0001é"]})";
  CHECK(compact_json(parse_stored_json(text)) == text);
}

TEST_CASE("text that YAML 1.1 takes for something else is quoted") {
  CHECK(yaml_text(Value::strings({"NO", "on", "007", "1.10", "null", "", "2024-01-01", "1:30", "~", "north"})) ==
        "- 'NO'\n- 'on'\n- '007'\n- '1.10'\n- 'null'\n- ''\n- '2024-01-01'\n- '1:30'\n- '~'\n- north\n");
  CHECK(yaml_text(Value::array({Value::number("1e3"), true, Value()})) == "- 1.0e+3\n- true\n- null\n");
}

TEST_CASE("any text comes back from YAML as a key and as a value") {
  const std::vector<std::string> parts{"",       " ",      "\n",  "\r\n",    "\t", "a",  "#",
                                       ": ",     "- ",     "'",   "\"",      "\\", "😀",  "\u0085",
                                       "\u2028", "\ufeff", "---", "{{ x }}", "&a", "<<", "\x1b"};
  Value document;
  for (const std::string& first : parts) {
    for (const std::string& second : parts) {
      for (const char* last : {"", "\n"}) document.slot(first + second + last) = first + second + last;
    }
  }
  const Source source("t.yaml", yaml_text(document));
  CHECK(compact_json(parse_yaml(source)) == compact_json(document));
}

TEST_CASE("XML gives namespaces, internal entities and text in order") {
  const Source source("t.xml",
                      "\n<?xml version='1.0'?><!DOCTYPE a [<!ENTITY e 'E'>]>\n"
                      "<a xmlns='urn:a' xmlns:p='urn:p' p:k='&e;'>1<b>2</b>3<skip><c>4</c></skip></a>");
  const XmlElement root = parse_xml(source, [](const XmlElement& element) { return element.name == "skip"; });
  CHECK(root.space == "urn:a");
  CHECK(*root.attribute("k", "urn:p") == "E");
  CHECK(root.all_text() == "123");
  CHECK(root.children.back().children.empty());
  CHECK(root.where.position().line == 3);
}

TEST_CASE("XML that nests too deep is refused") {
  std::string text;
  for (int level = 0; level < 100'000; ++level) text += "<a>";
  const Source source("t.xml", text);
  CHECK_THROWS_AS(parse_xml(source), InputError);
}

}  // namespace coremodels
