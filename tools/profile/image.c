/* Reads symbols with libelf, and inlined functions and lines with libdw. */
#include "tools/profile/image.h"
#include "common/hash.h"
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* How far back to look for a line, from code that the optimizer left without one. */
enum { MOST_BYTES_WITHOUT_LINE = 256 };

static void add_symbols(struct uc_image *image, const GElf_Shdr *header, Elf_Data *table) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
    const char *name = elf_strptr(image->elf, header->sh_link, symbol.st_name);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size && symbol.st_shndx)
      UC_APPEND(image->scopes, (struct uc_scope){.low = symbol.st_value,
                                                 .high = symbol.st_value + symbol.st_size,
                                                 .name = name});
  }
}

static void read_sections(struct uc_image *image) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!gelf_getshdr(section, &header) || !data || !data->d_buf)
      continue;
    if (header.sh_type == SHT_SYMTAB && image->is_linked)
      add_symbols(image, &header, data);
    /* A note holds the build ID, which follows the line tables too. */
    if (header.sh_flags & SHF_ALLOC && header.sh_type != SHT_NOTE)
      image->hash = uc_hash(image->hash, data->d_buf, data->d_size);
    if (header.sh_flags & SHF_EXECINSTR) {
      image->code_hash = uc_hash(image->code_hash, data->d_buf, data->d_size);
      image->code_size += data->d_size;
    }
  }
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number;
  return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

static void add_inlined(struct uc_image *image, Dwarf_Files *files, Dwarf_Die *entry,
                        unsigned depth) {
  struct uc_scope scope = {.depth = depth,
                           .name = dwarf_diename(entry),
                           .call_file =
                               dwarf_filesrc(files, number_of(entry, DW_AT_call_file), NULL, NULL),
                           .call_line = (unsigned)number_of(entry, DW_AT_call_line)};
  Dwarf_Addr base;
  for (ptrdiff_t next = 0;
       scope.name && (next = dwarf_ranges(entry, next, &base, &scope.low, &scope.high)) > 0;)
    UC_APPEND(image->scopes, scope);
}

/* A function that the linker dropped keeps its entry, with an address of 0 or 1. */
static bool was_dropped(Dwarf_Die *entry) {
  Dwarf_Addr low;
  return dwarf_lowpc(entry, &low) == 0 && low <= 1;
}

static void add_inlined_within(struct uc_image *image, Dwarf_Files *files, Dwarf_Die *parent,
                               unsigned depth) {
  Dwarf_Die entry;
  for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
    int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_inlined_subroutine) {
      add_inlined(image, files, &entry, depth + 1);
      add_inlined_within(image, files, &entry, depth + 1);
    } else if (tag == DW_TAG_subprogram && !was_dropped(&entry)) {
      add_inlined_within(image, files, &entry, depth);
    }
  }
}

static int by_address(const void *left, const void *right) {
  const struct uc_scope *a = left, *b = right;
  return a->low != b->low ? UC_ORDER(a->low, b->low) : UC_ORDER(a->depth, b->depth);
}

static void read_units(struct uc_image *image) {
  Dwarf_Die entry;
  Dwarf_Files *files;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units(image->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
    if (dwarf_getsrcfiles(&entry, &files, NULL) == 0)
      add_inlined_within(image, files, &entry, 0);
}

struct uc_image *uc_open_image(const char *path) {
  elf_version(EV_CURRENT);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return NULL;
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  GElf_Ehdr header;
  bool is_elf = gelf_getehdr(elf, &header) && elf_cntl(elf, ELF_C_FDREAD) == 0;
  close(descriptor);
  if (!is_elf) {
    elf_end(elf);
    return NULL;
  }
  struct uc_image *image = uc_allocated(malloc(sizeof *image));
  *image = (struct uc_image){
      .elf = elf, .machine = header.e_machine, .is_linked = header.e_type != ET_REL};
  read_sections(image);
  if (image->is_linked && (image->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL)))
    read_units(image);
  UC_SORT(image->scopes, by_address);
  return image;
}

void uc_close_image(struct uc_image *image) {
  if (!image)
    return;
  dwarf_end(image->dwarf);
  elf_end(image->elf);
  free(image->scopes.at);
  free(image);
}

uint64_t uc_address_at(const struct uc_image *image, uint64_t offset) {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
      return offset - segment.p_offset + segment.p_vaddr;
  return 0;
}

const uint8_t *uc_code_of(const struct uc_image *image, const struct uc_scope *scope) {
  size_t size;
  const uint8_t *bytes = (const uint8_t *)elf_rawfile(image->elf, &size);
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz <= size &&
        segment.p_vaddr <= scope->low && scope->low < scope->high &&
        scope->high <= segment.p_vaddr + segment.p_filesz)
      return bytes + segment.p_offset + (scope->low - segment.p_vaddr);
  return NULL;
}

size_t uc_scopes_at(const struct uc_image *image, uint64_t address,
                    const struct uc_scope *scopes[UC_MOST_FRAMES]) {
  size_t end = 0, count = 0;
  for (size_t high = image->scopes.count; end < high;) {
    size_t middle = (end + high) / 2;
    if (image->scopes.at[middle].low <= address)
      end = middle + 1;
    else
      high = middle;
  }
  while (end-- && count < UC_MOST_FRAMES) {
    const struct uc_scope *scope = &image->scopes.at[end];
    if (address < scope->high)
      scopes[count++] = scope;
    if (!scope->depth)
      break;
  }
  return count;
}

const char *uc_line_at(const struct uc_image *image, uint64_t address, unsigned *line) {
  Dwarf_Die entry;
  /* dwarf_addrdie would need .debug_aranges, which clang does not write. */
  for (Dwarf_CU *unit = NULL;
       image->dwarf && dwarf_get_units(image->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;) {
    if (dwarf_haspc(&entry, address) <= 0)
      continue;
    for (uint64_t back = 0; back < MOST_BYTES_WITHOUT_LINE; back++) {
      Dwarf_Line *row = dwarf_getsrc_die(&entry, address - back);
      int number;
      if (dwarf_lineno(row, &number) == 0 && number > 0) {
        *line = (unsigned)number;
        return dwarf_linesrc(row, NULL, NULL);
      }
    }
  }
  return NULL;
}
