#include "formats/protobuf/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/facts/reservation.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Token::Kind;

// Empty if the file starts with `syntax = "proto3"`; else what it declares.
std::string read_syntax(Lexer& lexer) {
  const std::string_view keyword = lexer.peek().text;
  if (!lexer.accept("syntax") && !lexer.accept("edition")) return "no syntax, which means proto2";
  lexer.expect("=");
  const std::string declared = unquoted(lexer.expect(Kind::String, "a string").text);
  return keyword == "syntax" && declared == "proto3" ? "" : fmt::format("{} \"{}\"", keyword, declared);
}

// A service or an extension is kept as a tree of its statements: options, comments, methods and fields.
Value statements_of(const Facts& facts) {
  Value statements = Value::array();
  for (const Fact& fact : facts) {
    if (fact.role() == Role::Form) continue;
    const bool is_comment = fact.feature == Feature::Comment || fact.feature == Feature::Description;
    if (is_comment) statements.push(Value::object({{"comment", fact.value}}));
    if (fact.feature == Feature::NativeNote)
      statements.push(Value::object({{"option", fact.key}, {"value", fact.value}}));
    if (fact.feature == Feature::Deprecated)
      statements.push(Value::object({{"option", "deprecated"}, {"value", "true"}}));
    if (fact.feature == Feature::Service) statements.push(fact.value);
  }
  return statements;
}

class Parser {
 public:
  Parser(const Source& source, Schema& schema, bool imported) : lexer_(source), schema_(schema), imported_(imported) {}

  ParsedFile parse_file() {
    const Span start = lexer_.peek().where;
    if (lexer_.peek().kind == Kind::End) throw InputError(start, "The file is empty.");
    if (const std::string other = read_syntax(lexer_); !other.empty()) {
      throw InputError(start, fmt::format("Only proto3 is supported; the file declares {}.", other));
    }
    lexer_.expect(";");
    file_.facts.emplace_back(Feature::Spelling, Value(), start, "syntax");
    const TypeId first = schema_.types.size();
    while (lexer_.peek().kind != Kind::End) parse_top_level();
    keep_loose_comments(file_.facts);
    for (TypeId id = first; id < schema_.types.size() && !file_.package.empty(); ++id) {
      std::string& scope = schema_.types[id].scope;
      scope = scope.empty() ? file_.package : fmt::format("{}.{}", file_.package, scope);
    }
    return std::move(file_);
  }

 private:
  void parse_top_level() {
    const Span start = lexer_.peek().where;
    if (parse_shared_statement(file_.facts, std::nullopt)) return;
    if (lexer_.peek().text == "service") return parse_service();
    keep_loose_comments(file_.facts);
    if (lexer_.accept("package")) {
      if (!file_.package.empty()) throw InputError(start, "The file declares a package twice.");
      file_.package = parse_dotted_name();
      file_.facts.emplace_back(Feature::Namespace, file_.package, start);
    } else if (lexer_.accept("import")) {
      const std::string modifier(is_one_of(lexer_.peek().text, {"public", "weak"}) ? lexer_.next().text : "");
      file_.facts.emplace_back(Feature::Import, parse_string(), start, modifier);
    } else {
      lexer_.fail("'message', 'enum', 'service', 'import', 'package', 'option' or 'extend'");
    }
    lexer_.expect(";");
  }

  // What may stand both in a file and in a message.
  bool parse_shared_statement(Facts& facts, std::optional<TypeId> enclosing) {
    const std::string_view keyword = lexer_.peek().text;
    if (keyword == "message" || keyword == "enum") {
      parse_type(facts, enclosing);
    } else if (keyword == "extend") {
      parse_extend(facts);
    } else {
      return parse_option_statement(facts);
    }
    return true;
  }

  // Calls `parse_statement` until the brace closes.
  template <class ParseStatement>
  void parse_block(Facts& owner, Facts& inside, ParseStatement parse_statement) {
    const DepthGuard guard(depth_, lexer_.peek().where);
    lexer_.expect("{");
    take_trailing_comment(owner);
    while (lexer_.peek().text != "}") {
      if (lexer_.peek().kind == Kind::End) lexer_.fail("'}'");
      parse_statement();
    }
    keep_loose_comments(inside);
    lexer_.next();
  }

