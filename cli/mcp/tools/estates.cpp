#include "cli/mcp/schemas.hpp"
#include "cli/mcp/tools/artifacts.hpp"
#include "cli/operations/govern.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

Tool status_tool() {
  return {.name = "get_vendor_integration_status",
          .title = "Show connectors and imports",
          .description =
              "Call this first. With no vendor it lists each connector with its capabilities and artifacts, "
              "and the estates that are imported. With one, it says whether that vendor has a baseline.",
          .arguments = {project_id(),
                        {"vendor", text("Only this vendor's estate.")},
                        {"projectName", text("The estate's name, where the vendor has several.")}},
          .run = [](const Call& call) {
            return (call.text("vendor").empty() ? overall_status(call.graph())
                                                : estate_status(call.graph(), EstateName(call.estate())))
                .json;
          }};
}

Tool generate_tool() {
  return {.name = "generate_vendor_artifacts",
          .title = "Generate a vendor's files",
          .description =
              "Returns a dbt schema.yml or Snowflake DDL for a governed estate, which may be another "
              "vendor's. Use it for a connector with the capability Generate. It saves nothing.",
          .arguments = {project_id(),
                        {"vendor", text("Whose files to write: dbt | snowflake.")},
                        {"from", text("The vendor whose estate is described (default: the same, else the only one).")},
                        {"projectName", text("That estate's name, where its vendor has several.")},
                        {"spaces", texts("Ids or names of spaces; none means the whole project.")}},
          .required = {"vendor"},
          .run = [](const Call& call) {
            const std::string from = call.estate(!call.has("from") && call.has("projectName") ? "vendor" : "from");
            return to_json(generate_for(call.graph(), call.text("vendor"), from), call.text("vendor"));
          }};
}

Member dry_run_argument() { return {"dryRun", boolean("Report what would change, and write nothing.")}; }

Tool import_tool() {
  return {.name = "import_vendor_project",
          .title = "Import a vendor's artifacts",
          .description =
              "Governs the datasets, fields and lineage that are new. Use it when a vendor has no baseline "
              "yet. It only adds, and never changes what is governed: to see what changed, call "
              "audit_vendor_project.",
          .arguments = joined(artifact_arguments(), {dry_run_argument()}),
          .required = {"vendor"},
          .run =
              [](const Call& call) {
                return import_estate(call.graph(), gather_artifacts(call)->submission(), call["dryRun"].is_true())
                    .commit()
                    .json;
              },
          .role = MemberRole::Admin,
          .effect = Tool::Effect::AddsToGraph,
          .is_open_world = true};
}

Tool reconcile_tool() {
  return {.name = "reconcile_vendor_projects",
          .title = "Link two estates",
          .description =
              "Links the datasets of two imported estates that are one table, so that lineage and impact "
              "cross vendors. Use it after importing both. Running it again refreshes the links, and "
              "removes those that no longer match.",
          .arguments = {project_id(),
                        {"vendorA", text("One vendor.")},
                        {"vendorB", text("The other.")},
                        {"projectNameA", text("The estate of vendorA, where it has several.")},
                        {"projectNameB", text("The estate of vendorB, where it has several.")},
                        map_argument("Prefix in A to prefix in B, for matches that are ambiguous."),
                        dry_run_argument()},
          .required = {"vendorA", "vendorB"},
          .run =
              [](const Call& call) {
                return reconcile_estates(call.graph(), EstateName(call.estate("vendorA", "projectNameA")),
                                         EstateName(call.estate("vendorB", "projectNameB")), prefix_maps(maps_of(call)),
                                         call["dryRun"].is_true())
                    .commit()
                    .json;
              },
          .role = MemberRole::Admin,
          .effect = Tool::Effect::RewritesLinks};
}

}  // namespace

Tools estate_tools() { return {status_tool(), generate_tool(), import_tool(), reconcile_tool()}; }

}  // namespace coremodels::mcp
