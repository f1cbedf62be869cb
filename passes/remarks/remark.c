/* A remark's message and fields are written into one buffer, each string after the other. */
#include "passes/remarks/remark.h"
#include "passes/cost/cycles.h"
#include "passes/remarks/wording.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FIELDS = 32 };

struct draft {
  FILE *out;
  char *text;
  size_t length, field_count;
  struct uc_field fields[MOST_FIELDS];
};

/* What is written to `out` first is the message. */
static bool begin(struct draft *draft) {
  *draft = (struct draft){0};
  return (draft->out = open_memstream(&draft->text, &draft->length));
}

static FILE *field(struct draft *draft, const char *name) {
  fputc('\0', draft->out);
  draft->fields[draft->field_count++].name = name;
  return draft->out;
}

static void number(struct draft *draft, const char *name, uint64_t value) {
  fprintf(field(draft, name), "%" PRIu64, value);
}

static void send(struct draft *draft, LLVMContextRef context, struct uc_remark remark) {
  if (remark.site->function)
    fputs(remark.site->function, field(draft, "SourceFunction"));
  if (remark.site->position && remark.site->id)
    fputs(remark.site->position, field(draft, "Position"));
  char directory[PATH_MAX];
  if (remark.site->file && remark.site->file[0] != '/' && getcwd(directory, sizeof directory))
    fputs(directory, field(draft, "Directory"));
  if (fclose(draft->out) == 0) {
    const char *text = remark.message = draft->text;
    for (size_t i = 0; i < draft->field_count; i++)
      draft->fields[i].value = text += strlen(text) + 1;
    remark.fields = draft->fields;
    remark.field_count = draft->field_count;
    uc_emit(context, &remark);
  }
  free(draft->text);
}

static void send_analysis(struct draft *draft, struct uc_function *function,
                          const struct uc_site *site, const char *name) {
  size_t length;
  send(draft, LLVMGetTypeContext(LLVMTypeOf(function->ir)),
       (struct uc_remark){.kind = UC_REMARK_ANALYSIS,
                          .name = name,
                          .site = site,
                          .symbol = LLVMGetValueName2(function->ir, &length)});
}

static void add_estimate(struct draft *draft, const struct uc_estimate *estimate) {
  number(draft, "UnrolledSize", estimate->before);
  number(draft, "SimplifiedSize", estimate->after);
  number(draft, "SavingsPercent", uc_savings_percent(estimate));
  number(draft, "TableLoads", estimate->table_loads);
}

static void add_trial(struct draft *draft, double speedup, int64_t growth) {
  fprintf(field(draft, "Speedup"), "%.2f", speedup);
  fprintf(field(draft, "GrowthBytes"), "%" PRId64, growth);
}

static void add_reason(struct draft *draft, const struct uc_site *site,
                       const struct uc_decision *decision) {
  fputs(uc_reason_name(decision->reason), field(draft, "Reason"));
  bool is_over = decision->reason == UC_WHY_LIMIT || decision->is_over_limit;
  if (is_over || decision->reason == UC_WHY_FORBIDDEN || decision->reason == UC_WHY_GROWTH) {
    fputs(uc_schema[decision->limit].name, field(draft, "Limit"));
    uc_write_origin(field(draft, "SetAt"), site, decision->limit);
  }
  if (is_over) {
    number(draft, "Reached", decision->reached);
    number(draft, "Allowed", decision->allowed);
  }
}

static void add_remedy(struct draft *draft, const struct uc_decision *decision) {
  if (decision->change)
    uc_write_change(field(draft, "Remedy"), decision);
  else if (decision->reason && uc_has_remedy(decision))
    uc_write_setting(field(draft, "Remedy"), decision->remedy, decision->remedy_value);
  else if (decision->obstacle && !strcmp(decision->obstacle->name, "aliasing"))
    fputs("restrict on its pointers", field(draft, "Remedy"));
  if (decision->remedy_speedup)
    fprintf(field(draft, "RemedySpeedup"), "%.2f", decision->remedy_speedup);
  if (decision->reason && decision->needs_override)
    fputs("true", field(draft, "Override"));
}