  void parse_type(Facts& around, std::optional<TypeId> enclosing) {
    const TypeId id = schema_.add({});
    Type& type = schema_.types[id];
    take_leading_comment(type.facts, around);
    type.kind = lexer_.next().text == "enum" ? Type::Kind::Taxonomy : Type::Kind::Record;
    const Token name = lexer_.expect(Kind::Word, "a name");
    type.name = name.text;
    type.where = name.where;
    type.imported = imported_;
    type.enclosing = enclosing;
    type.scope = enclosing ? schema_.types[*enclosing].path : "";
    type.path = type.qualified_name();
    parse_block(type.facts, type.facts, [&] {
      if (lexer_.peek().text == "reserved") return parse_reserved(type);
      if (type.is(Type::Kind::Taxonomy)) return parse_enum_statement(type);
      if (parse_shared_statement(type.facts, id)) return;
      if (lexer_.peek().text == "oneof") return parse_oneof(type);
      type.elements.push_back(parse_field(type.facts, ""));
    });
  }

  void parse_enum_statement(Type& type) {
    if (parse_option_statement(type.facts)) return;
    Term& term = type.terms.emplace_back();
    take_leading_comment(term.facts, type.facts);
    const Token name = lexer_.expect(Kind::Word, "the name of an enum value");
    term.name = name.text;
    term.where = name.where;
    parse_number_and_options(term.facts);
  }

  void parse_oneof(Type& message) {
    Choice choice;
    take_leading_comment(choice.facts, message.facts);
    lexer_.next();
    const Token name = lexer_.expect(Kind::Word, "a name");
    choice.name = name.text;
    choice.where = name.where;
    const std::size_t before = message.elements.size();
    parse_block(choice.facts, choice.facts, [&] {
      if (!parse_option_statement(choice.facts)) message.elements.push_back(parse_field(choice.facts, choice.name));
    });
    if (message.elements.size() == before) throw InputError(name.where, "A oneof needs at least one field.");
    message.choices.push_back(std::move(choice));
  }

  Element parse_field(Facts& around, const std::string& choice) {
    Element field;
    field.choice = choice;
    take_leading_comment(field.facts, around);
    const Token label = lexer_.peek();
    if (label.text == "required")
      throw InputError(label.where, "'required' fields are proto2; only proto3 is supported.");
    if (label.text == "extensions")
      throw InputError(label.where, "Extension ranges are proto2; only proto3 is supported.");
    const bool is_repeated = lexer_.accept("repeated");
    const bool is_optional = !is_repeated && lexer_.accept("optional");
    field.shape = parse_field_type();
    const bool is_map = field.shape.is(Shape::Kind::Map);
    if ((is_repeated || is_optional) && is_map) throw InputError(label.where, "A map field takes no label.");
    if ((is_repeated || is_optional || is_map) && !choice.empty()) {
      throw InputError(label.where, "A field of a oneof cannot be repeated, optional or a map.");
    }
    if (is_repeated) field.shape = Shape::list(std::move(field.shape), label.where);
    if (is_optional) field.facts.emplace_back(Feature::Spelling, Value(), label.where, kOptionalLabel);
    const Token name = lexer_.expect(Kind::Word, "a field name");
    field.name = name.text;
    field.where = name.where;
    parse_number_and_options(field.facts);
    if (const Fact* given = find(field.facts, Feature::NativeNote, "default")) {
      throw InputError(given->where, "Explicit defaults are proto2; only proto3 is supported.");
    }
    return field;
  }

  Shape parse_field_type() {
    Shape named = parse_type_name();
    if (!named.facts.front().value.is_text("map") || !lexer_.accept("<")) return named;
    Shape map = Shape::map({}, named.where);
    map.members.front() = parse_type_name();
    lexer_.expect(",");
    map.item() = parse_type_name();
    lexer_.expect(">");
    return map;
  }

  Shape parse_type_name() {
    Shape shape = Shape::any(lexer_.peek().where);
    if (lexer_.peek().kind != Kind::Word && lexer_.peek().text != ".") lexer_.fail("a type");
    const std::string root = lexer_.accept(".") ? "." : "";
    shape.facts.emplace_back(Feature::Spelling, root + parse_dotted_name(), shape.where, kTypeName);
    return shape;
  }

  void parse_number_and_options(Facts& facts) {
    lexer_.expect("=");
    const Span where = lexer_.peek().where;
    facts.emplace_back(Feature::Number, parse_int32(), where);
    if (lexer_.accept("[")) {
      do {
        parse_option(facts);
      } while (lexer_.accept(","));
      lexer_.expect("]");
    }
    lexer_.expect(";");
    take_trailing_comment(facts);
  }

