#include "formats/protobuf/buf_yaml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::protobuf {

namespace fs = std::filesystem;

namespace {

struct Configurations {
  std::map<fs::path, const Source*> nearest;  // by folder
  std::map<const Source*, BufYaml> read;
};

fs::path whole_path(const fs::path& path) { return fs::absolute(path.empty() ? "." : path).lexically_normal(); }

bool is_below(const fs::path& file, const fs::path& folder) {
  const fs::path rest = whole_path(file).lexically_relative(whole_path(folder));
  return !rest.empty() && *rest.begin() != "..";
}

const Source* find_upwards(const std::string& name, const Source& start, DecodeContext& context) {
  fs::path folder = whole_path(start.name()).parent_path();
  for (std::string path = name;; path.insert(0, "../"), folder = folder.parent_path()) {
    const Source* found = context.open_import(path, &start);
    if (found != nullptr && whole_path(found->name()) == folder / name) return found;
    std::error_code ignored;
    if (folder == folder.parent_path() || fs::exists(folder / ".git", ignored)) return nullptr;
  }
}

// A misspelt category would switch all rules off.
void check_names(const Value& breaking) {
  for (const Value& name : breaking["use"].items()) {
    if (!Rules::knows(name.text()))
      throw InputError(name.where, fmt::format("'{}' is no rule or category of `buf breaking`.", name.text()));
  }
}

// `v1beta1`, `v2alpha`, `v1p1beta2`, `v1test`
bool is_unstable(const std::string& package) {
  const std::string version = package.substr(package.rfind('.') + 1);
  const std::size_t stage = version.find_first_not_of("0123456789p", 1);
  if (version.size() < 2 || version[0] != 'v' || !is_digit(version[1]) || stage == std::string::npos) return false;
  const std::string_view rest = std::string_view(version).substr(stage);
  return rest.starts_with("alpha") || rest.starts_with("beta") || rest.starts_with("test");
}

}  // namespace

const BufYaml* BufYaml::of(const Source& file, DecodeContext& context) {
  if (context.folders.empty()) return nullptr;
  auto& known = context.imports->remembered<Configurations>();
  const auto [nearest, is_new] = known.nearest.try_emplace(whole_path(file.name()).parent_path());
  if (is_new) nearest->second = find_upwards("buf.yaml", file, context);
  if (nearest->second == nullptr) return nullptr;
  const BufYaml& found = known.read.try_emplace(nearest->second, *nearest->second, context).first->second;
  return found.module_of(file.name()) != nullptr ? &found : nullptr;
}

BufYaml::BufYaml(const Source& source, DecodeContext& context) : folder_(fs::path(source.name()).parent_path()) {
  const Value root = parse_yaml(source);
  is_v1_ = !root["version"].is_text("v2");
  for (const Value& module : root["modules"].items()) {
    modules_.push_back({folder_ / module["path"].text(), module["excludes"].texts(),
                        module.find("breaking") != nullptr ? module["breaking"] : root["breaking"]});
  }
  for (const Value& path : root["build"]["roots"].items())
    modules_.push_back({folder_ / path.text(), root["build"]["excludes"].texts(), root["breaking"]});
  if (modules_.empty()) modules_.push_back({folder_, root["build"]["excludes"].texts(), root["breaking"]});
  for (const Module& module : modules_) {
    if (root.find("plugins") == nullptr) check_names(module.breaking);
    roots_.push_back(module.root);
  }
  if (const Source* workspace = is_v1_ ? find_upwards("buf.work.yaml", source, context) : nullptr) {
    for (const std::string& path : parse_yaml(*workspace)["directories"].texts())
      roots_.push_back(fs::path(workspace->name()).parent_path() / path);
  }
}

void BufYaml::add_import_roots(DecodeContext& context) const {
  context.folders.insert(context.folders.end() - 1, roots_.begin(), roots_.end());
}

void BufYaml::add_rules(const Source& file, Schema& schema) const {
  const Fact* package = find(schema.facts, Feature::Namespace);
  const Fact own = rules_of(file, package != nullptr ? package->value.text() : "").to_fact();
  schema.facts.push_back(own);
  for (Type& type : schema.types) {
    if (type.enclosing) {
      type.facts.push_back(Rules::among(schema.types[*type.enclosing].facts).to_fact());
    } else {
      type.facts.push_back(type.where.source == &file ? own : rules_of(*type.where.source, type.scope).to_fact());
    }
  }
}

const BufYaml::Module* BufYaml::module_of(const fs::path& file) const {
  return find_where(modules_, [&](const Module& module) { return is_below(file, module.root); });
}

bool BufYaml::lists(const std::vector<std::string>& paths, const fs::path& file) const {
  return std::ranges::any_of(paths, [&](const std::string& path) { return is_below(file, folder_ / path); });
}

Rules BufYaml::rules_of(const Source& file, const std::string& package) const {
  const Module* own = module_of(file.name());
  const Module& module = own != nullptr ? *own : modules_.front();
  const Value& breaking = module.breaking;
  Rules rules{.except = breaking["except"].texts(), .is_v1 = is_v1_};
  if (!breaking["use"].items().empty()) rules.use = breaking["use"].texts();
  rules.is_ignored = lists(breaking["ignore"].texts(), file.name()) || lists(module.excludes, file.name()) ||
                     (breaking["ignore_unstable_packages"].is_true() && is_unstable(package));
  for (const Member& rule : breaking["ignore_only"].members()) {
    if (lists(rule.value.texts(), file.name())) rules.except.push_back(rule.key);
  }
  return rules;
}

}  // namespace coremodels::protobuf
