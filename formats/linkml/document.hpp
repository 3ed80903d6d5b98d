#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::linkml {

struct File {
  Value tree;         // in the one spelling that `standardise` gives
  std::string space;  // the namespace of the definitions that state no IRI
  bool is_imported = false;
};

// A class, slot, enum or type.
struct Definition {
  const Member* member = nullptr;
  const File* file = nullptr;

  const std::string& name() const { return member->key; }
  const Value& body() const { return member->value; }
};

// The definitions of one kind from all files. Of two with one name the first that was added counts.
class Section {
 public:
  void add(const Value& definitions, const File& file);
  std::optional<std::size_t> find(std::string_view name) const;
  const Definition& operator[](std::size_t at) const { return definitions_[at]; }
  std::size_t size() const { return definitions_.size(); }
  std::vector<std::string> names() const;

 private:
  std::vector<Definition> definitions_;
  std::unordered_map<std::string_view, std::size_t> index_;
};

// A schema file and all that it imports.
class Document {
 public:
  Document(const Source& source, DecodeContext& context);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  const File& main() const { return files_.front(); }
  // A CURIE whose prefix no file binds is returned as it is.
  std::string expand(const std::string& curie) const;

  Section classes;
  Section slots;
  Section enums;
  Section types;
  Section settings;
  semantic::Prefixes prefixes;
  Facts missing_imports;
  Facts unread;
  RepeatedKeys repeated;

 private:
  void add(Value tree, bool is_imported);
  const Source* open(const std::string& import, const Source& beside, DecodeContext& context) const;

  std::deque<File> files_;
};

// The items of a list, where a lone value stands for a list of one.
std::vector<const Value*> listed(const Value& value);

}  // namespace coremodels::linkml
