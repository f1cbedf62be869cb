/* The time of a run is what it reports of itself, else the time that passed. */
#include "tools/tune/measure/workload.h"
#include "common/hash.h"
#include "common/options.h"
#include "policy/values.h"
#include "tools/common/cli.h"
#include "tools/profile/command.h"
#include "tools/tune/builds/products.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/groups.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TIME_LABEL "uclang-time:"
#define BLANKS " \t\r\n"
#define OUTPUT "run.out"
#define ERRORS "run.err"
#define CHECK_LOG "check.log"

/* A run has hung after this many times the baseline's, plus these seconds or, if it is more, this
 * share of the budget. */
enum { TIMEOUT_FACTOR = 10, TIMEOUT_SECONDS = 2 };
static const double timeout_share = 0.015;

/* From here up, a status is the shell's word for a command that did not start or was killed. */
enum { SHELL_FAILURE = 126 };

struct run {
  struct uc_tuner *tuner;
  const struct uc_variant *variant;
  struct uc_observations *seen;
  struct uc_times times;
  double reported_whole, reported_parts;
  struct uc_text fault;
};

static double timeout_for(const struct run *run, double usual) {
  double slack = fmax(TIMEOUT_SECONDS, timeout_share * run->tuner->options.budget);
  return run->variant == run->tuner->baseline ? INFINITY : TIMEOUT_FACTOR * usual + slack;
}

static void take_sample(void *context, const char *file, uint64_t offset) {
  struct run *run = context;
  ptrdiff_t number = uc_product_number(run->tuner, file);
  const struct uc_image *image = number < 0 ? NULL : run->variant->products[number].image;
  uint64_t address = image ? uc_address_at(image, offset) : 0;
  if (run->seen) {
    run->seen->samples++;
    if (address)
      UC_APPEND(run->seen->hits, (struct uc_hit){image, address});
  }
  int group =
      address && run->tuner->timing == UC_BY_SAMPLES ? uc_group_at(image, address) : UC_NO_GROUP;
  *(group == UC_NO_GROUP ? &run->times.elsewhere : &run->times.groups[group]) += run->tuner->period;
}

/* `text` is "TIME" or "FUNCTION TIME". */
static void take_report(struct run *run, char *text) {
  char *end = text + strlen(text);
  while (end > text && strchr(BLANKS, end[-1]))
    *--end = '\0';
  text += strspn(text, BLANKS);
  char *number = end, *rest;
  while (number > text && !strchr(BLANKS, number[-1]))
    number--;
  double time = strtod(number, &rest);
  if (rest == number || *rest || !isfinite(time) || time < 0) {
    run->fault = uc_text_of("expected '" TIME_LABEL " [FUNCTION] NUMBER' but found '%.100s'", text);
    return;
  }
  if (number == text) {
    run->reported_whole += time;
    return;
  }
  while (strchr(BLANKS, number[-1]))
    *--number = '\0';
  run->reported_parts += time;
  int group = uc_group_of_name(run->tuner, text);
  if (group != UC_NO_GROUP && run->tuner->timing == UC_BY_REPORT)
    run->times.groups[group] += time;
  if (run->seen) {
    json_t *sums = run->seen->reported;
    json_object_set_new(sums, text, json_real(json_real_value(json_object_get(sums, text)) + time));
  }
}

/* Takes the reports of time, and returns a hash of the other lines. */
static uint64_t read_output(struct run *run, const char *name) {
  const char *path = uc_scratch_path(run->tuner, name);
  FILE *in = fopen(path, "re");
  if (!in)
    uc_fatal("cannot read %s: %s", path, strerror(errno));
  uint64_t hash = 0;
  char *line = NULL;
  size_t room;
  for (ssize_t length; (length = getline(&line, &room, in)) > 0;)
    if (uc_after(line, TIME_LABEL))
      take_report(run, line + strlen(TIME_LABEL));
    else
      hash = uc_hash(hash, line, (size_t)length);
  free(line);
  fclose(in);
  return hash;
}

static void finish_times(struct run *run, double seconds) {
  const struct uc_tuner *tuner = run->tuner;
  double reported = run->reported_whole ? run->reported_whole : run->reported_parts;
  run->times.whole = reported ? reported : seconds;
  for (size_t i = 0; i < tuner->group_count; i++) {
    double *time = &run->times.groups[i];
    /* No time may be 0, as times are compared by their ratios. */
    if (tuner->timing == UC_BY_SAMPLES)
      *time += tuner->period / 2;
    else if (!*time)
      *time = run->times.whole;
  }
  if (run->seen) {
    run->seen->reports_time |= reported != 0;
    run->seen->whole += run->times.whole;
  }
}

