#include "cli/operations/one_script.hpp"

#include <map>
#include <set>

#include "cli/operations/file_tree.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"
#include "formats/sql/migrations/folder.hpp"
#include "formats/sql/read/lexer.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

bool is_script_file(const ModelFile& file) {
  std::error_code ignored;
  return sql::migrations::is_sql(file.source->name()) && fs::is_regular_file(file.source->name(), ignored);
}

bool are_parts_of_one_script(const std::vector<ModelFile>& files, const TransformRequest& request) {
  std::set<std::string> made;
  std::set<const sql::Dialect*> dialects;
  for (const ModelFile& file : files) {
    DecodeContext context;
    context.encoding = request.encoding;
    context.folders = file.folders;
    if (!request.source_vendor.empty()) context.vendor = checked_vendor(sql::format(), request.source_vendor);
    try {
      for (const Type& type : decode(sql::format(), *file.source, context).types) {
        if (!type.anonymous && !made.insert(type.qualified_name()).second) return false;
      }
      if (!context.vendor.empty()) continue;
      if (const sql::Grammar grammar = sql::detect_grammar(*file.source); grammar.is_settled)
        dialects.insert(grammar.dialect);
    } catch (const InputError&) {
      continue;  // it may need the others; if not, the script as a whole reports it
    }
  }
  return dialects.size() <= 1;
}

// In lower case, and without their schemas.
struct ScriptNames {
  std::set<std::string> made;
  std::set<std::string> used;
};

ScriptNames names_in_script(const Source& source) {
  std::vector<sql::Token> tokens;
  try {
    sql::Lexer lexer(source, nullptr);
    for (sql::Token token = lexer.next(); !token.is(sql::Token::Kind::End); token = lexer.next())
      tokens.push_back(token);
  } catch (const InputError&) {
    tokens.emplace_back();  // a dump's rows end the look at it
  }
  ScriptNames names;
  std::string verb;
  bool is_awaited = false;  // the name of what a CREATE makes
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const sql::Token& token = tokens[at];
    if (token.is("create|alter|drop|;")) verb = lower_case(token.text);
    if (verb == "create" && token.is("table|type|domain|sequence|view|function")) {
      is_awaited = true;
      verb.clear();
      continue;
    }
    const bool is_qualifier = at + 1 < tokens.size() && tokens[at + 1].is(".");
    const bool names_something = token.is_name() || token.is(sql::Token::Kind::Text);  // as in nextval('counter')
    if (verb == "drop" || !names_something || is_qualifier || token.is("if|not|exists")) continue;
    std::string name = lower_case(token.text.substr(token.text.rfind('.') + 1));
    std::erase_if(name, [](char letter) { return std::string_view("\"'`[]").find(letter) != std::string_view::npos; });
    (std::exchange(is_awaited, false) ? names.made : names.used).insert(std::move(name));
  }
  return names;
}

// As they were given, except that each comes after those that make what it names.
std::vector<std::size_t> order_to_run(const std::vector<ModelFile>& files) {
  std::vector<ScriptNames> names = collect(files, [](const ModelFile& file) { return names_in_script(*file.source); });
  std::map<std::string, std::size_t> makers;
  for (std::size_t at = 0; at < files.size(); ++at) {
    for (const std::string& name : names[at].made) makers.try_emplace(name, at);
  }
  std::vector<std::size_t> order;
  std::vector<bool> is_seen(files.size());
  for (std::size_t first = 0; first < files.size(); ++first) {
    std::vector<std::size_t> open;
    const auto visit = [&](std::size_t file) {
      if (!is_seen[file]) open.push_back(file);
      is_seen[file] = true;
    };
    for (visit(first); !open.empty();) {
      std::set<std::string>& used = names[open.back()].used;
      if (used.empty()) {
        order.push_back(open.back());
        open.pop_back();
      } else if (const auto maker = makers.find(used.extract(used.begin()).value()); maker != makers.end()) {
        visit(maker->second);
      }
    }
  }
  return order;
}

// The nearest folder that holds them all, as short as it can be said from the working directory.
fs::path folder_of_all(const std::vector<ModelFile>& files) {
  fs::path common = real_path_of(files.front().source->name()).parent_path();
  for (const ModelFile& file : files) {
    while (!is_within(real_path_of(file.source->name()), common) && common.has_relative_path())
      common = common.parent_path();
  }
  const fs::path here = real_path_of(fs::current_path());
  return is_within(common, here) ? common.lexically_relative(here) : common;
}

}  // namespace

std::optional<ModelFile> as_one_script(const std::vector<ModelFile>& files, const TransformRequest& request) {
  const bool may_be_sql = request.from.empty() || &source_format(request.from) == &sql::format();
  if (!may_be_sql || !std::ranges::all_of(files, is_script_file) || !are_parts_of_one_script(files, request))
    return std::nullopt;
  const fs::path root = folder_of_all(files);
  sql::migrations::Folder scripts{.path = "", .has_history = false};
  for (const std::size_t at : order_to_run(files))
    scripts.steps.push_back({real_path_of(files[at].source->name()).lexically_relative(real_path_of(root)), ""});
  return ModelFile{sql::migrations::manifest_of(root, scripts, {}), files.front().folders};
}

}  // namespace coremodels
