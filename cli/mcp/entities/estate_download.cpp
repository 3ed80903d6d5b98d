#include <fmt/core.h>

#include "cli/mcp/entities/download.hpp"
#include "cli/mcp/entities/estate_actions.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

struct Content {
  std::string text;
  std::string extension;
  Ledger lossiness{};
};

bool is_report(const EstateEntity& entity) { return entity.name == "findings"; }

Value parameters(const EstateEntity& entity) {
  if (is_report(entity))
    return closed(
        {{"format", one_of({"markdown", "json", "sarif", "junit", "github", "gitlab"}, "Default: markdown.")}});
  return closed({{"id", text("The dataset. With neither id nor subject, the whole estate.")},
                 {"subject", text()},
                 {"format", text("Any target format (default jsonschema).")},
                 {"vendor", text("sql only: postgres (default) | mysql | sqlserver | sqlite.")},
                 {"style", one_of({"exact", "portable"}, {})}});
}

Content report_of(const Execution& execution, const Origin& origin, const EstateRecord& estate) {
  const std::string& format = execution.params["format"].text();
  const Report report = last_verdict(origin, estate);
  if (format.empty() || format == "markdown") return {report.markdown, ".md"};
  if (format == "json") return {pretty_json(report.json), ".json"};
  return {report.in_other_format(format), format == "junit"    ? ".xml"
                                          : format == "github" ? ".txt"
                                          : format == "sarif"  ? ".sarif"
                                                               : ".json"};
}

Content schema_of(const Execution& execution, const Origin& origin, const EstateRecord& estate) {
  const Value& params = execution.params;
  const auto given = [&](const char* name, const std::string& otherwise) {
    return params[name].is_null() ? otherwise : params[name].text();
  };
  TransformRequest target;
  target.to = lower_case(given("format", "jsonschema"));
  target.vendor = params["vendor"].text();
  target.style = given("style", origin.configuration.style);
  const std::string subject = given("id", params["subject"].text());
  Conversion conversion = export_schema({origin.graph, estate.key()},
                                        subject.empty() ? std::vector<std::string>() : std::vector{subject}, target);
  return {conversion.text(), std::string(target.to == "mermaid" ? ".mmd" : target_format(target.to).extensions.front()),
          std::move(conversion.ledger)};
}

Value download(const Execution& execution, const Origin& origin, const EstateEntity& entity) {
  const std::vector<EstateRecord> estates = estates_of(origin);
  if (estates.size() > 1) {
    const auto names = collect<std::string>(estates, &EstateRecord::name);
    throw InputError(fmt::format("There are several estates. Give one as projectName: {}.", join(names, ", ")));
  }
  const Content content =
      is_report(entity) ? report_of(execution, origin, estates.front()) : schema_of(execution, origin, estates.front());
  Value result = deliver(content.text, content.extension, execution);
  if (!content.lossiness.empty()) result.add("lossiness", to_json(content.lossiness, ""));
  execution.call.window.fit(result, false);
  return result;
}

}  // namespace

Action estate_download(const Connector& connector, const EstateEntity& entity) {
  return {"download", parameters(entity), [&](const Execution& execution) {
            return download(execution, origin_of(connector, execution.call), entity);
          }};
}

}  // namespace coremodels::mcp
