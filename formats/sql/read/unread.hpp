#pragma once

#include "formats/sql/read/catalog.hpp"
#include "formats/sql/read/statements.hpp"

// What a statement that is not applied may mean for the schema. Each leaves a Part, unless it is known to mean nothing.
namespace coremodels::sql {

// `before` is the statement that came before it, which a command of the client may run.
void note_unread(Catalog& catalog, const Statement& statement, Tokens before);
// A block whose definitions were applied. It is understood unless it runs SQL that it makes up, or `has_unread` ones.
void note_block(Catalog& catalog, Tokens block, bool has_unread);
// Notes a statement that looks idle, and may alter any table.
void note_hidden_change(Catalog& catalog, Tokens statement, bool is_migration);
void note_assignment(Catalog& catalog, Tokens statement);
Part& note_part(Catalog& catalog, std::string noun, std::string subject, Bearing bearing, Tokens tokens);
// After the name in a DROP of this kind of object.
void drop_parts(Catalog& catalog, const Token& kind, const QualifiedName& name, Cursor rest, bool cascades);
void drop_parts_in(Catalog& catalog, const std::string& scope);

std::string subject_of(const Catalog& catalog, const QualifiedName& name);
// A view, or the like; null if there is none.
Part* find_other_relation(const Catalog& catalog, const QualifiedName& name);
// Of an action of ALTER TABLE that is not applied.
Bearing bearing_of_action(Cursor action);

}  // namespace coremodels::sql
