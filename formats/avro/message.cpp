#include "formats/avro/message.hpp"

namespace coremodels::avro {

Message Message::from(const Fact& fact) {
  Message message{.name = fact.key, .is_one_way = fact.value["one-way"].is_true()};
  const std::vector<Value>& request = fact.value["request"].items();
  if (fact.shapes.size() != request.size() + 2) return message;
  for (const Value& parameter : request) {
    Element field = Element::invent(parameter["name"].text(), fact.shapes[message.request.size()], true);
    field.where = field.shape.where;
    if (const Value* given = parameter.find("default")) field.facts.emplace_back(Feature::Default, *given, field.where);
    message.request.push_back(std::move(field));
  }
  message.response = fact.shapes[request.size()];
  message.errors = fact.shapes.back();
  return message;
}

Fact Message::to_fact(Span where) && {
  Fact fact(Feature::Service, Value::object({{"one-way", is_one_way}}), where, std::move(name));
  fact.explanation = "The protocol's message is not carried over, only its types.";
  for (Element& field : request) {
    Value parameter = Value::object({{"name", field.name}});
    if (const Fact* given = find(field.facts, Feature::Spelling, "default")) parameter.add("default", given->value);
    fact.value.slot("request").push(std::move(parameter));
    fact.shapes.push_back(std::move(field.shape));
  }
  fact.shapes.push_back(std::move(response));
  fact.shapes.push_back(std::move(errors));
  return fact;
}

}  // namespace coremodels::avro
