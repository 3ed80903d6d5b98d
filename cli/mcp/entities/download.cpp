#include <fmt/core.h>

#include <random>

#include "cli/mcp/entities/actions.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;
namespace fs = std::filesystem;

struct Content {
  std::string text;
  std::string extension;
  Ledger lossiness{};
};

bool is_report(const Entity& entity) { return entity.name == "findings"; }

Value parameters(const Entity& entity) {
  if (is_report(entity))
    return closed(
        {{"format", one_of({"markdown", "json", "sarif", "junit", "github", "gitlab"}, "Default: markdown.")}});
  return closed({{"id", text("The dataset. With neither id nor subject, the whole estate.")},
                 {"subject", text()},
                 {"format", text("Any target format (default jsonschema).")},
                 {"vendor", text("sql only: postgres (default) | mysql | sqlserver | sqlite.")},
                 {"style", one_of({"exact", "portable"}, {})}});
}

Content report_of(const Execution& execution, const EstateRecord& estate) {
  const std::string& format = execution.params["format"].text();
  const Report report = last_verdict(execution.origin, estate);
  if (format.empty() || format == "markdown") return {report.markdown, ".md"};
  if (format == "json") return {pretty_json(report.json), ".json"};
  return {report.in_other_format(format), format == "junit"    ? ".xml"
                                          : format == "github" ? ".txt"
                                          : format == "sarif"  ? ".sarif"
                                                               : ".json"};
}

Content schema_of(const Execution& execution, const EstateRecord& estate) {
  const Value& params = execution.params;
  const auto given = [&](const char* name, const std::string& otherwise) {
    return params[name].is_null() ? otherwise : params[name].text();
  };
  TransformRequest target;
  target.to = lower_case(given("format", "jsonschema"));
  target.vendor = params["vendor"].text();
  target.style = given("style", execution.origin.configuration.style);
  const std::string subject = given("id", params["subject"].text());
  Conversion conversion = export_schema({execution.origin.graph, estate.key()},
                                        subject.empty() ? std::vector<std::string>() : std::vector{subject}, target);
  return {conversion.text(), std::string(target.to == "mermaid" ? ".mmd" : target_format(target.to).extensions.front()),
          std::move(conversion.ledger)};
}

fs::path new_file(const std::string& entity, const std::string& extension) {
  const fs::path folder = user_folder("XDG_DATA_HOME", ".local/share") / "coremodels/downloads";
  fs::create_directories(folder);
  std::random_device entropy;
  constexpr std::uint64_t kTwelveHexDigits = 0xFFFF'FFFF'FFFF;
  return folder / fmt::format("{}_{:012x}{}", entity,
                              std::uniform_int_distribution<std::uint64_t>(0, kTwelveHexDigits)(entropy), extension);
}

std::string in_thousands(std::size_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", in_thousands(number / 1000), number % 1000);
}

Value saved(const Content& content, const std::string& entity) {
  const std::string path = new_file(entity, content.extension).string();
  write_atomically(path, content.text);
  return Value::object({{"file_path", path},
                        {"size_bytes", content.text.size()},
                        {"entity", entity},
                        {"message", fmt::format("File downloaded and saved to: {} ({} bytes).", path,
                                                in_thousands(content.text.size()))}});
}

// Whole or not at all, since a part would not be valid.
Value handed_over(const Content& content, const Execution& execution) {
  constexpr std::size_t kRoomForTheRest = 3000;
  const bool fits = compact_json(content.text).size() + kRoomForTheRest <= execution.call.window.bytes();
  Value download = Value::object(
      {{"size_bytes", content.text.size()},
       {"entity", execution.entity.name},
       {"message", fmt::format("The file has {} bytes, and {}.", in_thousands(content.text.size()),
                               fits ? "is in `content`" : "is left out. Ask for less, or raise `maxBytes`")}});
  if (fits) download.add("content", content.text);
  return download;
}

Value download(const Execution& execution) {
  const std::vector<EstateRecord> estates = estates_of(execution.origin);
  if (estates.size() > 1) {
    const auto names = collect<std::string>(estates, &EstateRecord::name);
    throw InputError(fmt::format("There are several estates. Give one as projectName: {}.", join(names, ", ")));
  }
  const Content content =
      is_report(execution.entity) ? report_of(execution, estates.front()) : schema_of(execution, estates.front());
  Value result = Value::object({{"download", execution.call.host.is_remote() ? handed_over(content, execution)
                                                                             : saved(content, execution.entity.name)}});
  if (!content.lossiness.empty()) result.add("lossiness", to_json(content.lossiness, ""));
  return result;
}

}  // namespace

Action download_action() { return {"download", parameters, download}; }

}  // namespace coremodels::mcp
