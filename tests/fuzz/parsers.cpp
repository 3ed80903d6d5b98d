// libFuzzer's entry. COREMODELS_FUZZ names the target: a format, a vendor, "avro-idl", "buf-yaml", "query",
// "plan" or "graph".
// An InputError is a refusal, and anything else that ends a run is a finding.
#include <cstdlib>
#include <functional>

#include "connectors/registry.hpp"
#include "connectors/schema/schema.hpp"
#include "core/audit/evolution.hpp"
#include "core/graph/text_form.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/transform/pipeline.hpp"
#include "core/transform/plan/saved.hpp"
#include "formats/registry.hpp"
#include "formats/sql/query/query.hpp"

namespace coremodels {
namespace {

using Target = std::function<void(const Source&)>;

// The input's length picks the writer and the style, so that whatever a parser lets through meets each of them.
void decode_and_convert(const Format& format, const Source& source) {
  const std::size_t pick = source.text().size();
  DecodeContext context;
  if (!format.vendors.empty()) context.vendor = format.vendors[pick % format.vendors.size()].name;
  Schema schema = decode(format, source, context);
  if (format.evolution != nullptr && format.evolution->weigh_all != nullptr)
    schema_files::judge(estate_of(schema), estate_of(schema), Compatibility::Unnamed);
  const Format& target = all_formats()[pick % all_formats().size()];
  if (target.encode == nullptr) return;
  const Style style = pick % 2 == 0 ? Style::Exact : Style::Portable;
  const std::string_view vendor = target.vendors.empty() ? "" : target.vendors[pick / 2 % target.vendors.size()].name;
  convert(std::move(schema), target, {style, std::string(vendor), ""}).text();
}

// A form feed parts the vendor's artifacts, in their order.
void read_artifacts(const Connector& connector, const Source& source) {
  std::vector<std::unique_ptr<Source>> parts;
  std::vector<Artifact> artifacts;
  std::string_view rest = source.text();
  for (const ArtifactKind& kind : connector.artifacts) {
    const std::string_view part = rest.substr(0, rest.find('\f'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    if (!part.empty()) artifacts.push_back({kind.name, parts.emplace_back(source_from_bytes("input", part)).get()});
  }
  read_estate(connector, artifacts);
}

// In each dialect, over a table whose columns are known, one whose columns are not, and any other.
void read_queries(const Source& source) {
  const sql::KnownTable known{{{"id", "integer"}, {"a", "text"}, {"b", ""}, {"s", "struct<x int>"}}, true};
  const sql::KnownTable open{{{"id", ""}}, false};
  const auto find_table = [&](const std::vector<std::string>& name) {
    return name.back().size() == 1 ? &known : name.back().size() == 2 ? &open : nullptr;
  };
  for (const sql::Dialect* dialect : sql::kDialects) {
    const sql::Query query = sql::read_query(source.text(), {{dialect}, find_table, "__dbt__cte__"});
    for (const sql::QueryColumn& column : query.columns) {
      for (const std::uint32_t at : column.origins) {
        if (query.origins.at(at).table >= query.tables.size()) std::abort();
      }
    }
  }
}

void read_plan(const Source& source) {
  const SavedPlan plan = read_saved_plan(source);
  if (!plan.target.is_null()) schema_from(plan.target);
}

void read_avro_idl(const Source& source) {
  decode_and_convert(source_format("avro"), Source("input.avdl", source.text()));
}

void read_buf_yaml(const Source& source) {
  DecodeContext context;
  context.folders = {"."};
  context.read_file = [&](const std::filesystem::path& /*any*/) { return source.text(); };
  decode(source_format("protobuf"), Source("proto/a.proto", "package a.v1beta1; message A {}"), context);
}

Target target_named(std::string_view name) {
  if (name == "query") return read_queries;
  if (name == "avro-idl") return read_avro_idl;
  if (name == "buf-yaml") return read_buf_yaml;
  if (name == "plan") return read_plan;
  if (name == "graph")
    return [](const Source& source) { TextForm(std::make_unique<Source>(source.name(), source.text())); };
  for (const Connector& connector : all_connectors()) {
    if (connector.name == name) return [&connector](const Source& source) { read_artifacts(connector, source); };
  }
  return [&format = source_format(name)](const Source& source) { decode_and_convert(format, source); };
}

}  // namespace
}  // namespace coremodels

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("COREMODELS_FUZZ");
  static const coremodels::Target target = coremodels::target_named(name != nullptr ? name : "");
  try {
    target(*coremodels::source_from_bytes("input", {reinterpret_cast<const char*>(data), size}));
  } catch (const coremodels::InputError&) {
    return 0;
  }
  return 0;
}