void uc_report_verdict(LLVMContextRef context, const struct uc_site *site, const char *symbol,
                       const struct uc_decision *decision, unsigned copies, const char *message) {
  static const char *const names[] = {
      [UC_KEPT] = "Kept",
      [UC_UNROLLED_COMPLETELY] = "UnrolledCompletely",
      [UC_UNROLLED_PARTIALLY] = "UnrolledPartially",
      [UC_UNROLLED_AT_RUN_TIME] = "UnrolledAtRunTime",
      [UC_PEELED] = "Peeled",
      [UC_VECTORIZED] = "Vectorized",
      [UC_REMOVED] = "Removed",
      [UC_LEFT_TO_LINKER] = "LeftToLinker",
  };
  static const char *const authors[] = {"llvm", "heuristic", "policy", "pragma"};
  struct draft draft;
  if (!begin(&draft))
    return;
  fputs(message, draft.out);
  fputs(authors[decision->author], field(&draft, "By"));
  if (copies)
    number(&draft, "Copies", copies);
  if (decision->trips)
    number(&draft, decision->is_bound ? "MaxTrips" : "Trips", decision->trips);
  if (decision->factor)
    number(&draft, "Factor", decision->factor);
  if (decision->peeled)
    number(&draft, "Peeled", decision->peeled);
  if (decision->vector_step)
    number(&draft, "VectorStep", decision->vector_step);
  if (decision->size) {
    number(&draft, "Size", decision->size);
    number(&draft, "NewSize", decision->new_size);
  }
  if (decision->estimate.iterations)
    add_estimate(&draft, &decision->estimate);
  if (decision->speedup)
    add_trial(&draft, decision->speedup, decision->growth);
  if (decision->reason)
    add_reason(&draft, site, decision);
  add_remedy(&draft, decision);
  if (decision->obstacle)
    fputs(decision->obstacle->name, field(&draft, "Obstacle"));
  if (decision->is_unmet)
    fputs("true", field(&draft, "Unmet"));
  bool is_missed = decision->action == UC_KEPT || decision->action >= UC_REMOVED;
  send(&draft, context,
       (struct uc_remark){.kind = !copies     ? UC_REMARK_ANALYSIS
                                  : is_missed ? UC_REMARK_MISSED
                                              : UC_REMARK_PASSED,
                          .name = decision->outcome ? decision->outcome : names[decision->action],
                          .site = site,
                          .symbol = symbol});
}

void uc_report_estimate(struct uc_function *function, const struct uc_site *site,
                        const struct uc_estimate *estimate) {
  struct draft draft;
  if (!begin(&draft))
    return;
  fprintf(draft.out, "estimate for %" PRIu64 " iterations: ", estimate->iterations);
  uc_write_estimate(draft.out, estimate);
  number(&draft, "Trips", estimate->iterations);
  add_estimate(&draft, estimate);
  send_analysis(&draft, function, site, "Estimate");
}

void uc_report_candidate(struct uc_function *function, const struct uc_site *site,
                         const char *steps, const struct uc_machine_code *code, double cycles,
                         double speedup, int64_t growth) {
  struct draft draft;
  if (!begin(&draft))
    return;
  fprintf(draft.out,
          "candidate (%s): estimated %.0f cycles (%.2fx), %zu bytes, %u spill instructions", steps,
          cycles, speedup, code->bytes, uc_spills(code));
  if (code->vectorized_loops)
    fprintf(draft.out, ", vectorized %ux%u", code->width, code->interleave);
  fprintf(field(&draft, "Cycles"), "%.0f", cycles);
  add_trial(&draft, speedup, growth);
  send_analysis(&draft, function, site, "Candidate");
}