static void set_result(struct uc_tuner *tuner, struct uc_ending ending, uint64_t output_hash) {
  tuner->has_result = true;
  tuner->status = ending.status;
  tuner->output_hash = output_hash;
  tuner->run_seconds = ending.seconds;
  if (ending.status)
    uc_show_log(uc_scratch_path(tuner, ERRORS));
  if (ending.status >= SHELL_FAILURE)
    uc_fatal("the workload failed with status %d: %s", ending.status, tuner->options.run);
  if (ending.status)
    uc_say("warning: the workload exits with status %d, so every candidate must too",
           ending.status);
}

static void judge_result(struct run *run, struct uc_ending ending) {
  struct uc_tuner *tuner = run->tuner;
  uint64_t hash = read_output(run, OUTPUT);
  read_output(run, ERRORS);
  if (!tuner->has_result)
    set_result(tuner, ending, hash);
  if (ending.status > UC_SIGNALLED && ending.status != tuner->status)
    run->fault = uc_text_of("it crashed (status %d)", ending.status);
  else if (ending.status != tuner->status)
    run->fault = uc_text_of("it exited with status %d, not %d", ending.status, tuner->status);
  else if (hash != tuner->output_hash && !tuner->options.check && run->variant == tuner->baseline)
    uc_fatal("the output of the workload differs between two runs of the same program, so it "
             "cannot show whether a candidate is right; give a command that tests the result with "
             "--check, or send what varies to standard error");
  else if (hash != tuner->output_hash && !tuner->options.check)
    run->fault = uc_text_of("its output differs");
}

/* Returns false if time ran out. */
static bool check(struct run *run) {
  struct uc_tuner *tuner = run->tuner;
  bool is_baseline = run->variant == tuner->baseline;
  struct uc_ending ending =
      uc_execute(&(struct uc_command){.line = tuner->options.check,
                                      .input = uc_scratch_path(tuner, OUTPUT),
                                      .output = uc_scratch_path(tuner, CHECK_LOG),
                                      .timeout = timeout_for(run, tuner->check_seconds),
                                      .deadline = tuner->deadline});
  if (is_baseline)
    tuner->check_seconds = ending.seconds;
  if (ending.end == UC_HUNG)
    run->fault = uc_text_of("--check hung (stopped after %.0f s)", ending.seconds);
  else if (ending.status)
    run->fault = uc_text_of("--check failed with status %d", ending.status);
  if (is_baseline && ending.status)
    uc_show_log(uc_scratch_path(tuner, CHECK_LOG));
  return ending.end != UC_CUT_SHORT;
}

static struct uc_ending execute(struct run *run) {
  struct uc_tuner *tuner = run->tuner;
  struct uc_ending ending =
      uc_execute(&(struct uc_command){.line = tuner->options.run,
                                      .output = uc_scratch_path(tuner, OUTPUT),
                                      .errors = uc_scratch_path(tuner, ERRORS),
                                      .timeout = timeout_for(run, tuner->run_seconds),
                                      .deadline = tuner->deadline,
                                      .period = tuner->period,
                                      .take_sample = take_sample,
                                      .context = run});
  if (ending.sampling_error && tuner->has_result)
    uc_fatal("sampling has stopped working: %s", strerror(ending.sampling_error));
  if (ending.sampling_error) {
    uc_say("sampling is not permitted here (perf_event_open: %s); see "
           "/proc/sys/kernel/perf_event_paranoid",
           strerror(ending.sampling_error));
    tuner->period = 0;
  }
  return ending;
}

bool uc_run_workload(struct uc_tuner *tuner, struct uc_variant *variant, struct uc_times *times,
                     struct uc_observations *seen, const char **failure) {
  struct run run = {.tuner = tuner, .variant = variant, .seen = seen};
  *failure = NULL;
  if (uc_now() > tuner->deadline)
    return false;
  uc_install(tuner, variant);
  struct uc_ending ending = execute(&run);
  if (ending.end == UC_CUT_SHORT)
    return false;
  if (ending.end == UC_HUNG)
    run.fault = uc_text_of("it hung (stopped after %.0f s)", ending.seconds);
  else
    judge_result(&run, ending);
  if (!run.fault.at[0] && tuner->options.check && !variant->is_checked && !check(&run))
    return false;
  if (run.fault.at[0] && variant == tuner->baseline)
    uc_fatal("the workload fails without any candidate: %s", run.fault.at);
  if (run.fault.at[0]) {
    *failure = uc_arena_copy(&tuner->pool, run.fault.at);
    return false;
  }
  variant->is_checked = true;
  variant->seconds = ending.seconds;
  finish_times(&run, ending.seconds);
  *times = run.times;
  return true;
}
