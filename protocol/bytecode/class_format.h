/* The numbers of the class file format, which JDWP and dumps carry unchanged. */
#pragma once

enum AccessFlags {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

/* X(name, tag, label, bytes after the tag) */
#define CONSTANT_TAGS(X)                             \
    X(UTF8, 1, "Utf8", 2)                            \
    X(INTEGER, 3, "Integer", 4)                      \
    X(FLOAT, 4, "Float", 4)                          \
    X(LONG, 5, "Long", 8)                            \
    X(DOUBLE, 6, "Double", 8)                        \
    X(CLASS, 7, "Class", 2)                          \
    X(STRING, 8, "String", 2)                        \
    X(FIELD, 9, "Fieldref", 4)                       \
    X(METHOD, 10, "Methodref", 4)                    \
    X(INTERFACE_METHOD, 11, "InterfaceMethodref", 4) \
    X(NAME_AND_TYPE, 12, "NameAndType", 4)           \
    X(METHOD_HANDLE, 15, "MethodHandle", 3)          \
    X(METHOD_TYPE, 16, "MethodType", 2)              \
    X(DYNAMIC, 17, "Dynamic", 4)                     \
    X(INVOKE_DYNAMIC, 18, "InvokeDynamic", 4)        \
    X(MODULE, 19, "Module", 2)                       \
    X(PACKAGE, 20, "Package", 2)

typedef enum __attribute__((packed)) ConstantTag {
    CONSTANT_UNUSED, /* index 0, and the index after a long or double */
#define X(name, tag, label, size) CONSTANT_##name = (tag),
    CONSTANT_TAGS(X)
#undef X
} ConstantTag;
