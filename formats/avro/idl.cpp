#include "formats/avro/idl.hpp"

#include <array>

#include "core/text/collections.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/idl_lexer.hpp"

namespace coremodels::avro {
namespace {

struct Shorthand {
  std::string_view word;
  std::string_view base;
  std::string_view logical;
};

constexpr auto kShorthands = std::to_array<Shorthand>({
    {"date", "int", "date"},
    {"time_ms", "int", "time-millis"},
    {"timestamp_ms", "long", "timestamp-millis"},
    {"local_timestamp_ms", "long", "local-timestamp-millis"},
    {"uuid", "string", "uuid"},
    {"decimal", "bytes", "decimal"},
});

Value located(Value value, Span where) {
  value.where = where;
  return value;
}

void put(Value& object, std::string key, Value value) {
  const Span where = value.where.source != nullptr ? value.where : object.where;
  object.erase(key);
  object.edit_members().push_back({std::move(key), located(std::move(value), where), where});
}

void put_all(Value& object, const Value& annotations) {
  for (const Member& member : annotations.members()) put(object, member.key, member.value);
}

class Parser {
 public:
  explicit Parser(const Source& source) : lexer_(source), file_(located(Value::object(), lexer_.peek().where)) {}

  Value parse_file() {
    put(file_, "types", Value::array());
    for (bool is_first = true; lexer_.peek().kind != IdlLexer::Kind::End; is_first = false) {
      const Heading heading = parse_heading();
      if (is_first && lexer_.accept("protocol")) return parse_protocol(heading);
      if (is_first && lexer_.accept("namespace")) {
        put(file_, "namespace", lexer_.name());
        lexer_.expect(";");
      } else if (file_.find("schema") == nullptr && lexer_.accept("schema")) {
        put(file_, "schema", parse_type(parse_heading().annotations));
        lexer_.expect(";");
      } else if (!parse_declaration(heading)) {
        lexer_.fail("'protocol', 'namespace', 'schema', 'import', 'record', 'enum' or 'fixed'");
      }
    }
    return std::move(file_);
  }

 private:
  struct Heading {
    Span where;
    std::string doc;
    Value annotations;
  };

  Heading parse_heading() {
    Heading heading{lexer_.peek().where, lexer_.peek().doc};
    while (lexer_.accept("@")) {
      const std::string name = lexer_.name().text();
      lexer_.expect("(");
      put(heading.annotations, name, lexer_.json());
      lexer_.expect(")");
      if (heading.doc.empty()) heading.doc = lexer_.peek().doc;
    }
    return heading;
  }

  static Value object_for(const Heading& heading) {
    Value object = located(Value::object(), heading.where);
    if (!heading.doc.empty()) put(object, "doc", heading.doc);
    put_all(object, heading.annotations);
    return object;
  }

  Value parse_protocol(const Heading& heading) {
    put_all(file_, object_for(heading));
    put(file_, "protocol", lexer_.name());
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      const Heading inner = parse_heading();
      if (!parse_declaration(inner)) parse_message(inner);
    }
    if (lexer_.peek().kind != IdlLexer::Kind::End) lexer_.fail("the end of the file");
    return std::move(file_);
  }

  bool parse_declaration(const Heading& heading) {
    if (lexer_.accept("import")) {
      if (!is_one_of(lexer_.peek().text, {"idl", "protocol", "schema"})) lexer_.fail("'idl', 'protocol' or 'schema'");
      const std::string_view kind = lexer_.next().text;
      if (lexer_.peek().kind != IdlLexer::Kind::String) lexer_.fail("a file's name in quotes");
      file_.slot("imports").push(Value::object({{"kind", kind}, {"file", lexer_.json()}}));
      lexer_.expect(";");
      return true;
    }
    if (!is_one_of(lexer_.peek().text, {"record", "error", "enum", "fixed"})) return false;
    const std::string_view kind = lexer_.next().text;
    Value type = object_for(heading);
    put(type, "type", kind);
    put(type, "name", lexer_.name());
    type.where = type["name"].where;
    kind == "enum" ? parse_symbols(type) : kind == "fixed" ? parse_size(type) : parse_fields(type);
    file_.slot("types").push(std::move(type));
    return true;
  }

  void parse_symbols(Value& type) {
    Value symbols = Value::array();
    for (lexer_.expect("{"); !lexer_.accept("}");) {
      if (!symbols.items().empty()) lexer_.expect(",");
      parse_heading();  // a symbol has no place for these, in Avro's own reading either
      if (lexer_.peek().text != "}") symbols.push(lexer_.name());
    }
    put(type, "symbols", std::move(symbols));
    if (lexer_.accept("=")) put(type, "default", lexer_.name());
    lexer_.accept(";");
  }

  void parse_size(Value& type) {
    lexer_.expect("(");
    put(type, "size", lexer_.json());
    lexer_.expect(")");
    lexer_.expect(";");
  }

