/* The subcommands of uclang-policy. Each returns the exit status. */
#ifndef UCLANG_TOOLS_POLICY_COMMANDS_H
#define UCLANG_TOOLS_POLICY_COMMANDS_H

/* Whatever was not given is NULL. */
struct uc_request {
  const char *operands[2];
  const char *database;    /* -p */
  const char *target;      /* --target */
  const char *cpu;         /* --cpu */
  const char *destination; /* --inlined-into */
};

int uc_init(const struct uc_request *request);
int uc_check(const struct uc_request *request);
int uc_explain(const struct uc_request *request);

#endif
