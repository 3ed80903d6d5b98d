#include "core/report/plan_report.hpp"

#include <fmt/core.h>

#include "core/report/markdown.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

std::string plan_table(const Plan& plan) {
  const std::string head = markdown::table_head({"Operation", "Origin", "Source", "Target", "Detail"});
  std::string notable;
  std::string plain;
  std::size_t plain_count = 0;
  for (const Operation& operation : plan) {
    const bool is_plain = operation.origin == Origin::Inferred && operation.sources == operation.targets &&
                          (operation.kind != Operation::Kind::ElementMapping || operation.how.empty());
    plain_count += is_plain ? 1 : 0;
    (is_plain ? plain : notable) +=
        markdown::row({std::string(name_of(operation.kind)), std::string(name_of(operation.origin)),
                       join(operation.sources, ", "), join(operation.targets, ", "), operation.how});
  }
  std::vector<std::string> parts;
  if (!notable.empty()) parts.push_back(head + notable);
  if (!plain.empty())
    parts.push_back(markdown::folded(fmt::format("{} operation(s) that keep their id", plain_count), head + plain));
  return parts.empty() ? "The plan has no operations.\n" : join(parts, "\n");
}

}  // namespace coremodels
