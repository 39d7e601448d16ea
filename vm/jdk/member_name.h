/* java.lang.invoke.MemberName, the library's name for a method or field of the VM. */
#pragma once

#include "vm/core/class.h"

/* Makes it a resolved name of the method. The library asks for its name and type when it needs
   them. */
void member_name_set_method(Object *member_name, Method *method);
/* What JDK 25's stack walker keeps in place of a MemberName's flags. */
int32_t member_flags_of_frame(const Method *method);
