#include "cli/commands/target_options.hpp"

namespace coremodels {

std::vector<Option> with_shaping_options(std::vector<Option> own) {
  own.insert(own.end(),
             {{"--package", "NAME", "The output's package, namespace or database schema, such as shop.v1"},
              choice("--naming", {"source", "snake", "idiomatic"},
                     "Keep names (the default), or spell them in snake case, or as the target's style guide does"),
              choice("--nested", {"tables", "flatten", "json"},
                     "In tables, a nested record becomes a table, columns of its parent, or a JSON column")});
  return own;
}

std::vector<Option> with_target_options(std::vector<Option> own) {
  own.insert(own.begin(),
             {required("--to", "FORMAT", "The target format; `coremodels formats` lists them"),
              {"--vendor,--dialect", "postgres|mysql|sqlserver|sqlite", "For --to sql (default: postgres)"},
              choice("--style", {"exact", "portable"}, "Lose the least (the default), or keep to the plainest types"),
              {"--target-version", "VERSION", "Another version of the target, such as draft-07"},
              {"--synapse-org", "NAME", "For --to synapse: the organisation in $id"},
              {"--synapse-name", "NAME", "For --to synapse: the schema's name in $id"},
              {"--synapse-version", "VERSION", "For --to synapse: the version in $id"},
              verbose_option()});
  return with_shaping_options(std::move(own));
}

TransformRequest target_of(const Arguments& arguments, const Configuration& configuration) {
  TransformRequest request;
  request.to = arguments.text("--to");
  request.vendor = arguments.text("--vendor");
  request.style = arguments.text("--style", configuration.style);
  request.target_version = arguments.text("--target-version");
  request.package = arguments.text("--package");
  request.naming = arguments.text("--naming");
  request.nested = arguments.text("--nested");
  request.registration = {arguments.text("--synapse-org"), arguments.text("--synapse-name"),
                          arguments.text("--synapse-version")};
  return request;
}

}  // namespace coremodels
