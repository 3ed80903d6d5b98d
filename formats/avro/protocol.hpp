#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "core/text/value.hpp"
#include "core/transform/context.hpp"

namespace coremodels::avro {

bool is_protocol(const Value& document);

// A protocol, from its JSON or from IDL, with all that it imports.
class Protocol {
 public:
  struct Definition {
    const Value* node;
    std::string space;  // the namespace around it
    bool is_imported = false;
    std::string name{};  // of a message
  };

  Protocol(Value root, DecodeContext& context, RepeatedKeys& repeated);

  std::string name;
  std::string space;
  std::deque<Value> files;  // its own first
  std::vector<Definition> types;
  std::vector<Definition> definitions;  // each named type, wherever it stands in those
  std::vector<Definition> messages;

 private:
  void add_file(const Value& file);
  void add_import(const Value& import);
  void add_type(const Value& node, const std::string& around, bool is_imported);
  void find_definitions(const Value& node, const std::string& around);

  DecodeContext& context_;
  RepeatedKeys& repeated_;
  std::set<const Source*> opened_;
  int depth_ = 0;
};

}  // namespace coremodels::avro
