/* The code in an ELF file, and the functions and lines that it comes from. */
#ifndef UCLANG_TOOLS_PROFILE_IMAGE_H
#define UCLANG_TOOLS_PROFILE_IMAGE_H

#include "tools/common/list.h"

/* A stretch of code that belongs to a symbol or, at a depth above 0, to an inlined function. */
struct uc_scope {
  uint64_t low, high;
  unsigned depth;
  const char *name;      /* The symbol, or the inlined function's unqualified name. */
  const char *call_file; /* Where it was inlined. */
  unsigned call_line;
  int group; /* For the image's user. */
};

struct uc_image {
  struct Elf *elf;
  struct Dwarf *dwarf;
  unsigned machine;
  bool is_linked; /* Otherwise it has no scopes. */
  uint64_t code_size, code_hash;
  uint64_t hash;                   /* Of its code and data. */
  UC_LIST(struct uc_scope) scopes; /* By address, outermost first. */
};

/* NULL if the file is not ELF. */
struct uc_image *uc_open_image(const char *path);
void uc_close_image(struct uc_image *image);

/* The address of the code at this offset in the file, or 0. */
uint64_t uc_address_at(const struct uc_image *image, uint64_t offset);

/* The bytes of a scope, or NULL. */
const uint8_t *uc_code_of(const struct uc_image *image, const struct uc_scope *scope);

enum { UC_MOST_FRAMES = 64 };

/* The scopes that hold the address, innermost first. Returns their number. */
size_t uc_scopes_at(const struct uc_image *image, uint64_t address,
                    const struct uc_scope *scopes[UC_MOST_FRAMES]);

/* The source file of the code at the address, or NULL. */
const char *uc_line_at(const struct uc_image *image, uint64_t address, unsigned *line);

#endif
