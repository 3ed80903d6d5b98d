#include "cli/mcp/schemas.hpp"

namespace coremodels::mcp::schema {
namespace {

Value described(std::vector<Member> keywords, std::string_view description) {
  if (!description.empty()) keywords.push_back({"description", description});
  return Value::object(std::move(keywords));
}

}  // namespace

Value text(std::string_view description) { return described({{"type", "string"}}, description); }

Value one_of(const std::vector<std::string>& choices, std::string_view description) {
  return described({{"type", "string"}, {"enum", Value::strings(choices)}}, description);
}

Value boolean(std::string_view description) { return described({{"type", "boolean"}}, description); }

Value count() { return described({{"type", "integer"}}, {}); }

Value integer(std::int64_t least, std::int64_t most, std::string_view description) {
  return described({{"type", "integer"}, {"minimum", least}, {"maximum", most}}, description);
}

Value list(Value item, std::string_view description) {
  return described({{"type", "array"}, {"items", std::move(item)}}, description);
}

Value map(Value member, std::string_view description) {
  return described({{"type", "object"}, {"additionalProperties", std::move(member)}}, description);
}

Value any_object(std::string_view description) { return described({{"type", "object"}}, description); }

Value any_of(std::vector<Value> alternatives, std::string_view description) {
  return described({{"anyOf", Value::array(std::move(alternatives))}}, description);
}

Value object(std::vector<Member> properties, std::string_view description) {
  Value schema = any_object(description);
  schema.add("properties", Value::object(std::move(properties)));
  return schema;
}

Value closed(std::vector<Member> properties, const std::vector<std::string>& required, std::string_view description) {
  Value schema = object(std::move(properties), description);
  if (!required.empty()) schema.add("required", Value::strings(required));
  schema.add("additionalProperties", false);
  return schema;
}

Value texts(std::string_view description) { return list(text(), description); }

Member project_id() {
  Value id = text();
  id.add("pattern", "^[a-f0-9]{32}$");
  return {"graphProjectId", std::move(id)};
}

std::vector<Member> scope_arguments() { return {project_id(), {"spaceId", text()}, {"estate", text()}}; }

std::vector<Member> node() {
  return {{"id", text()},          {"kind", text()},
          {"subject", text()},     {"name", text()},
          {"estate", text()},      {"type", text()},
          {"required", boolean()}, {"values", texts("Those that it allows.")},
          {"description", text()}, {"owner", text()},
          {"mapsTo", texts()},     {"mixins", any_object("Metadata, by vendor.")}};
}

std::vector<Member> finding() {
  return {{"section", text()},
          {"severity", text()},
          {"code", text()},
          {"subject", text()},
          {"message", text()},
          {"detail", text()},
          {"dataset", text()},
          {"field", text()},
          {"file", text()},
          {"line", count()},
          {"before", text()},
          {"after", text()},
          {"direction", text()},
          {"uses", texts()},
          {"usesTruncated", boolean()},
          {"example", any_object()},
          {"impact", texts("The subjects downstream.")},
          {"owners", texts("Those who answer for them.")},
          {"impactTruncated", boolean()}};
}

}  // namespace coremodels::mcp::schema
