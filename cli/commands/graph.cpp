#include "cli/commands/setting.hpp"
#include "cli/operations/administer.hpp"

namespace coremodels {

Commands graph_commands() {
  const Option name = required("NAME", "", "Its name");
  return {
      {"project list", "List the graph's projects", "project list", with_graph_options({}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(list_projects(workspace_of(arguments).graph));
       }},
      {"project create", "Add a project", "project create finance",
       with_graph_options({name, {"--id", "HEX", "Its id, 32 hex digits (default: derived from the name)"}}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(
             create_project(workspace_of(arguments).graph, arguments.text("NAME"), arguments.text("--id")));
       }},
      {"space list", "List the project's spaces", "space list", with_graph_options({}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(list_spaces(workspace_of(arguments).graph));
       }},
      {"space create", "Add a space, a named subset of the project", "space create billing", with_graph_options({name}),
       [](const Arguments& arguments, const Console& console) {
         return console.write_report(create_space(workspace_of(arguments).graph, arguments.text("NAME")));
       }},
      {"graph copy",
       "Copy a graph, between the .db and .jsonl forms too",
       "graph copy coremodels.db baseline.jsonl",
       {required("FROM", "", "The graph to read"),
        required("TO", "", "The graph to write; it keeps the projects that FROM lacks")},
       [](const Arguments& arguments, const Console& console) {
         protect_graph(arguments.text("TO"));
         return console.write_report(copy_graph(arguments.text("FROM"), arguments.text("TO")));
       }},
  };
}

}  // namespace coremodels