  void parse_fields(Value& type) {
    Value fields = Value::array();
    for (lexer_.expect("{"); !lexer_.accept("}"); lexer_.expect(";")) {
      const Heading heading = parse_heading();
      const Value shared = parse_type(heading.annotations);
      const bool has_shorthand = ends_in_question_mark_;
      do {
        fields.push(parse_variable(shared, has_shorthand, heading.doc));
      } while (lexer_.accept(","));
    }
    put(type, "fields", std::move(fields));
  }

  Value parse_variable(Value type, bool has_shorthand, const std::string& doc) {
    Heading heading = parse_heading();
    if (heading.doc.empty()) heading.doc = doc;
    Value field = object_for(heading);
    put(field, "name", lexer_.name());
    if (lexer_.accept("=")) put(field, "default", lexer_.json());
    // A default is of the first branch.
    if (has_shorthand && !field["default"].is_null()) std::swap(type.edit_items().front(), type.edit_items().back());
    put(field, "type", std::move(type));
    return field;
  }

  void parse_message(const Heading& heading) {
    Value message = object_for(heading);
    put(message, "response", lexer_.accept("void") ? Value("null") : parse_type({}));
    const Value name = lexer_.name();
    Value request = Value::array();
    for (lexer_.expect("("); !lexer_.accept(")");) {
      if (!request.items().empty()) lexer_.expect(",");
      const Heading own = parse_heading();
      Value type = parse_type(own.annotations);
      request.push(parse_variable(std::move(type), ends_in_question_mark_, own.doc));
    }
    put(message, "request", std::move(request));
    if (lexer_.accept("oneway")) put(message, "one-way", true);
    for (bool has_more = lexer_.accept("throws"); has_more; has_more = lexer_.accept(","))
      message.slot("errors").push(lexer_.name());
    lexer_.expect(";");
    file_.slot("messages").edit_members().push_back({name.text(), std::move(message), name.where});
  }

  Value parse_type(const Value& annotations) {
    const Span where = lexer_.peek().where;
    const DepthGuard guard(depth_, where);
    Value type = located(parse_plain_type(), where);
    if (!annotations.members().empty() && !type.is_object()) {
      Value inner = std::exchange(type, located(Value::object(), where));
      put(type, "type", std::move(inner));
    }
    put_all(type, annotations);
    ends_in_question_mark_ = lexer_.accept("?");
    return ends_in_question_mark_ ? located(Value::array({located("null", where), std::move(type)}), where) : type;
  }

  Value parse_plain_type() {
    Value type = located(Value::object(), lexer_.peek().where);
    const std::string_view word = lexer_.peek().text;
    if (lexer_.accept("union")) {
      type = Value::array();
      for (lexer_.expect("{"); !lexer_.accept("}"); type.push(parse_type(parse_heading().annotations))) {
        if (!type.items().empty()) lexer_.expect(",");
      }
    } else if (lexer_.accept("array") || lexer_.accept("map")) {
      lexer_.expect("<");
      put(type, "type", word);
      put(type, word == "array" ? "items" : "values", parse_type(parse_heading().annotations));
      lexer_.expect(">");
    } else if (const Shorthand* logical =
                   find_where(kShorthands, [&](const Shorthand& row) { return row.word == word; })) {
      lexer_.next();
      put(type, "type", logical->base);
      put(type, "logicalType", logical->logical);
      if (word == "decimal") parse_digits(type);
    } else {
      if (lexer_.peek().kind != IdlLexer::Kind::Word) lexer_.fail("a type");
      type = lexer_.name();
    }
    return type;
  }

  void parse_digits(Value& decimal) {
    lexer_.expect("(");
    put(decimal, "precision", lexer_.json());
    put(decimal, "scale", lexer_.accept(",") ? lexer_.json() : Value(0));
    lexer_.expect(")");
  }

  IdlLexer lexer_;
  Value file_;
  bool ends_in_question_mark_ = false;  // the last type that was read
  int depth_ = 0;
};

}  // namespace

bool is_idl(const Source& source) {
  try {
    IdlLexer lexer(source);
    while (lexer.accept("@")) {
      lexer.name();
      lexer.expect("(");
      lexer.json();
      lexer.expect(")");
    }
    const std::string_view word = lexer.next().text;
    if (word == "import") return is_one_of(lexer.peek().text, {"idl", "protocol", "schema"});
    if (lexer.next().kind != IdlLexer::Kind::Word) return false;
    return (is_one_of(word, {"protocol", "record"}) && lexer.accept("{")) ||
           (is_one_of(word, {"namespace", "schema"}) && (lexer.accept(";") || lexer.accept("<")));
  } catch (const InputError&) {
    return false;
  }
}

Value parse_idl(const Source& source) { return Parser(source).parse_file(); }

}  // namespace coremodels::avro
