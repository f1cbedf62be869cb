/* uclang's push and GCC's push_options each have a stack. No frame changes once it is made, so a
 * scope stays valid as more pragmas arrive. */
#include "policy/pragma_scopes.h"
#include "policy/arena.h"
#include <string.h>

/* Holds all that is in force, so that no lookup walks the stack. */
struct frame {
  struct uc_settings settings;
  const struct frame *below;
};

struct uc_scope {
  const struct frame *pushed, *gcc;
};

struct file_settings {
  const char *file;
  struct uc_settings settings;
  struct file_settings *next;
};

struct uc_scopes {
  struct uc_arena pool;
  const struct uc_scope *current;
  struct file_settings *files;
};

struct uc_scopes *uc_scopes_new(void) {
  struct uc_arena pool = {0};
  struct uc_scopes *scopes = uc_arena_take(&pool, sizeof *scopes);
  scopes->pool = pool;
  return scopes;
}

void uc_scopes_free(struct uc_scopes *scopes) {
  struct uc_arena pool = scopes->pool;
  uc_arena_free(&pool);
}

static struct file_settings *find_file(const struct uc_scopes *scopes, const char *file) {
  struct file_settings *entry = scopes->files;
  while (entry && strcmp(entry->file, file) != 0)
    entry = entry->next;
  return entry;
}

static void add_to_file(struct uc_scopes *scopes, const struct uc_settings *settings,
                        const char *file) {
  struct file_settings *entry = find_file(scopes, file);
  if (!entry) {
    entry = uc_arena_take(&scopes->pool, sizeof *entry);
    *entry = (struct file_settings){.file = file, .next = scopes->files};
    scopes->files = entry;
  }
  uc_overlay(&entry->settings, settings);
}

static const struct frame *push(struct uc_scopes *scopes, const struct frame *below,
                                const struct uc_settings *settings) {
  struct frame *frame = uc_arena_take(&scopes->pool, sizeof *frame);
  if (below)
    *frame = (struct frame){below->settings, below};
  uc_overlay(&frame->settings, settings);
  return frame;
}

static const struct frame *replace(struct uc_scopes *scopes, const struct frame *top,
                                   const struct uc_settings *settings) {
  struct frame *frame = uc_arena_take(&scopes->pool, sizeof *frame);
  *frame = (struct frame){*settings, top ? top->below : NULL};
  return frame;
}

bool uc_scopes_add(struct uc_scopes *scopes, const struct uc_pragma *pragma, const char *file) {
  struct uc_scope scope = scopes->current ? *scopes->current : (struct uc_scope){0};
  switch (pragma->kind) {
  case UC_PRAGMA_FILE:
    add_to_file(scopes, &pragma->settings, file);
    return true;
  case UC_PRAGMA_FUNCTION:
  case UC_PRAGMA_LOOP:
    return true;
  case UC_PRAGMA_PUSH:
    scope.pushed = push(scopes, scope.pushed, &pragma->settings);
    break;
  case UC_PRAGMA_POP:
    if (!scope.pushed)
      return false;
    scope.pushed = scope.pushed->below;
    break;
  case UC_PRAGMA_GCC_OPTIMIZE:
  case UC_PRAGMA_GCC_RESET:
    scope.gcc = replace(scopes, scope.gcc, &pragma->settings);
    break;
  case UC_PRAGMA_GCC_PUSH:
    scope.gcc = push(scopes, scope.gcc ? scope.gcc : push(scopes, NULL, &pragma->settings),
                     &pragma->settings);
    break;
  case UC_PRAGMA_GCC_POP: /* As in GCC, one too many changes nothing. */
    if (scope.gcc && scope.gcc->below)
      scope.gcc = scope.gcc->below;
    break;
  }
  struct uc_scope *kept = uc_arena_take(&scopes->pool, sizeof *kept);
  *kept = scope;
  scopes->current = kept;
  return true;
}

const struct uc_scope *uc_scopes_current(const struct uc_scopes *scopes) { return scopes->current; }

void uc_scopes_lay(const struct uc_scopes *scopes, const struct uc_scope *scope, const char *file,
                   struct uc_settings *settings) {
  const struct file_settings *entry = find_file(scopes, file);
  if (entry)
    uc_overlay(settings, &entry->settings);
  if (scope && scope->gcc)
    uc_overlay(settings, &scope->gcc->settings);
  if (scope && scope->pushed)
    uc_overlay(settings, &scope->pushed->settings);
}
