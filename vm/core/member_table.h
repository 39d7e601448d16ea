/* A class's fields, or its methods, by name and descriptor. */
#pragma once

#include "protocol/support/arena.h"
#include "vm/core/symbol.h"

/* A class with fewer keeps no table, and is searched from end to end. */
enum { MANY_MEMBERS = 128 };

typedef struct MemberTable MemberTable;

MemberTable *member_table_new(Arena *arena, unsigned most_members);
/* False if there is such a member already. */
bool member_table_add(MemberTable *table, const Symbol *name, const Symbol *descriptor,
                      void *member);
void *member_table_find(const MemberTable *table, const Symbol *name, const Symbol *descriptor);
