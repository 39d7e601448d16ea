#include "vm/core/loader.h"

Loader boot_loader;

Class *primitive_classes[TYPE_COUNT];
