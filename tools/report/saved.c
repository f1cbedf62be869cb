/* Reads back what --json printed, as the earlier side of a comparison. */
#include "common/support.h"
#include "tools/common/file.h"
#include "tools/records/fields.h"
#include "tools/records/outcomes.h"
#include "tools/report/source.h"
#include <stdlib.h>
#include <string.h>

static void read_fields(struct uc_verdict *verdict, const json_t *object, struct uc_arena *pool) {
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++) {
    const json_t *value = json_object_get(object, field->label);
    char *digits = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    const char *text = digits ? digits : json_string_value(value);
    if (text)
      uc_set_field(pool, verdict, field->key, uc_arena_copy(pool, text));
    free(digits);
  }
}

/* NULL unless there are some, and each has an outcome. */
static struct uc_verdict *read_verdicts(const json_t *array, struct uc_arena *pool) {
  struct uc_verdict *first = NULL, **link = &first;
  for (size_t i = 0; i < json_array_size(array); i++) {
    const json_t *object = json_array_get(array, i);
    const char *name = json_string_value(json_object_get(object, "outcome"));
    struct uc_verdict *verdict = *link = uc_arena_take(pool, sizeof *verdict);
    *verdict = uc_blank_verdict();
    if (!name || !uc_set_outcome(verdict, uc_arena_copy(pool, name), true))
      return NULL;
    read_fields(verdict, object, pool);
    verdict->is_partial = json_is_true(json_object_get(object, "further_fate"));
    uc_split_fates(pool, verdict);
    while (*link)
      link = &(*link)->next;
  }
  return first;
}

static struct uc_source_loop *read_loop(const char *path, size_t number, json_t *object,
                                        struct uc_arena *pool) {
  const char *file, *function, *position;
  int line, column, is_system;
  json_t *verdicts;
  json_error_t error;
  if (json_unpack_ex(object, &error, 0, "{ss si si ss ss sb so}", "file", &file, "line", &line,
                     "column", &column, "function", &function, "position", &position, "system",
                     &is_system, "verdicts", &verdicts) != 0)
    uc_fatal("%s: loop %zu: %s", path, number, error.text);
  struct uc_source_loop *loop = uc_arena_take(pool, sizeof *loop);
  *loop = (struct uc_source_loop){.file = uc_arena_copy(pool, file),
                                  .line = line,
                                  .column = column,
                                  .function = uc_arena_copy(pool, function),
                                  .position = uc_arena_copy(pool, position),
                                  .is_system = is_system,
                                  .verdict = read_verdicts(verdicts, pool)};
  if (!loop->verdict)
    uc_fatal("%s: loop %zu lacks an outcome", path, number);
  return loop;
}

static void read_report(const char *path, json_t *report, struct uc_records *records) {
  json_t *loops = json_object_get(report, "loops");
  if (json_integer_value(json_object_get(report, "version")) != UC_JSON_VERSION ||
      !json_is_array(loops))
    uc_fatal("%s: expected what uclang-report --json prints, in version %d", path, UC_JSON_VERSION);
  *records = (struct uc_records){.loop_count = json_array_size(loops), .file_count = 1};
  records->loops =
      (struct uc_source_loop **)uc_arena_take(&records->pool, records->loop_count * sizeof(void *));
  for (size_t i = 0; i < records->loop_count; i++)
    records->loops[i] = read_loop(path, i + 1, json_array_get(loops, i), &records->pool);
}

bool uc_read_saved_report(const char *path, struct uc_records *records) {
  struct uc_file file;
  if (uc_load_file(path, SIZE_MAX, &file))
    return false;
  const char *text = uc_after_byte_order_mark(file.bytes);
  bool is_json = text[strspn(text, " \t\r\n")] == '{';
  if (is_json) {
    json_error_t error;
    json_t *report = json_loads(text, 0, &error);
    if (!report)
      uc_fatal("%s:%d: %s", path, error.line, error.text);
    read_report(path, report, records);
    json_decref(report);
  }
  free(file.bytes);
  return is_json;
}
