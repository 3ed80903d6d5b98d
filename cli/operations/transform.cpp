#include "cli/operations/transform.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/operations/one_script.hpp"
#include "core/model/naming.hpp"
#include "core/report/ledger_report.hpp"
#include "core/report/markdown.hpp"
#include "core/report/plan_report.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "core/transform/one_model.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace {

Mapping::Kind mapping_kind_of(const TransformRequest& request) {
  using enum Mapping::Kind;
  if (request.plan) {
    if (request.guide || !request.mapping.empty())
      throw InputError("A plan is replayed as it is, with no mapping kind and no guide.");
    return Replay;
  }
  const std::string kind = lower_case(request.mapping);
  if (kind.empty()) return request.guide ? Explicit : request.hint ? Inferred : Straight;
  if (kind == "ai") return Ai;
  if (!is_one_of(kind, {"inferred", "explicit"})) {
    throw InputError(fmt::format("Unknown mappingKind '{}'. Use: inferred | explicit | ai.", request.mapping));
  }
  if (kind == "explicit" && !request.guide)
    throw InputError("Could not produce a mapping plan: guide: An explicit mapping needs a guide.");
  if (kind == "inferred" && request.guide)
    throw InputError("An inferred mapping takes no guide. Use the mapping 'explicit' or 'ai'.");
  return kind == "explicit" ? Explicit : Inferred;
}

anthropic::Settings ai_settings(const TransformRequest& request) {
  anthropic::Settings settings = anthropic::settings_from_environment();
  if (settings.key.empty()) {
    throw InputError(
        "mappingKind=ai requires a server-configured Anthropic API key (Transform:Anthropic:ApiKey or "
        "ANTHROPIC_API_KEY). Use 'explicit' or 'inferred' instead.");
  }
  if (!request.model.empty()) settings.model = request.model;
  return settings;
}

std::unique_ptr<Source> source_of(const std::optional<Text>& text) {
  return text ? source_from_bytes(text->name, text->content) : nullptr;
}

// The position of `given` among the choices, counted from 1; 0 if nothing is given.
std::size_t choice_among(const std::string& given, const std::vector<std::string>& choices, std::string_view noun) {
  if (given.empty()) return 0;
  const auto found = std::ranges::find(choices, lower_case(given));
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin()) + 1;
  throw InputError(
      fmt::format("Unknown {} '{}'. Use: {}.{}", noun, given, join(choices, " | "), did_you_mean(given, choices)));
}

}  // namespace

EncodeOptions encode_options(const TransformRequest& request, const Format& target) {
  constexpr std::array kNamings{Naming::Source, Naming::Source, Naming::Snake, Naming::Idiomatic};
  constexpr std::array kNestings{Nested::Native, Nested::Tables, Nested::Flatten, Nested::Json};
  if (!request.package.empty() && !std::ranges::all_of(split(request.package, '.'), is_identifier)) {
    throw InputError(fmt::format(
        "A package is words of letters, digits and `_` with dots between them, such as shop.v1, and not '{}'.",
        request.package));
  }
  return {.style = request.style == "portable" ? Style::Portable : Style::Exact,
          .vendor = checked_vendor(target, request.vendor),
          .version = checked_version(target, request.target_version),
          .registration = request.registration,
          .package = request.package,
          .naming = kNamings.at(choice_among(request.naming, {"source", "snake", "idiomatic"}, "naming")),
          .nested = kNestings.at(choice_among(request.nested, {"tables", "flatten", "json"}, "nesting"))};
}

Transformer::Transformer(TransformRequest request)
    : request_(std::move(request)),
      source_(request_.from.empty() ? nullptr : &source_format(request_.from)),
      target_(target_format(request_.to)),
      options_(encode_options(request_, target_)),
      kind_(mapping_kind_of(request_)),
      ai_(calls_out() ? ai_settings(request_) : anthropic::Settings{}) {
  std::vector<std::string> codes;
  for (const CauseInfo& cause : all_causes()) codes.emplace_back(cause.code);
  for (const std::string& code : request_.allowed_losses) {
    if (std::find(codes.begin(), codes.end(), code) != codes.end()) continue;
    throw InputError(fmt::format("Unknown ledger code '{}'.{}", code, did_you_mean(code, codes)));
  }
}

DecodeContext Transformer::context_for(const Format& format, std::vector<std::filesystem::path> folders,
                                       std::shared_ptr<Imports> imports) const {
  DecodeContext context;
  context.style = options_.style;
  context.encoding = request_.encoding;
  context.vendor = request_.source_vendor.empty() ? "" : checked_vendor(format, request_.source_vendor);
  context.folders = std::move(folders);
  context.imports = std::move(imports);
  context.read_file = request_.read_import;
  return context;
}

