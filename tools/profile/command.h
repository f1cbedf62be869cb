/* Runs the user's commands, and sees to it that none outlives the tool. */
#ifndef UCLANG_TOOLS_PROFILE_COMMAND_H
#define UCLANG_TOOLS_PROFILE_COMMAND_H

#include "tools/profile/sampler.h"

/* Seconds from some fixed moment. */
double uc_now(void);

struct uc_command {
  const char *line;               /* For sh -c. */
  const char *const *environment; /* NAME=VALUE to add, up to a NULL. May be NULL. */
  const char *input;              /* Files. NULL reads nothing. */
  const char *output,
      *errors;     /* With NULL, output goes to our standard error, and errors join it. */
  double timeout;  /* Seconds after which it has hung. */
  double deadline; /* By uc_now. */
  double period;   /* Seconds between samples, or 0 for none. */
  uc_sample_handler *take_sample;
  void *context;
};

enum uc_end { UC_EXITED, UC_HUNG, UC_CUT_SHORT };

/* In a status, as in the shell's, this plus the number of a fatal signal. */
enum { UC_SIGNALLED = 128 };

struct uc_ending {
  enum uc_end end;
  int status;
  double seconds;
  int sampling_error; /* An errno. */
};

/* From now on Ctrl-C and the like take effect only while a command runs. They end it, print
 * `message` and exit. */
void uc_prepare_commands(const char *message);

struct uc_ending uc_execute(const struct uc_command *command);

/* Starts a process that waits for this one to end, however it does. Unless dismissed by then, it
 * ends the command that was running and calls `tidy`, with memory as it is now. It takes the place
 * of any earlier guard. */
void uc_post_guard(void (*tidy)(void *), void *context);
void uc_dismiss_guard(void);

#endif