  void parse_reserved(Type& type) {
    keep_loose_comments(type.facts);
    const Span start = lexer_.next().where;
    std::vector<Reservation> entries;
    do {
      if (lexer_.peek().kind == Kind::String) {
        entries.push_back({.name = parse_string()});
        continue;
      }
      const std::int64_t from = parse_int32();
      const std::int64_t most = type.is(Type::Kind::Record) ? kLastFieldNumber : INT32_MAX;
      const std::int64_t to = !lexer_.accept("to") ? from : lexer_.accept("max") ? most : parse_int32();
      if (to < from) throw InputError(start, "The reserved range ends before it starts.");
      entries.push_back({.first = from, .last = to});
    } while (lexer_.accept(","));
    lexer_.expect(";");
    type.facts.push_back(make_reserved(entries, start));
  }

  void parse_service() {
    Fact service(Feature::Service, Value(), lexer_.peek().where);
    Facts heading;
    take_leading_comment(heading, file_.facts);
    lexer_.next();
    service.key = lexer_.expect(Kind::Word, "a name").text;
    Facts body;
    parse_block(heading, body, [&] {
      if (!parse_option_statement(body)) parse_method(body, service.shapes);
    });
    service.value = Value::object({{"comments", statements_of(heading)}, {"body", statements_of(body)}});
    file_.facts.push_back(std::move(service));
  }

  void parse_method(Facts& body, std::vector<Shape>& messages) {
    keep_loose_comments(body);
    const Span start = lexer_.expect("rpc").where;
    Value method = Value::object({{"rpc", lexer_.expect(Kind::Word, "a name").text}});
    for (const std::string side : {"request", "response"}) {
      if (side == "response") lexer_.expect("returns");
      lexer_.expect("(");
      method.add(side + "Stream", lexer_.accept("stream"));
      method.add(side, messages.emplace_back(parse_type_name()).facts.front().value);
      lexer_.expect(")");
    }
    if (lexer_.peek().text == "{") {
      Facts options;
      parse_block(options, options, [&] {
        if (!parse_option_statement(options)) lexer_.fail("'option' or '}'");
      });
      method.add("body", statements_of(options));
    } else {
      lexer_.expect(";");
    }
    body.emplace_back(Feature::Service, std::move(method), start);
  }

  void parse_extend(Facts& around) {
    keep_loose_comments(around);
    Fact extension(Feature::Extension, Value(), lexer_.next().where);
    const std::string extended = parse_type_name().facts.front().value.text();
    std::vector<std::string> names;
    Facts body;
    parse_block(body, body, [&] {
      if (lexer_.accept(";")) return;
      const std::string label(is_one_of(lexer_.peek().text, {"repeated", "optional"}) ? lexer_.peek().text : "");
      Element field = parse_field(body, "");
      append(body, take_if(field.facts, [](const Fact& fact) {
               return fact.value.is_string() && fact.feature <= Feature::Comment;
             }));
      const Shape& type = extension.shapes.emplace_back(field.shape.is_container() ? field.shape.item() : field.shape);
      body.emplace_back(Feature::Service,
                        Value::object({{"field", names.emplace_back(field.name)},
                                       {"label", label},
                                       {"type", type.facts.front().value},
                                       {"number", find(field.facts, Feature::Number)->value},
                                       {"options", statements_of(field.facts)}}),
                        field.where);
    });
    extension.value = Value::object({{"extends", extended}, {"body", statements_of(body)}});
    extension.explanation =
        fmt::format("The extension of {} with {} is not carried over.", extended, join(names, ", "));
    around.push_back(std::move(extension));
  }

  bool parse_option_statement(Facts& facts) {
    if (lexer_.accept(";")) return true;
    if (lexer_.peek().text != "option") return false;
    keep_loose_comments(facts);
    lexer_.next();
    parse_option(facts);
    lexer_.expect(";");
    return true;
  }

  void parse_option(Facts& facts) {
    const Span start = lexer_.peek().where;
    std::string name;
    do {
      if (!name.empty()) name += '.';
      if (!lexer_.accept("(")) {
        name += lexer_.expect(Kind::Word, "an option's name").text;
        continue;
      }
      name += "(" + parse_type_name().facts.front().value.text() + ")";
      lexer_.expect(")");
    } while (lexer_.accept("."));
    lexer_.expect("=");
    const std::string value = parse_option_value();
    if (name == "deprecated" && value == "true") {
      facts.emplace_back(Feature::Deprecated, true, start);
    } else {
      facts.emplace_back(Feature::NativeNote, value, start, name);
    }
  }

