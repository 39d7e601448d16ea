/* Hashes of bytecode by what it means, so that versions of a class can be compared. They leave out
   what a compiler renumbers after an unrelated edit: pool indexes, the names of lambdas' methods,
   and the class's own name. */
#pragma once

#include "vm/core/class.h"

typedef uint64_t Fingerprint;

#define EACH_INSTRUCTION(bci, instruction, body)                                  \
    for (uint32_t bci = 0;                                                        \
         bci < (body)->code_length &&                                             \
         bytecode_decode((body)->code, (body)->code_length, bci, &(instruction)); \
         bci += (instruction).length)

Fingerprint fingerprint_mix(Fingerprint so_far, uint64_t part);
Fingerprint fingerprint_mix_symbol(Fingerprint so_far, const Symbol *symbol);
/* The opcode and its constants. A slot or a branch's target is left to the caller. */
Fingerprint fingerprint_instruction(ConstantPool *pool, const Bytecode *instruction);
Fingerprint fingerprint_body(const Body *body);

/* Whether a compiler has made the method out of a lambda expression, and has numbered it. */
bool method_is_lambda(const Method *method);
/* The name of the lambda's method in this class that the instruction calls, or makes an object of;
   else NULL. */
Symbol *lambda_named_by(ConstantPool *pool, const Bytecode *instruction);
