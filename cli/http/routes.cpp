#include "cli/http/routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/arguments.hpp"
#include "cli/mcp/schemas.hpp"
#include "cli/mcp/toolbox.hpp"
#include "cli/mcp/tools/artifacts.hpp"
#include "cli/operations/govern.hpp"
#include "connectors/registry.hpp"
#include "core/net/uri.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::server {
namespace {

using mcp::Call;
namespace schema = mcp::schema;

AuditRequest audit_request(const Call& call) {
  if (call["record"].is_true()) call.require(MemberRole::Editor, "Recording an audit");
  return {{.policy = call.configuration().policy}, call["allowNoBaseline"].is_true(), call["record"].is_true()};
}

Value audit(const Call& call) {
  const AuditRequest request = audit_request(call);
  return audit_estate(call.graph(), mcp::gather_artifacts(call)->submission(), request).commit().json;
}

Value reaudit(const Call& call) {
  const Configuration::Estate estate = call.configuration().estate_named(call.estate(), true);
  return reaudit_estate(
             call.graph(),
             {.estate = EstateName(estate.name), .mode = compatibility_named(call.text("mode", estate.mode))},
             audit_request(call))
      .commit()
      .json;
}

std::vector<Member> picked(std::vector<Member> arguments, std::initializer_list<std::string_view> names) {
  std::erase_if(arguments, [&](const Member& argument) { return !is_one_of(argument.key, names); });
  return arguments;
}

std::vector<Route> make_routes() {
  const mcp::Tool& import = mcp::remote_tool("import_vendor_project");
  const mcp::Tool& status = mcp::remote_tool("get_vendor_integration_status");
  const mcp::Tool& transform = mcp::remote_tool("transform_schema");
  const std::vector<Member> auditing =
      mcp::joined(mcp::remote_tool("audit_vendor_project").arguments, {{"record", schema::boolean()}});
  const Value estate = schema::closed(status.arguments);
  const auto of_vendor = [](const char* verb) {
    return fmt::format("/graph/integrations/{{vendor}}/{}/{{projectId}}", verb);
  };
  return {
      {.method = "POST",
       .pattern = of_vendor("audit"),
       .role = MemberRole::Viewer,
       .input_schema = schema::closed(auditing),
       .run = audit},
      {.method = "POST",
       .pattern = of_vendor("reaudit"),
       .role = MemberRole::Viewer,
       .input_schema =
           schema::closed(picked(auditing, {"graphProjectId", "vendor", "projectName", "spaces", "mode", "record"})),
       .run = reaudit},
      {.method = "GET", .pattern = of_vendor("status"), .role = status.role, .input_schema = estate, .run = status.run},
      {.method = "GET",
       .pattern = of_vendor("history"),
       .role = MemberRole::Viewer,
       .input_schema = estate,
       .run = [](const Call& call) { return estate_history(call.graph(), EstateName(call.estate())).json; }},
      {.method = "GET",
       .pattern = of_vendor("badge"),
       .role = MemberRole::Viewer,
       .input_schema = estate,
       .run = [](const Call& call) { return Value(estate_badge(call.graph(), EstateName(call.estate()))); },
       .content_type = "image/svg+xml"},
      {.method = "POST",
       .pattern = of_vendor("import"),
       .role = import.role,
       .input_schema = schema::closed(import.arguments),
       .run = import.run},
      {.method = "POST",
       .pattern = "/graph/transform/plan/execute/{projectId}",
       .role = transform.role,
       .input_schema = schema::closed(transform.arguments, {"sourceFormat", "sourceSchema", "targetFormat", "plan"}),
       .run = transform.run},
  };
}

std::optional<RouteMatch> match_route(const Route& route, const std::vector<std::string>& given) {
  const std::vector<std::string> wanted = split(route.pattern, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  RouteMatch match{route};
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (wanted[at] == "{vendor}" || wanted[at] == "{projectId}") {
      const auto is_plain = [](char c) { return is_word_character(c) || c == '-'; };
      if (given[at].empty() || !std::ranges::all_of(given[at], is_plain)) return std::nullopt;
      (wanted[at] == "{vendor}" ? match.vendor : match.project) = lower_case(given[at]);
    } else if (wanted[at] != given[at]) {
      return std::nullopt;
    }
  }
  return match;
}

// Empty where the query has none. Any other parameter is refused: a misspelt name would else pick another estate.
std::string estate_in_query(const std::string& query) {
  const auto parameters = query_parameters(query);
  if (!parameters) throw InputError("The query is malformed.");
  if (parameters->empty()) return {};
  if (parameters->size() > 1 || parameters->front().first != "projectName")
    throw InputError("The query takes projectName, and nothing else.");
  return source_from_bytes("<query>", parameters->front().second)->text();
}

void add_from_url(Value& arguments, const char* name, const std::string& value) {
  if (value.empty()) return;
  if (!arguments[name].is_null() && !arguments[name].is_text(value))
    throw InputError(fmt::format("The body's {} is not that of the URL.", name));
  arguments.slot(name) = value;
}

}  // namespace

std::string RouteMatch::logged() const {
  constexpr std::size_t kIdDigits = 32;
  const auto& connectors = all_connectors();
  std::string path = route.pattern;
  if (std::ranges::any_of(connectors, [&](const Connector& one) { return one.name == vendor; }))
    path = replace_all(path, "{vendor}", vendor);
  const bool is_id = project.size() == kIdDigits && std::ranges::all_of(project, is_hex_digit);
  return is_id ? replace_all(path, "{projectId}", project) : path;
}

std::optional<RouteMatch> find_route(const std::string& path) {
  static const std::vector<Route> routes = make_routes();
  const std::vector<std::string> parts = split(path, '/');
  for (const Route& route : routes) {
    if (std::optional<RouteMatch> match = match_route(route, parts)) return match;
  }
  return std::nullopt;
}

void require_role(const RouteMatch& match, const mcp::Host& host) {
  try {
    host.require(match.route.role, match.project, "This route");
  } catch (const mcp::Forbidden& error) {
    throw Refusal(403, error.what());
  } catch (const InputError& error) {
    throw Refusal(404, error.what());
  }
}

Response serve_route(const RouteMatch& match, const mcp::Host& host, const Request& request, const std::string& body) {
  try {
    const std::unique_ptr<Source> source = source_from_bytes("<body>", body);
    Value arguments = trim(source->text()).empty() ? Value::object() : parse_json(*source);
    if (!arguments.is_object()) throw InputError("The body is to be a JSON object.");
    add_from_url(arguments, "graphProjectId", match.project);
    add_from_url(arguments, "vendor", match.vendor);
    add_from_url(arguments, "projectName", estate_in_query(request.query));
    const Value result =
        match.route.run(Call(host, mcp::checked_arguments(match.route.input_schema, std::move(arguments))));
    return match.route.content_type.empty() ? json_response(result)
                                            : Response{200, result.text(), match.route.content_type};
  } catch (const mcp::Forbidden& error) {
    return failure(403, error);
  } catch (const InputError& error) {
    if (error.position.file == host.workspace().graph.path) throw;  // no fault of the caller's
    return failure(400, error);
  }
}

}  // namespace coremodels::server
