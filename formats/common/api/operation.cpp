#include "formats/common/api/operation.hpp"

#include <fmt/core.h>

#include "core/audit/evolution.hpp"
#include "core/text/strings.hpp"

namespace coremodels::api {
namespace {

// The stored form is said once, by the `describe` functions, for a Packer that writes it and an Unpacker that reads it.
template <class Form>
void describe(Form& form, Part& part) {
  form.locate(part.where);
  form("rest", part.rest);
}

template <class Form>
void describe(Form& form, Parameter& parameter) {
  form("name", parameter.name);
  form("in", parameter.place);
  form("required", parameter.is_required);
  form("style", parameter.style);
  form("explode", parameter.explodes);
  form("mediaType", parameter.media_type);
  form("shape", parameter.shape);
  describe(form, static_cast<Part&>(parameter));
}

template <class Form>
void describe(Form& form, Content& content) {
  form("mediaType", content.media_type);
  form("shape", content.shape);
  form("ofItems", content.is_of_items);
  form("message", content.message);
  form("headers", content.headers);
  form("key", content.key);
  describe(form, static_cast<Part&>(content));
}

template <class Form>
void describe(Form& form, Response& response) {
  form("status", response.status);
  form("headers", response.headers);
  form("contents", response.contents);
  describe(form, static_cast<Part&>(response));
}

template <class Form>
void describe(Form& form, std::pair<std::string, std::string>& flow) {
  form("flow", flow.first);
  form("url", flow.second);
}

template <class Form>
void describe(Form& form, Credential& credential) {
  form("scheme", credential.scheme);
  form("type", credential.type);
  form("in", credential.place);
  form("name", credential.name);
  form("scopes", credential.scopes);
  form("flows", credential.flows);
}

template <class Form>
void describe(Form& form, Security& security) {
  form.locate(security.where);
  form("alternatives", security.alternatives);
}

template <class Form>
void describe(Form& form, Operation& operation) {
  form("method", operation.method);
  form("path", operation.path);
  form("id", operation.id);
  form("outbound", operation.is_outbound);
  form("messages", operation.is_of_messages);
  form("caller", operation.caller);
  form("callback", operation.callback);
  form("deprecated", operation.is_deprecated);
  form("parameters", operation.parameters);
  form("body", operation.body);
  form("needsBody", operation.needs_body);
  form("contents", operation.contents);
  form("responses", operation.responses);
  form("security", operation.security);
  form("servers", operation.servers);
  describe(form, static_cast<Part&>(operation));
}

// What is empty or false is left out.
struct Packer {
  void locate(Span where) { object.where = where; }
  void operator()(const char* key, auto& member) {
    if (Value packed = pack(member); !packed.is_null()) object.add(key, std::move(packed));
  }

  static Value pack(std::string& text) { return text.empty() ? Value() : Value(std::move(text)); }
  static Value pack(bool& flag) { return flag ? Value(true) : Value(); }
  static Value pack(Value& value) {
    return value.items().empty() && value.members().empty() ? Value() : std::move(value);
  }
  Value pack(Shape& shape) {
    shapes.push_back(std::move(shape));
    return shapes.size() - 1;
  }
  Value pack(std::optional<Shape>& shape) { return shape ? pack(*shape) : Value(); }
  template <class Item>
  Value pack(std::vector<Item>& items) {
    Value list;
    for (Item& item : items) list.push(pack(item));
    return list;
  }
  Value pack(auto& whole) {
    Packer inner{shapes};
    describe(inner, whole);
    return std::move(inner.object);
  }

  std::vector<Shape>& shapes;
  Value object = Value::object();
};

struct Unpacker {
  void locate(Span& where) const { where = object.where; }
  void operator()(const char* key, auto& member) {
    if (Value* packed = object.find(key)) unpack(*packed, member);
  }

  static void unpack(Value& packed, std::string& text) { text = packed.text(); }
  static void unpack(Value& packed, bool& flag) { flag = packed.is_true(); }
  static void unpack(Value& packed, Value& value) { value = std::move(packed); }
  void unpack(Value& packed, Shape& shape) {
    const auto at = static_cast<std::size_t>(packed.integer().value_or(-1));
    if (at < shapes.size()) shape = std::move(shapes[at]);
  }
  void unpack(Value& packed, std::optional<Shape>& shape) { unpack(packed, shape.emplace()); }
  template <class Item>
  void unpack(Value& packed, std::vector<Item>& items) {
    for (Value& item : packed.edit_items()) unpack(item, items.emplace_back());
  }
  void unpack(Value& packed, auto& whole) {
    Unpacker inner{shapes, packed};
    describe(inner, whole);
  }

  std::vector<Shape>& shapes;
  Value& object;
};

}  // namespace

bool Operation::is(const Fact& fact) { return is_operation(fact); }

Operation Operation::from(Fact fact) {
  Operation operation;
  Unpacker unpacker{fact.shapes, fact.value};
  describe(unpacker, operation);
  return operation;
}

Fact Operation::to_fact() && {
  Fact fact(Feature::Service, Value(), where, subject());
  fact.explanation = is_of_messages
                         ? "The channel's operation is not carried over, only its types."
                         : "The operation, with its parameters and security, is not carried over, only its types.";
  Packer packer{fact.shapes};
  describe(packer, *this);
  fact.value = std::move(packer.object);
  return fact;
}

std::string Operation::subject() const {
  if (!caller.empty()) return fmt::format("{} callback {}: {} {}", caller, callback, method, path);
  return fmt::format("{}{} {}", is_outbound && !is_of_messages ? "webhook " : "", method, path);
}

std::vector<Operation> operations_of(const Schema& schema) {
  std::vector<Operation> operations;
  for (const Fact& fact : schema.facts) {
    if (Operation::is(fact)) operations.push_back(Operation::from(fact));
  }
  return operations;
}

Value rest_of(const Value& object, std::initializer_list<std::string_view> read) {
  Value rest = Value::object();
  for (const Member& member : object.members()) {
    if (!is_one_of(member.key, read)) rest.edit_members().push_back(member);
  }
  return rest;
}

}  // namespace coremodels::api
