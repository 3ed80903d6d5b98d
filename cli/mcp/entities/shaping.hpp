#pragma once

#include "cli/mcp/entities/catalog.hpp"
#include "cli/mcp/entities/query.hpp"

// How records become a reply: selection, truncation, pages and the limit of size.
namespace coremodels::mcp {

constexpr std::size_t kDefaultRows = 25;

// The fields that the caller wants of each record.
class Selection {
 public:
  // `paths` are those of a search's own `fields`.
  Selection(const Call& call, const Fields& fields, const Value& paths = {});

  // To leave out a part of a field is to ask for the rest.
  bool asks_for(const std::string& top_field) const;
  void leave_out(std::string top_field) { unwanted_ = std::move(top_field); }
  void apply(Value& record) const;

 private:
  std::vector<Path> paths_;
  bool keeps_ = false;
  std::string unwanted_;
};

// The first records that match a query, in its order. It never holds many more than it is asked for.
class Matches {
 public:
  Matches(Query query, std::size_t count) : query_(std::move(query)), count_(count) {}

  void offer(Value record);
  std::size_t total() const { return total_; }
  // Whether no further record could change the first ones, or that there are more.
  bool is_settled() const { return total_ > count_ && !query_.is_sorted(); }
  std::vector<Value>& first();

 private:
  Query query_;
  std::size_t count_;
  std::vector<Value> first_;
  std::size_t total_ = 0;
};

// The records from `offset` on, shaped: as many as fit beside `meta`, and at least one.
Value rows_of(std::vector<Value>& records, std::size_t offset, const Selection& selection, const Call& call,
              const Value& meta = {});
// The members of `notes` are added to it, whatever is selected.
Value whole_record(Value record, const Selection& selection, const Call& call, const Value& notes = {});

// One page of a search, or of any listing that a number can be the cursor of.
class Search {
 public:
  Search(const Execution& execution, const Fields& fields, Query query, const Value& paths = {});

  // `total` is told only if `has_seen_all`.
  Value reply(bool has_seen_all, Value more_meta = Value::object());

  const Execution& execution;
  const std::size_t offset;
  Selection selection;
  Matches matches;
};

std::vector<Member> paging_parameters();
std::vector<Member> search_parameters();
Query query_in(const Value& params, const Fields& fields);

}  // namespace coremodels::mcp
