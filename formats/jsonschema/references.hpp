#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/text/value.hpp"
#include "core/transform/context.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::jsonschema {

struct Document {
  const Value* root = nullptr;
  std::optional<Draft> declared;
  Draft implied = Draft::V2020;  // by the keywords that it uses

  Draft draft() const { return declared.value_or(implied); }
};

// Where each reference of a document leads, in it or in the files beside it. Nothing is downloaded.
class References {
 public:
  struct Target {
    const Document* document = nullptr;
    std::string name;  // the last step of the reference
  };

  // Without a context no other file is read. With `embedded`, the root is no schema, and holds some of that draft.
  References(const Value& root, DecodeContext* context, std::optional<Draft> embedded = std::nullopt);

  // For embedded schemas: finds where the references in these lead.
  void add_schemas(const std::vector<const Value*>& schemas);
  // Where a reference to anything leads, or null. `as_schema` makes it the target of one.
  const Value* locate(const Value& reference, bool as_schema = false);
  const Document& document_of(const Value& value) const { return *scope_of(value).document; }
  // The files that were read for it, but those that say with `$schema` that they stand by themselves.
  std::vector<const Source*> parts() const;

  const Document& main() const { return documents_.front(); }
  // Null if the reference, the string value of a `$ref`, leads nowhere.
  const Value* follow(const Value& reference) const;
  // Null unless some reference leads to this schema.
  const Target* as_target(const Value& schema) const;
  // Whether the schema stands where the main document's own keywords put one.
  bool is_in_place(const Value& schema) const {
    return embedded_ ? &document_of(schema) == &main() : in_place_.contains(&schema);
  }
  // The message for a reference into the main document that finds nothing there; empty for any other.
  std::string why_broken(const Value& reference) const;

 private:
  struct Scope {
    Document* document;
    std::string base;
  };
  struct Located {
    const Value* schema;
    Scope scope;
  };

  using Children = std::unordered_map<const Value*, std::unordered_map<std::string_view, const Value*>>;
  struct ImportedFile;
  struct Library;

  References() = default;
  void add_document(const Value& root, const std::string& uri);
  void add_import(const Source& source);
  void scan(const Value& schema, Scope scope);
  void scan_keyword(const Member& member, const Scope& scope);
  void resolve(const Located& reference);
  std::optional<Located> find_target(const Located& reference, std::string& name, std::string& hint);
  const Scope& scope_of(const Value& value) const { return named_.at(uri_of_source_.at(value.where.source)).scope; }
  const Located* load(const std::string& address, const std::string& uri, const Located& reference);
  std::optional<Located> descend(Located from, std::string_view pointer, std::string& last_step, std::string& hint);
  const Value* child(const Value& parent, const std::string& step);

  DecodeContext* context_ = nullptr;
  std::optional<Draft> embedded_;
  int detours_ = 0;  // the references that a pointer is being followed through
  std::deque<Document> documents_;
  std::map<const Source*, std::string> uri_of_source_;
  std::unordered_map<std::string, Located> named_;  // by URI, with a fragment for an anchor
  std::unordered_map<const Value*, std::string> bases_;
  std::unordered_set<const Value*> scanned_;
  std::unordered_set<const Value*> in_place_;
  std::deque<Located> pending_;
  std::unordered_map<const Value*, const Value*> resolved_;
  std::unordered_map<const Value*, Target> targets_;
  std::unordered_map<const Value*, std::string> broken_;
  Children children_;
};

// "a/b" as one step of a JSON pointer in a URI fragment.
std::string pointer_step(std::string_view name);

}  // namespace coremodels::jsonschema
