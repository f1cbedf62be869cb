/* Each command has a session of its own, so that one signal ends all that it started. */
#include "tools/profile/command.h"
#include "tools/common/cli.h"
#include "tools/common/list.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, NANOSECONDS_BETWEEN_LOOKS = 50 * 1000 * 1000 };
enum { MICROSECONDS_WHILE_ENDING = 5000 };
static const double seconds_to_clean_up = 0.5;

static sigset_t awaited, original_mask;
static pid_t *running; /* Shared with the guard. */
static const char *stop_message;
static pid_t guard;
static int lifeline; /* The guard reads the other end. */

double uc_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void uc_prepare_commands(const char *message) {
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
  stop_message = message;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
    struct sigaction action;
    if (sigaction(stops[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) /* As by nohup. */
      sigaddset(&awaited, stops[i]);
  }
  sigprocmask(SIG_BLOCK, &awaited, &original_mask);
  running = mmap(NULL, sizeof *running, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  uc_allocated(running == MAP_FAILED ? NULL : running);
}

/* Forks. The parent gets the writing end of a pipe in `end`, and the child the reading one. */
static pid_t fork_with_pipe(int *end) {
  int ends[2];
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    uc_fatal("cannot start a process: %s", strerror(errno));
  close(ends[child == 0]);
  *end = ends[child != 0];
  if (!child)
    setsid();
  return child;
}

static void await_close(int descriptor) {
  char byte;
  while (read(descriptor, &byte, 1) > 0)
    continue;
}

static bool redirect(int stream, const char *path) {
  int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  int descriptor = open(path, flags | O_CLOEXEC, DEFFILEMODE);
  return descriptor >= 0 && dup2(descriptor, stream) >= 0;
}

static _Noreturn void become(const struct uc_command *command, int gate) {
  for (const char *const *setting = command->environment; setting && *setting; setting++)
    putenv((char *)*setting);
  sigprocmask(SIG_SETMASK, &original_mask, NULL);
  if (redirect(STDIN_FILENO, command->input ? command->input : "/dev/null") &&
      (command->output ? redirect(STDOUT_FILENO, command->output)
                       : dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) &&
      (command->errors ? redirect(STDERR_FILENO, command->errors)
                       : dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)) {
    await_close(gate);
    execl("/bin/sh", "sh", "-c", command->line, (char *)NULL);
  }
  uc_say("cannot run '%s': %s", command->line, strerror(errno));
  _exit(CANNOT_RUN);
}

/* The child itself too, as it may not have made its session yet. Returns whether any is left. */
static bool signal_session(pid_t child, int number) {
  bool has_child = waitpid(child, NULL, WNOHANG) == 0 && kill(child, number) == 0;
  return kill(-child, number) == 0 || has_child;
}

/* Compilers and make first get the chance to remove their half-written files. */
static void end_session(pid_t child) {
  double deadline = uc_now() + seconds_to_clean_up;
  for (int number = SIGTERM; signal_session(child, number) && uc_now() < deadline; number = 0)
    usleep(MICROSECONDS_WHILE_ENDING);
  signal_session(child, SIGKILL);
  waitpid(child, NULL, 0);
  *running = 0;
}

static struct uc_ending await(const struct uc_command *command, pid_t child, double start,
                              struct uc_sampler *sampler) {
  for (;;) {
    int status,
        stop = sigtimedwait(&awaited, NULL, &(struct timespec){0, NANOSECONDS_BETWEEN_LOOKS});
    double now = uc_now();
    struct uc_ending ending = {.seconds = now - start};
    if (stop > 0 && stop != SIGCHLD) {
      end_session(child);
      uc_say("%s", stop_message);
      exit(UC_SIGNALLED + stop);
    }
    if (waitpid(child, &status, WNOHANG) == child) {
      *running = 0;
      ending.status = WIFEXITED(status) ? WEXITSTATUS(status) : UC_SIGNALLED + WTERMSIG(status);
      return ending;
    }
    if (now > fmin(command->deadline, start + command->timeout)) {
      end_session(child);
      ending.end = ending.seconds > command->timeout ? UC_HUNG : UC_CUT_SHORT;
      return ending;
    }
    if (sampler)
      uc_drain_sampler(sampler);
  }
}

struct uc_ending uc_execute(const struct uc_command *command) {
  int gate;
  pid_t child = fork_with_pipe(&gate);
  if (!child)
    become(command, gate);
  *running = child;
  struct uc_sampler *sampler = command->period ? uc_start_sampler(child, command->period) : NULL;
  int sampling_error = command->period && !sampler ? errno : 0;
  double start = uc_now();
  close(gate);
  struct uc_ending ending = await(command, child, start, sampler);
  ending.sampling_error = sampling_error;
  if (sampler)
    uc_finish_sampler(sampler, command->take_sample, command->context);
  return ending;
}

/* On an orderly exit the tree is in order before the user gets a prompt. */
static void await_guard(void) {
  if (!guard)
    return;
  close(lifeline);
  waitpid(guard, NULL, 0);
  guard = 0;
}

void uc_post_guard(void (*tidy)(void *), void *context) {
  uc_dismiss_guard();
  if ((guard = fork_with_pipe(&lifeline))) {
    atexit(await_guard);
    return;
  }
  await_close(lifeline);
  if (*running)
    end_session(*running);
  tidy(context);
  _exit(0);
}

void uc_dismiss_guard(void) {
  if (guard)
    kill(guard, SIGKILL);
  await_guard();
}
