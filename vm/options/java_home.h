/* The JDK that the VM runs on, and the one that programs are told about. */
#pragma once

/* NULL, with the reason printed, when there is none of the right version. */
const char *java_home_find_jdk(void);
/* Programs start JVMs through java.home or through PATH, and both ways must lead back to Vitro.
   Sets the environment for the second, and returns the value for the first. */
const char *java_home_for_children(const char *jdk);
/* The folder of libjvm, for the caller to free. */
char *java_home_vm_folder(void);
