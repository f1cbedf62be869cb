/* The report as JSON, which uclang-report(1) describes and the page draws on. */
#include "common/support.h"
#include "tools/records/bridge.h"
#include "tools/records/fields.h"
#include "tools/report/findings.h"
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

json_t *uc_json_text(const char *bytes, size_t length) {
  char *valid = uc_valid_utf8(bytes, &length);
  json_t *string = json_stringn(valid, length);
  free(valid);
  return uc_allocated(string);
}

static json_t *text(const char *string) {
  return string ? uc_json_text(string, strlen(string)) : json_null();
}

/* NULL for a field that is absent. */
static json_t *field_value(const void *member, enum uc_field_type type) {
  switch (type) {
  case UC_FIELD_TEXT:
    return **(const char *const *)member ? text(*(const char *const *)member) : NULL;
  case UC_FIELD_FLAG:
    return *(const bool *)member ? json_true() : NULL;
  case UC_FIELD_RATIO:
    return *(const double *)member > 0 ? json_real(*(const double *)member) : NULL;
  case UC_FIELD_COUNT:
    if (*(const uint64_t *)member > INT64_MAX)
      return json_real((double)*(const uint64_t *)member);
    break;
  case UC_FIELD_SIGNED:
    break;
  }
  return *(const int64_t *)member ? json_integer(*(const int64_t *)member) : NULL;
}

static json_t *verdict_as_json(const struct uc_verdict *verdict) {
  json_t *object = uc_allocated(json_pack("{ss si}", "outcome", uc_outcome_names[verdict->outcome],
                                          "translation_units", (int)verdict->units));
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++) {
    json_t *value = field_value((const char *)verdict + field->offset, field->type);
    if (value)
      json_object_set_new(object, field->label, value);
  }
  if (uc_trial_was_rejected(verdict))
    json_object_set_new(object, "trial_rejected", json_true());
  return object;
}

static json_t *row_as_json(const struct uc_row *row) {
  const struct uc_source_loop *loop = row->loop;
  json_t *verdicts = json_array(), *notes = json_array();
  for (const struct uc_verdict *verdict = loop->verdict; verdict; verdict = verdict->next)
    json_array_append_new(verdicts, verdict_as_json(verdict));
  for (const struct uc_note *note = loop->notes; note; note = note->next)
    json_array_append_new(notes, text(note->message));
  return uc_allocated(json_pack(
      "{so sI sI so so sb so so so so si}", "file", text(row->path), "line", (json_int_t)loop->line,
      "column", (json_int_t)loop->column, "function", text(loop->function), "position",
      text(loop->position), "system", loop->is_system, "verdicts", verdicts, "analysis", notes,
      "policy", text(row->policy), "rule", text(row->rule), "rule_also_selects", (int)loop->twins));
}

static json_t *topic_as_json(const struct uc_report *report, const struct uc_topic *topic) {
  size_t count;
  struct uc_finding *findings = uc_rank(report, topic, &count);
  json_t *indices = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append_new(indices, json_integer(findings[i].row - report->rows));
  free(findings);
  return uc_allocated(json_pack("{ss so}", "title", topic->title, "loops", indices));
}

json_t *uc_report_as_json(const struct uc_report *report) {
  json_t *faults = json_array(), *findings = json_object(), *loops = json_array();
  for (const struct uc_record_fault *fault = report->faults; fault; fault = fault->next)
    json_array_append_new(faults,
                          json_pack("{so sI so}", "file", text(fault->file), "line",
                                    (json_int_t)fault->line, "message", text(fault->message)));
  for (const struct uc_topic *topic = uc_topics; topic->key; topic++)
    json_object_set_new(findings, topic->key, topic_as_json(report, topic));
  for (size_t i = 0; i < report->row_count; i++)
    json_array_append_new(loops, row_as_json(&report->rows[i]));
  return uc_allocated(json_pack("{si sI sI so so so}", "version", FORMAT_VERSION, "record_files",
                                (json_int_t)report->file_count, "hidden_loops",
                                (json_int_t)report->hidden_count, "faults", faults, "findings",
                                findings, "loops", loops));
}
