/* Digests, ciphers and Base64, as the C routines of runtime/codecs.h. Where the processor or the
   system lacks what one needs, the library's own code is compiled.

   What a routine declines does not trap: one use of DES must not cost AES its intrinsic at the call
   that they share. */
#include "vm/jit/runtime/codecs.h"

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/machine_codecs.h"
#include "vm/library/known.h"

/* The library's code makes its scratch array W at the first block, and other methods test for it.
   In a recording that code therefore does the first block. */
EXPANDER(digest) {
    if (!digests_are_available() || debugger_watches_writes()) {
        return false;
    }
    const Field *scratch = is_deterministic() ? digest_scratch_field(call->method->holder) : NULL;
    EdgeList join = {0};
    if (scratch) {
        const float first_block = 0.1F; /* a guess, which keeps both ways warm */
        Node *array = build_field_load(builder, call->arguments[0], scratch);
        Edge made = build_split(builder, test_negate(test_not_null(builder, array)), first_block);
        join_add(builder, &join, build_plain_call(builder, call));
        build_resume(builder, &made);
    }
    call_or_fall_back(builder, call, detail, call->count, call->arguments, result);
    join_add(builder, &join, NULL);
    join_finish(builder, &join);
    return true;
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
