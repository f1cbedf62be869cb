/* Hashes the text of each instruction, less padding and addresses. Other targets than x86-64 and
 * AArch64 are hashed byte by byte, so that the same code may be measured twice. */
#include "tools/tune/builds/fingerprint.h"
#include "common/hash.h"
#include "common/options.h"
#include <elf.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_INSTRUCTION = 256, AARCH64_REGISTERS = 32 };

static LLVMDisasmContextRef disassembler_for(unsigned machine) {
  static LLVMDisasmContextRef x86, aarch64;
  if (!x86) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    x86 = LLVMCreateDisasm("x86_64", NULL, 0, NULL, NULL);
    aarch64 = LLVMCreateDisasmCPUFeatures("aarch64", "", "+all", NULL, 0, NULL, NULL);
  }
  return machine == EM_X86_64 ? x86 : machine == EM_AARCH64 ? aarch64 : NULL;
}

static void drop_x86_address(char *text) {
  char *end = strstr(text, "(%rip)"), *start = end;
  if (end) {
    while (start > text && strchr("-0123456789", start[-1]))
      start--;
    memmove(start, end, strlen(end) + 1);
  } else if ((uc_after(text, "\tj") || uc_after(text, "\tcall")) && !strchr(text, '*')) {
    *strrchr(text, '\t') = '\0';
  }
}

/* An address is a page, from adrp, and then an offset. `pages` has a bit for each register that
 * adrp has set. */
static void drop_aarch64_address(char *text, uint32_t *pages) {
  static const char *const relative[] = {"\tb\t", "\tb.", "\tbl\t", "\tcb", "\ttb", "\tadr", NULL};
  char *number = strrchr(text, '#');
  if (!number)
    return;
  const char *base = memrchr(text, 'x', (size_t)(number - text));
  uint32_t bit = base ? 1U << strtoul(base + 1, NULL, 10) % AARCH64_REGISTERS : 0;
  if (uc_after(text, "\tadrp"))
    *pages |= bit;
  bool is_address = *pages & bit;
  for (const char *const *start = relative; *start; start++)
    is_address |= uc_after(text, *start) != NULL;
  if (is_address)
    *number = '\0';
}

uint64_t uc_fingerprint(uint64_t hash, const struct uc_image *image, const struct uc_scope *scope) {
  const uint8_t *code = uc_code_of(image, scope);
  LLVMDisasmContextRef disassembler = disassembler_for(image->machine);
  size_t left = code ? scope->high - scope->low : 0, length;
  uint32_t pages = 0;
  char text[LONGEST_INSTRUCTION];
  while (
      disassembler && left &&
      (length = LLVMDisasmInstruction(disassembler, (uint8_t *)code, left, 0, text, sizeof text))) {
    if (image->machine == EM_X86_64)
      drop_x86_address(text);
    else
      drop_aarch64_address(text, &pages);
    if (!strstr(text, "nop"))
      hash = uc_hash_text(hash, text);
    code += length;
    left -= length;
  }
  return left ? uc_hash(hash, code, left) : hash;
}
