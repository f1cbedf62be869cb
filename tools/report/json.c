/* The report as JSON, which uclang-report(1) describes and the page draws on. */
#include "common/support.h"
#include "tools/records/bridge.h"
#include "tools/records/fields.h"
#include "tools/records/outcomes.h"
#include "tools/report/findings.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static json_t *other_fields_as_json(const struct uc_other_field *field) {
  json_t *object = json_object();
  for (; field; field = field->next)
    json_object_set_new(object, field->key, text(field->value));
  return object;
}

static json_t *verdict_as_json(const struct uc_verdict *verdict) {
  json_t *object = uc_allocated(
      json_pack("{ss si}", "outcome", verdict->name, "translation_units", (int)verdict->units));
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++) {
    json_t *value = field_value((const char *)verdict + field->offset, field->type);
    if (value)
      json_object_set_new(object, field->label, value);
  }
  if (uc_trial_was_rejected(verdict))
    json_object_set_new(object, "trial_rejected", json_true());
  if (verdict->is_partial)
    json_object_set_new(object, "further_fate", json_true());
  if (verdict->other_fields)
    json_object_set_new(object, "other_fields", other_fields_as_json(verdict->other_fields));
  return object;
}

static json_t *verdicts_as_json(const struct uc_source_loop *loop) {
  json_t *verdicts = json_array();
  for (const struct uc_verdict *verdict = loop->verdict; verdict; verdict = verdict->next)
    json_array_append_new(verdicts, verdict_as_json(verdict));
  return verdicts;
}

static json_t *share_as_json(double share) { return json_real(round(share * 1e4) / 1e4); }

static void add_heat(json_t *object, const struct uc_report *report, const struct uc_row *row) {
  json_object_set_new(object, "last_line", json_integer(row->last_line));
  json_object_set_new(object, "share", share_as_json(row->share));
  json_object_set_new(object, "share_with_inner_loops", share_as_json(row->share_within));
  const struct uc_row *changed = uc_row_to_change(row);
  if (changed)
    json_object_set_new(object, "suggestion",
                        json_pack("{sI so so so}", "loop", (json_int_t)(changed - report->rows),
                                  "message", text(changed->suggestion->message), "remedy",
                                  text(changed->suggestion->remedy), "rule",
                                  text(changed->suggested_rule)));
}

static json_t *row_as_json(const struct uc_report *report, const struct uc_row *row) {
  const struct uc_source_loop *loop = row->loop;
  json_t *notes = json_array();
  for (const struct uc_note *note = loop->notes; note; note = note->next)
    json_array_append_new(notes, text(note->message));
  json_t *object = uc_allocated(json_pack(
      "{so sI sI so so sb si so so so so si}", "file", text(row->path), "line",
      (json_int_t)loop->line, "column", (json_int_t)loop->column, "function", text(loop->function),
      "position", text(loop->position), "system", loop->is_system, "translation_units",
      (int)loop->units, "verdicts", verdicts_as_json(loop), "analysis", notes, "policy",
      text(row->policy), "rule", text(row->rule), "rule_also_selects", (int)loop->twins));
  if (report->heat)
    add_heat(object, report, row);
  if (uc_has_changed(row))
    json_object_set_new(object, "earlier_verdicts", verdicts_as_json(row->earlier->loop));
  return object;
}

static json_t *topic_as_json(const struct uc_report *report, const struct uc_topic *topic) {
  struct uc_findings findings = uc_rank(report, topic);
  json_t *indices = json_array(), *figures = json_array();
  for (size_t i = 0; i < findings.count; i++) {
    json_array_append_new(indices, json_integer(findings.at[i].row - report->rows));
    if (topic->figure)
      json_array_append_new(figures, text(topic->figure(&findings.at[i]).at));
  }
  free(findings.at);
  return uc_allocated(json_pack("{ss so so ss* ss*}", "title", topic->title, "loops", indices,
                                "figures", figures, "label", topic->label, "measure",
                                topic->measure));
}

static json_t *outcomes_as_json(const struct uc_report *report) {
  json_t *outcomes = json_object();
  for (enum uc_outcome outcome = 0; outcome < UC_OUTCOME_COUNT; outcome++)
    for (size_t i = 0; i < report->row_count; i++)
      for (const struct uc_verdict *each = report->rows[i].loop->verdict; each; each = each->next)
        if (each->outcome == outcome && !json_object_get(outcomes, each->name))
          json_object_set_new(outcomes, each->name,
                              json_pack("{ss sb}", "words", uc_outcome_words(each).at,
                                        "transformed", uc_is_transformed(each)));
  return outcomes;
}

/* NULL if there is none. */
static json_t *heat_as_json(const struct uc_report *report) {
  if (!report->heat)
    return NULL;
  return json_pack("{ss sI so}", "source", report->heat == UC_SAMPLED ? "samples" : "profile",
                   "samples", (json_int_t)report->samples, "share",
                   share_as_json(uc_share_in_loops(report)));
}

json_t *uc_report_as_json(const struct uc_report *report) {
  json_t *faults = json_array(), *findings = json_object(), *loops = json_array();
  for (const struct uc_record_fault *fault = report->faults; fault; fault = fault->next)
    json_array_append_new(faults,
                          json_pack("{so sI so}", "file", text(fault->file), "line",
                                    (json_int_t)fault->line, "message", text(fault->message)));
  for (enum uc_topic_number topic = 0; topic < UC_TOPIC_COUNT; topic++)
    if (uc_has_topic(report, topic))
      json_object_set_new(findings, uc_topics[topic].key, topic_as_json(report, &uc_topics[topic]));
  for (size_t i = 0; i < report->row_count; i++)
    json_array_append_new(loops, row_as_json(report, &report->rows[i]));
  return uc_allocated(json_pack("{si sI sI so so* so so so}", "version", UC_JSON_VERSION,
                                "record_files", (json_int_t)report->file_count, "hidden_loops",
                                (json_int_t)report->hidden_count, "faults", faults, "heat",
                                heat_as_json(report), "outcomes", outcomes_as_json(report),
                                "findings", findings, "loops", loops));
}
