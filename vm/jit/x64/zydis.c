/* The disassembler, which is opened at its first use. */
#include <Zydis/Zydis.h>

#include "vm/host/late_libraries.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
#define ZYDIS(...) FORWARD(ZYDIS_SONAME, ZYAN_STATUS_FAILED, ZyanStatus, __VA_ARGS__)
ZYDIS(ZydisDecoderInit,
      (ZydisDecoder *decoder, ZydisMachineMode mode, ZydisStackWidth width),
      (decoder, mode, width))
ZYDIS(ZydisDecoderDecodeInstruction,
      (const ZydisDecoder *decoder, ZydisDecoderContext *context, const void *code, ZyanUSize size,
       ZydisDecodedInstruction *out),
      (decoder, context, code, size, out))
ZYDIS(ZydisDisassembleIntel,
      (ZydisMachineMode mode, ZyanU64 address, const void *code, ZyanUSize size,
       ZydisDisassembledInstruction *out),
      (mode, address, code, size, out))
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
