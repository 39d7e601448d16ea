/* Digests, ciphers and Base64, as the C routines of runtime/codecs.h. Where the processor or the
   system lacks what one needs, the library's own code is compiled. */
#include "vm/jit/runtime/codecs.h"

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/machine_codecs.h"

/* A guess, which keeps the library's code warm for the programs that use other ciphers too. */
static const float accept_probability = 0.9F;

/* A case that the routine declines goes to the method itself, and not to a trap: one use of DES
   must not cost AES its intrinsic at the call that they share. */
static bool call_or_fall_back(Builder *builder, const Call *call, intptr_t routine, unsigned count,
                              Node *const *inputs, Node **result) {
    if (debugger_watches_writes()) {
        return false;
    }
    Node *answer = build_leaf(builder, (void *)routine, KIND_LONG, count, inputs);
    forget_memory(builder, ALIAS_RAW);
    Test accepted = {IF_NOT_EQUAL, answer, long_constant(builder, ROUTINE_DECLINES)};
    Edge declined = build_split(builder, accepted, accept_probability);
    EdgeList join = {0};
    join_add(builder, &join,
             call->result == TYPE_INT ? build_unary(builder, IR_CONVERT, KIND_INT, answer) : NULL);
    build_resume(builder, &declined);
    join_add(builder, &join, build_plain_call(builder, call));
    *result = join_finish(builder, &join);
    return true;
}

EXPANDER(digest) {
    return digests_are_available() &&
           call_or_fall_back(builder, call, detail, call->count, call->arguments, result);
}

EXPANDER(cipher) {
    return machine_has_ciphers() &&
           call_or_fall_back(builder, call, detail, call->count, call->arguments, result);
}

/* A mode reaches AES by a virtual call, which build_intrinsic does not follow. */
static bool aes_is_watched(Graph *graph) {
    const Class *class = known.AESCrypt;
    for (unsigned i = 0; i < class->method_count; i++) {
        if (method_is_watched(graph, class->methods[i], 0)) {
            return true;
        }
    }
    return false;
}

EXPANDER(cipher_mode) {
    return known.AESCrypt && !aes_is_watched(builder->graph) &&
           expand_cipher(builder, call, detail, result);
}

/* The routines take neither the receiver nor the decoder's last argument, which it ignores. */
EXPANDER(base64) {
    return call_or_fall_back(builder, call, detail, MOST_INPUTS, call->arguments + 1, result);
}
