#include "formats/protobuf/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/facts/reservation.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

Syntax read_syntax(Lexer& lexer) {
  const bool is_edition = lexer.accept("edition");
  if (!is_edition && !lexer.accept("syntax")) return Syntax("");
  lexer.expect("=");
  const Token declared = lexer.expect(Token::Kind::String, "a string");
  const std::string name = unquoted(declared.text);
  if (is_edition ? !is_one_of(name, {"2023", "2024"}) : !is_one_of(name, {"proto2", "proto3"})) {
    throw InputError(declared.where,
                     fmt::format("The {} \"{}\" is not known. Use: {}.", is_edition ? "edition" : "syntax",
                                 abbreviate(name, 40), is_edition ? "2023 | 2024" : "proto2 | proto3"));
  }
  lexer.expect(";");
  return Syntax(name);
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
    if (lexer_.peek().kind == Token::Kind::End) throw InputError(start, "The file is empty.");
    syntax_ = read_syntax(lexer_);
    file_.facts.push_back(syntax_.to_fact(start));
    const TypeId first = schema_.types.size();
    while (lexer_.peek().kind != Token::Kind::End) parse_top_level();
    keep_loose_comments(file_.facts);
    for (TypeId id = first; id < schema_.types.size() && !file_.package.empty(); ++id) {
      std::string& scope = schema_.types[id].scope;
      scope = scope.empty() ? file_.package : fmt::format("{}.{}", file_.package, scope);
    }
    if (!syntax_.is_proto3()) resolve_features(first, start);
    return std::move(file_);
  }

 private:
  // An option may follow what it bears on. A type comes after the one around it.
  void resolve_features(TypeId first, Span start) {
    Features(syntax_).under(file_.facts).add_to(file_.facts, start);
    const Features of_file(file_.facts);
    for (TypeId id = first; id < schema_.types.size(); ++id) {
      Type& type = schema_.types[id];
      (type.enclosing ? Features(schema_.types[*type.enclosing].facts) : of_file)
          .under(type.facts)
          .add_to(type.facts, type.where);
    }
  }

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
      const std::string modifier(is_one_of(lexer_.peek().text, {"public", "weak", "option"}) ? lexer_.next().text : "");
      file_.facts.emplace_back(Feature::Import, parse_string(), start, modifier);
    } else {
      lexer_.fail("'message', 'enum', 'service', 'import', 'package', 'option' or 'extend'");
    }
    lexer_.expect(";");
  }

  // What may stand both in a file and in a message.
  bool parse_shared_statement(Facts& facts, std::optional<TypeId> enclosing) {
    const std::string_view keyword = lexer_.peek().text;
    if (keyword == "message" || keyword == "enum" || starts_with_visibility()) {
      parse_type(facts, enclosing);
    } else if (keyword == "extend") {
      parse_extend(facts, enclosing);
    } else {
      return parse_option_statement(facts);
    }
    return true;
  }

  bool starts_with_visibility() const {
    return syntax_.has_visibility() && is_one_of(lexer_.peek().text, {"export", "local"});
  }

  // Calls `parse_statement` until the brace closes.
  template <class ParseStatement>
  void parse_block(Facts& owner, Facts& inside, ParseStatement parse_statement) {
    const DepthGuard guard(depth_, lexer_.peek().where);
    lexer_.expect("{");
    take_trailing_comment(owner);
    while (lexer_.peek().text != "}") {
      if (lexer_.peek().kind == Token::Kind::End) lexer_.fail("'}'");
      parse_statement();
    }
    keep_loose_comments(inside);
    lexer_.next();
  }

  void parse_type(Facts& around, std::optional<TypeId> enclosing) {
    const TypeId id = schema_.add({});
    Type& type = schema_.types[id];
    take_leading_comment(type.facts, around);
    if (starts_with_visibility()) {
      const Token visibility = lexer_.next();
      type.facts.emplace_back(Feature::Spelling, visibility.text, visibility.where, kVisibility);
    }
    type.kind = lexer_.accept("enum") ? Type::Kind::Taxonomy : Type::Kind::Record;
    if (type.is(Type::Kind::Record)) lexer_.expect("message");
    parse_body(id, lexer_.expect(Token::Kind::Word, "a name"), enclosing);
  }

  void parse_body(TypeId id, const Token& name, std::optional<TypeId> enclosing) {
    Type& type = schema_.types[id];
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
      if (lexer_.peek().text == "oneof") return parse_oneof(id);
      if (lexer_.peek().text == "extensions") return parse_extension_range(type);
      type.elements.push_back(parse_field(type.facts, "", id));
    });
  }

  void parse_enum_statement(Type& type) {
    if (parse_option_statement(type.facts)) return;
    Term& term = type.terms.emplace_back();
    take_leading_comment(term.facts, type.facts);
    const Token name = lexer_.expect(Token::Kind::Word, "the name of an enum value");
    term.name = name.text;
    term.where = name.where;
    parse_number_and_options(term.facts);
    end_member(term.facts);
  }

  void parse_oneof(TypeId id) {
    Type& message = schema_.types[id];
    Choice choice;
    take_leading_comment(choice.facts, message.facts);
    lexer_.next();
    const Token name = lexer_.expect(Token::Kind::Word, "a name");
    choice.name = name.text;
    choice.where = name.where;
    const std::size_t before = message.elements.size();
    parse_block(choice.facts, choice.facts, [&] {
      if (!parse_option_statement(choice.facts)) message.elements.push_back(parse_field(choice.facts, choice.name, id));
    });
    if (message.elements.size() == before) throw InputError(name.where, "A oneof needs at least one field.");
    message.choices.push_back(std::move(choice));
  }

  // `scope` is the message that it stands in, if any.
  Element parse_field(Facts& around, const std::string& choice, std::optional<TypeId> scope) {
    Element field;
    field.choice = choice;
    take_leading_comment(field.facts, around);
    const Span start = lexer_.peek().where;
    const std::string label(
        is_one_of(lexer_.peek().text, {"repeated", kOptionalLabel, kRequiredLabel}) ? lexer_.next().text : "");
    const bool is_group = syntax_.is_proto2() && lexer_.accept("group");
    const Token group = lexer_.peek();
    field.shape = parse_field_type();
    check_label(label, field, start);
    if (label == "repeated") field.shape = Shape::list(std::move(field.shape), start);
    if (!label.empty() && label != "repeated") field.facts.emplace_back(Feature::Spelling, Value(), start, label);
    const Token name = is_group ? group : lexer_.expect(Token::Kind::Word, "a field name");
    field.name = is_group ? lower_case(name.text) : std::string(name.text);
    field.where = name.where;
    parse_number_and_options(field.facts);
    if (const Fact* given = syntax_.is_proto3() ? find(field.facts, Feature::NativeNote, kDefault) : nullptr)
      throw InputError(given->where, "proto3 has no explicit defaults.");
    if (is_group) {
      if (!is_upper(name.text.front())) throw InputError(name.where, "A group's name starts with a capital letter.");
      field.facts.emplace_back(Feature::Spelling, Value(), start, kGroup);
      parse_body(schema_.add({}), name, scope);
    } else {
      end_member(field.facts);
    }
    return field;
  }

  void check_label(const std::string& label, const Element& field, Span where) const {
    const bool is_map = field.shape.is(Shape::Kind::Map);
    if (!label.empty() && is_map) throw InputError(where, "A map field takes no label.");
    if ((!label.empty() || is_map) && !field.choice.empty())
      throw InputError(where, "A field of a oneof cannot be repeated, optional or a map.");
    if (label == kRequiredLabel && syntax_.is_proto3())
      throw InputError(where, "'required' fields are proto2; proto3 has none.");
    if (!label.empty() && label != "repeated" && syntax_.is_edition())
      throw InputError(where, fmt::format("An edition has no label '{}'. Use features.field_presence.", label));
    if (label.empty() && syntax_.is_proto2() && !is_map && field.choice.empty()) {
      throw InputError(
          where,
          "In proto2, which a file with no syntax line is too, a field is 'optional', 'required' or 'repeated'.");
    }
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
    if (lexer_.peek().kind != Token::Kind::Word && lexer_.peek().text != ".") lexer_.fail("a type");
    const std::string root = lexer_.accept(".") ? "." : "";
    shape.facts.emplace_back(Feature::Spelling, root + parse_dotted_name(), shape.where, kTypeName);
    return shape;
  }

  void parse_number_and_options(Facts& facts) {
    lexer_.expect("=");
    const Span where = lexer_.peek().where;
    facts.emplace_back(Feature::Number, parse_int32(), where);
    parse_bracketed_options(facts);
  }

  void parse_bracketed_options(Facts& facts) {
    if (!lexer_.accept("[")) return;
    do {
      parse_option(facts);
    } while (lexer_.accept(","));
    lexer_.expect("]");
  }

  void end_member(Facts& facts) {
    lexer_.expect(";");
    take_trailing_comment(facts);
  }

  Reservation parse_range(const Type& type) {
    const Span start = lexer_.peek().where;
    const std::int64_t from = parse_int32();
    const std::int64_t most = type.is(Type::Kind::Record) ? std::max(from, kLastFieldNumber) : INT32_MAX;
    const std::int64_t to = !lexer_.accept("to") ? from : lexer_.accept("max") ? most : parse_int32();
    if (to < from) throw InputError(start, "The range ends before it starts.");
    return {.first = from, .last = to};
  }

  void parse_reserved(Type& type) {
    keep_loose_comments(type.facts);
    const Span start = lexer_.next().where;
    std::vector<Reservation> entries;
    do {
      if (lexer_.peek().kind == (syntax_.is_edition() ? Token::Kind::Word : Token::Kind::String)) {
        entries.push_back({.name = syntax_.is_edition() ? std::string(lexer_.next().text) : parse_string()});
      } else {
        entries.push_back(parse_range(type));
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
    type.facts.push_back(make_reserved(entries, start));
  }

  void parse_extension_range(Type& type) {
    keep_loose_comments(type.facts);
    const Span start = lexer_.next().where;
    if (syntax_.is_proto3()) throw InputError(start, "proto3 has no extension ranges.");
    std::vector<Reservation> ranges;
    do {
      ranges.push_back(parse_range(type));
    } while (lexer_.accept(","));
    Facts options;
    parse_bracketed_options(options);
    lexer_.expect(";");
    const Value range =
        Value::object({{"numbers", make_reserved(ranges, start).value}, {"options", statements_of(options)}});
    type.facts.emplace_back(Feature::Extension, range, start, kRange).explanation =
        "The range of numbers for extensions is not carried over.";
  }

  void parse_service() {
    Fact service(Feature::Service, Value(), lexer_.peek().where);
    Facts heading;
    take_leading_comment(heading, file_.facts);
    lexer_.next();
    service.key = lexer_.expect(Token::Kind::Word, "a name").text;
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
    Value method = Value::object({{"rpc", lexer_.expect(Token::Kind::Word, "a name").text}});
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

  void parse_extend(Facts& around, std::optional<TypeId> scope) {
    keep_loose_comments(around);
    Fact extension(Feature::Extension, Value(), lexer_.next().where);
    const std::string extended = parse_type_name().facts.front().value.text();
    std::vector<std::string> names;
    Facts body;
    parse_block(body, body, [&] {
      if (lexer_.accept(";")) return;
      const std::string label(is_one_of(lexer_.peek().text, {"repeated", "optional"}) ? lexer_.peek().text : "");
      Element field = parse_field(body, "", scope);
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
      if (find(field.facts, Feature::Spelling, kGroup) != nullptr) body.back().value.add(kGroup, true);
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
        name += lexer_.expect(Token::Kind::Word, "an option's name").text;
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
    if (lexer_.peek().kind == Token::Kind::String) {
      while (lexer_.peek().kind == Token::Kind::String)
        text += (text.empty() ? "" : " ") + std::string(lexer_.next().text);
      return text;
    }
    if (lexer_.peek().text != "{") {
      if (is_one_of(lexer_.peek().text, {"-", "+"})) text = lexer_.next().text;
      return text + (lexer_.peek().kind == Token::Kind::Word
                         ? parse_dotted_name()
                         : std::string(lexer_.expect(Token::Kind::Number, "a value").text));
    }
    int open = 0;
    do {
      if (lexer_.peek().kind == Token::Kind::End) lexer_.fail("'}'");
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
    std::string name(lexer_.expect(Token::Kind::Word, "a name").text);
    while (lexer_.accept(".")) name.append(".").append(lexer_.expect(Token::Kind::Word, "a name").text);
    return name;
  }

  std::string parse_string() {
    std::string text = unquoted(lexer_.expect(Token::Kind::String, "a string").text);
    while (lexer_.peek().kind == Token::Kind::String) text += unquoted(lexer_.next().text);
    return text;
  }

  std::int64_t parse_int32() {
    const bool negative = lexer_.accept("-");
    const Token token = lexer_.expect(Token::Kind::Number, "a number");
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
  Syntax syntax_;
  ParsedFile file_;
  int depth_ = 0;
};

}  // namespace

ParsedFile parse(const Source& source, Schema& schema, bool imported) {
  return Parser(source, schema, imported).parse_file();
}

}  // namespace coremodels::protobuf
