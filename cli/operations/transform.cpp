#include "cli/operations/transform.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/report/ledger_report.hpp"
#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {

Transformer::Transformer(TransformRequest request)
    : request_(std::move(request)),
      source_(request_.from.empty() ? nullptr : &source_format(request_.from)),
      target_(target_format(request_.to)),
      options_{request_.style == "portable" ? Style::Portable : Style::Exact, checked_vendor(target_, request_.vendor),
               checked_version(target_, request_.target_version), request_.registration} {
  std::vector<std::string> codes;
  for (const CauseInfo& cause : all_causes()) codes.emplace_back(cause.code);
  for (const std::string& code : request_.allowed_losses) {
    if (std::find(codes.begin(), codes.end(), code) != codes.end()) continue;
    throw InputError(fmt::format("Unknown ledger code '{}'.{}", code, did_you_mean(code, codes)));
  }
}

Conversion Transformer::run(const Source& source, std::vector<std::filesystem::path> folders) const {
  const Format& format = source_ != nullptr ? *source_ : detect_format(source);
  DecodeContext context;
  context.style = options_.style;
  context.vendor = request_.source_vendor.empty() ? "" : checked_vendor(format, request_.source_vendor);
  context.folders = std::move(folders);
  return convert(decode(format, source, context), target_, options_, request_.roots);
}

Ledger Transformer::forbidden_losses(const Ledger& ledger) const {
  Ledger forbidden;
  const std::vector<std::string>& allowed = request_.allowed_losses;
  std::copy_if(ledger.begin(), ledger.end(), std::back_inserter(forbidden), [&](const Loss& loss) {
    const CauseInfo& cause = describe(loss.cause);
    const bool trips = request_.fail_on_loss == "any" || (request_.fail_on_loss == "data" && changes_data(cause.kind));
    return trips && std::find(allowed.begin(), allowed.end(), cause.code) == allowed.end();
  });
  return forbidden;
}

Value to_json(const Conversion& conversion, const Source& source) {
  Value result;
  result.add("success", true);
  result.add("schema", conversion.schema);
  result.add("plan", to_json(conversion.plan, conversion.plan_ids));
  result.add("lossiness", to_json(conversion.ledger, source.name()));
  return result;
}

std::string to_markdown(const Conversion& conversion, const Source& source, const Format& target) {
  return fmt::format(
      "# {} as {}\n\n## Ledger\n\n{}\n## Schema\n\n{}\n## Plan\n\n<details><summary>{} "
      "operation(s)</summary>\n\n{}\n</details>\n",
      markdown::text(source.name()), target.title, ledger_table(conversion.ledger),
      markdown::code_block(conversion.text(), target.is_json ? "json" : target.name), conversion.plan.size(),
      markdown::code_block(pretty_json(to_json(conversion.plan, conversion.plan_ids)), "json"));
}

}  // namespace coremodels
