#include "formats/sql/migrations/run.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/migrations/history.hpp"
#include "formats/sql/read/binary_rows.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql::migrations {
namespace {

// They live as long as the files that they were made of.
struct FilledFiles {
  std::deque<Source> sources;
};

// In a string, a comment or a grant, one that has no value does no harm.
void refuse_placeholders(const Source& source, const Grammar& grammar) {
  if (source.text().find("${") == std::string::npos) return;
  Statements statements(Lexer(source, grammar.dialect), *grammar.dialect, false, false);
  for (Statement statement; statements.read(statement);) {
    if (statement.kind_at == 0 ||
        !statement.tokens[statement.kind_at].is("table|index|view|type|domain|sequence|schema"))
      continue;
    for (const Token& token : statement.tokens) {
      if (token.is("owner|authorization")) break;
      const std::string_view rest = std::string_view(source.text()).substr(token.where.offset, token.text.size() + 1);
      const std::size_t at = token.is_name() ? rest.find("${") : std::string_view::npos;
      if (at == std::string_view::npos) continue;
      const std::string_view name = std::string_view(source.text()).substr(token.where.offset + at + 2);
      throw InputError(token.where, fmt::format("The placeholder has no value. Give one with --placeholder {}=VALUE.",
                                                name.substr(0, name.find_first_of("} \t\r\n"))));
    }
  }
}

struct Changeset {
  std::string_view text;
  std::string name{};  // empty for a file that has none
  bool may_change = false;
};

// Liquibase keeps several steps in one file, and adds the next at its end.
std::vector<Changeset> changesets_in(std::string_view text) {
  std::vector<Changeset> changesets{{text}};
  for (std::size_t at = 0; at < text.size(); at = end_of_line(text, at) + 1) {
    const std::string_view line = text.substr(at, end_of_line(text, at) - at);
    const std::string_view words = line.starts_with("--") ? trim(line.substr(2)) : "";
    if (lower_case(words.substr(0, words.find(' '))) != "changeset" || words.find(':') == std::string_view::npos)
      continue;
    const std::string_view name = trim(words.substr(words.find(' ')));
    const std::string lower = lower_case(words);
    changesets.back().text.remove_suffix(text.size() - at);
    changesets.push_back(
        {text.substr(at), std::string(name.substr(0, name.find(' '))),
         lower.find("runonchange:true") != std::string::npos || lower.find("runalways:true") != std::string::npos});
  }
  return changesets;
}

}  // namespace

Run::Run(const Source& manifest, DecodeContext& context)
    : context_(context), manifest_(manifest), sources_(open_steps(manifest)), catalog_(choose_grammar(manifest)) {
  for (std::size_t at = 0; at < sources_.size(); ++at) run_file(manifest_.folder.steps[at], *sources_[at]);
}

std::vector<const Source*> Run::open_steps(const Source& manifest) {
  return collect(manifest_.folder.steps, [&](const Step& step) {
    const std::filesystem::path folder = manifest.name();
    const Source* source = context_.open_import(folder.filename() / step.file, &manifest);
    if (source == nullptr) throw InputError::in_file(folder / step.file, "The migration cannot be read.");
    if (is_sql(step.file)) source = &as_text(*source, context_);
    if (manifest_.placeholders.empty() || !is_sql(step.file)) return source;
    std::string text = source->text();
    for (const auto& [name, value] : manifest_.placeholders)
      text = replace_all(text, fmt::format("${{{}}}", name), value);
    return &std::as_const(
        context_.imports->remembered<FilledFiles>().sources.emplace_back(source->name(), std::move(text)));
  });
}

Grammar Run::choose_grammar(const Source& manifest) const {
  const std::string& named = context_.vendor.empty() ? manifest_.folder.dialect : context_.vendor;
  if (!named.empty()) return {&dialect_of(named)};
  std::string all;
  for (std::size_t at = 0; at < sources_.size(); ++at) {
    if (is_sql(manifest_.folder.steps[at].file)) all.append(sources_[at]->text()).append("\n;\n");
  }
  try {
    return detect_grammar(Source(manifest.name(), std::move(all)));
  } catch (const InputError& error) {
    throw InputError::in_file(manifest.name(), error.what());
  }
}

void Run::run_file(const Step& step, const Source& source) {
  const std::string& folder = manifest_.folder.path;
  const std::string version = manifest_.folder.is_listed ? "" : step.version;
  if (!is_sql(step.file)) {
    const bool is_part = !step.part.digest.empty();
    const std::string name = is_part ? step.file + "::" + step.part.name : step.file;
    const std::string digest = is_part ? step.part.digest : digest16(replace_all(source.bytes(), "\r\n", "\n"));
    const Span where{&source, std::min(step.part.offset, source.bytes().size())};
    catalog_.pass_over(fmt::format("migration '{}', which is no SQL,", name), where);
    catalog_.others.add({"migration in another language", name, Bearing::Unknown, name + " " + digest, where});
    catalog_.has_unknown_parts = true;
    steps_.push_back(StepFact::make(name, "", folder, version, true, where));
    return;
  }
  refuse_placeholders(source, catalog_.grammar());
  const std::vector<Changeset> changesets = changesets_in(source.text());
  for (const Changeset& changeset : changesets) {
    catalog_.journal.step = steps_.size() + 1;
    catalog_.set_search_path({"$user"});
    const std::string form = run_script({source, changeset.text, context_, manifest_.folder.has_history}, catalog_);
    if (changesets.size() > 1 && changeset.name.empty() && form.empty()) continue;
    steps_.push_back(StepFact::make(changeset.name.empty() ? step.file : step.file + "::" + changeset.name, form,
                                    folder, changesets.size() > 1 ? "" : version,
                                    changeset.may_change || step.version.empty(),
                                    {&source, static_cast<std::size_t>(changeset.text.data() - source.text().data())}));
  }
}

Facts Run::history() const {
  if (!manifest_.folder.has_history) return {};
  Facts facts = steps_;
  append(facts, events_of(catalog_, collect(steps_, &Fact::key)));
  return facts;
}

}  // namespace coremodels::sql::migrations