  // What an option means is up to whoever defined it, so its value is kept as its tokens.
  std::string parse_option_value() {
    std::string text;
    if (lexer_.peek().kind == Kind::String) {
      while (lexer_.peek().kind == Kind::String) text += (text.empty() ? "" : " ") + std::string(lexer_.next().text);
      return text;
    }
    if (lexer_.peek().text != "{") {
      if (is_one_of(lexer_.peek().text, {"-", "+"})) text = lexer_.next().text;
      return text + (lexer_.peek().kind == Kind::Word ? parse_dotted_name()
                                                      : std::string(lexer_.expect(Kind::Number, "a value").text));
    }
    int open = 0;
    do {
      if (lexer_.peek().kind == Kind::End) lexer_.fail("'}'");
      if (open > kMaxDepth) refuse_nesting(lexer_.peek().where);
      const std::string_view token = lexer_.next().text;
      open += token == "{" ? 1 : token == "}" ? -1 : 0;
      const bool joins = text.empty() || is_one_of(token, {":", ",", ";", ".", "/", "]"}) ||
                         is_one_of(std::string_view(text).substr(text.size() - 1), {"-", "/", "["}) ||
                         (text.back() == '.' && !is_digit(text[text.size() - 2]));
      text.append(joins ? "" : " ").append(token);
    } while (open > 0);
    return text;
  }

  std::string parse_dotted_name() {
    std::string name(lexer_.expect(Kind::Word, "a name").text);
    while (lexer_.accept(".")) name.append(".").append(lexer_.expect(Kind::Word, "a name").text);
    return name;
  }

  std::string parse_string() {
    std::string text = unquoted(lexer_.expect(Kind::String, "a string").text);
    while (lexer_.peek().kind == Kind::String) text += unquoted(lexer_.next().text);
    return text;
  }

  std::int64_t parse_int32() {
    const bool negative = lexer_.accept("-");
    const Token token = lexer_.expect(Kind::Number, "a number");
    const bool is_hex = lower_case(token.text).starts_with("0x");
    const int base = is_hex ? 16 : token.text[0] == '0' ? 8 : 10;
    const std::int64_t value = parse_integer(token.text.substr(is_hex ? 2 : 0), base).value_or(INT64_MAX);
    if (value > (negative ? -std::int64_t{INT32_MIN} : INT32_MAX)) {
      throw InputError(token.where, fmt::format("'{}' is no 32-bit integer.", abbreviate(token.text, 40)));
    }
    return negative ? -value : value;
  }

  void keep_loose_comments(Facts& facts) {
    for (Comment& comment : std::exchange(lexer_.comments(), {})) {
      const bool is_leading = comment.place == Comment::Place::Leading;
      facts.emplace_back(Feature::Comment, std::move(comment.text), comment.where, is_leading ? "leading" : "");
    }
  }

  void take_leading_comment(Facts& owner, Facts& around) {
    std::vector<Comment>& comments = lexer_.comments();
    if (!comments.empty() && comments.back().place == Comment::Place::Leading) {
      owner.emplace_back(Feature::Description, std::move(comments.back().text), comments.back().where);
      comments.pop_back();
    }
    keep_loose_comments(around);
  }

  // Alone it is the description; after a leading comment, a comment.
  void take_trailing_comment(Facts& owner) {
    std::vector<Comment>& comments = lexer_.comments();
    const auto found = std::ranges::find_if(
        comments, [](const Comment& comment) { return comment.place == Comment::Place::Trailing; });
    if (found == comments.end()) return;
    if (has(owner, Feature::Description)) {
      owner.emplace_back(Feature::Comment, std::move(found->text), found->where, kTrailing);
    } else {
      owner.emplace_back(Feature::Description, std::move(found->text), found->where);
      owner.emplace_back(Feature::Spelling, Value(), found->where, kTrailing);
    }
    comments.erase(found);
  }

  Lexer lexer_;
  Schema& schema_;
  bool imported_;
  ParsedFile file_;
  int depth_ = 0;
};

}  // namespace

bool is_proto3(const Source& source) {
  Lexer lexer(source);
  return read_syntax(lexer).empty();
}

ParsedFile parse(const Source& source, Schema& schema, bool imported) {
  return Parser(source, schema, imported).parse_file();
}

}  // namespace coremodels::protobuf