Conversion Transformer::run(const Source& source, std::vector<std::filesystem::path> folders,
                            std::shared_ptr<Imports> imports) const {
  const Format& format = source_ != nullptr ? *source_ : detect_format(source);
  DecodeContext context = context_for(format, folders, std::move(imports));
  return map_and_convert(decode(format, source, context), &format, &source, std::move(folders));
}

Conversion Transformer::run(const std::vector<ModelFile>& files, const std::string& name) const {
  if (const std::optional<ModelFile> script = as_one_script(files, request_))
    return run(*script->source, script->folders);
  const auto imports = std::make_shared<Imports>();
  Schema whole = one_model(collect(files,
                                   [&](const ModelFile& file) {
                                     const Format& format = source_ != nullptr ? *source_ : detect_format(*file.source);
                                     DecodeContext context = context_for(format, file.folders, imports);
                                     return decode(format, *file.source, context);
                                   }),
                           name);
  const Format* origin = whole.format.empty() ? nullptr : &source_format(whole.format);
  lowering::detach(whole, target_);  // no one file's layout is that of the whole
  return map_and_convert(std::move(whole), origin, nullptr, files.front().folders);
}

Conversion Transformer::map_and_convert(Schema schema, const Format* origin, const Source* source,
                                        std::vector<std::filesystem::path> folders) const {
  const std::unique_ptr<Source> instructions = source_of(request_.plan ? request_.plan : request_.guide);
  Mapping mapping{kind_, request_.roots, {}, instructions.get(), request_.case_sensitive, request_.saves_plan, ai_};
  mapping.is_shown = request_.shows_plan;
  const std::unique_ptr<Source> hint = source_of(request_.hint);
  DecodeContext hint_context;
  hint_context.style = options_.style;
  hint_context.encoding = request_.encoding;
  hint_context.folders = std::move(folders);
  hint_context.read_file = request_.read_import;
  if (!request_.hint_folder.empty()) {
    hint_context.folders.insert(hint_context.folders.begin(), request_.hint_folder);
    hint_context.read_file = [](const std::filesystem::path& file) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(file, ignored) ? read_bytes_if_present(file) : std::nullopt;
    };
  }
  const bool is_own_hint = hint && source != nullptr && hint->bytes() == source->bytes();
  if (hint) mapping.hint = decode_hint(*hint, is_own_hint ? origin : nullptr, hint_context);
  translate_for(target_, schema);
  return convert(std::move(schema), target_, options_, std::move(mapping), origin);
}

Conversion Transformer::run(Schema schema) const {
  translate_for(target_, schema);
  const std::span<const Format> formats = all_formats();
  const Format* origin = find_where(formats, [&](const Format& format) { return format.name == schema.format; });
  return convert(std::move(schema), target_, options_, {}, origin);
}

Schema Transformer::decode_hint(const Source& hint, const Format* known, DecodeContext& context) const {
  const Format& format = !request_.hint_format.empty() ? source_format(request_.hint_format)
                         : known != nullptr            ? *known
                                                       : detect_format(hint, "--hint-format");
  if (!context.folders.empty()) context.folders.back() = std::filesystem::path(hint.name()).parent_path();
  // The source as its own hint is in the source's dialect, and any other hint in the target's.
  const std::string vendor = &format == known ? request_.source_vendor : &format == &target_ ? request_.vendor : "";
  context.vendor = vendor.empty() ? "" : checked_vendor(format, vendor);
  Schema shape = decode(format, hint, context, "target hint");
  translate_for(target_, shape);
  return shape;
}

Ledger Transformer::forbidden_losses(const Conversion& conversion) const {
  const Ledger& ledger = conversion.ledger;
  Ledger forbidden;
  const std::vector<std::string>& allowed = request_.allowed_losses;
  std::copy_if(ledger.begin(), ledger.end(), std::back_inserter(forbidden), [&](const Loss& loss) {
    const CauseInfo& cause = describe(loss.cause);
    const bool trips = request_.fail_on_loss == "any" || (request_.fail_on_loss == "data" && changes_data(loss.cause));
    return trips && conversion.was_asked_for(loss) &&
           std::find(allowed.begin(), allowed.end(), cause.code) == allowed.end();
  });
  return forbidden;
}

Value to_json(const Conversion& conversion, std::string_view source_name) {
  Value result;
  result.add("success", true);
  result.add("schema", conversion.schema);
  result.add("plan", to_json(conversion.plan));
  result.add("lossiness", to_json(conversion.ledger, source_name));
  return result;
}

std::string to_markdown(const Conversion& conversion, std::string_view source_name, const Format& target) {
  return fmt::format("# {} as {}\n\n{}\n## Schema\n\n{}\n## Plan\n\n{}", markdown::text(source_name), target.title,
                     ledger_sections(conversion.ledger),
                     markdown::code_block(conversion.text(), target.is_json ? "json" : target.name),
                     plan_table(conversion.plan));
}

}  // namespace coremodels
