/* A policy as build tools need it: the names of its files for a depfile, and the whole of it as
 * bytes, for a compiler cache to hash or for another machine to compile under. */
#ifndef UCLANG_POLICY_SERIALIZE_H
#define UCLANG_POLICY_SERIALIZE_H

#include "policy/policy.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As uc_policy_file, but relative to the working directory unless `source` is absolute, so that a
 * depfile holds in any checkout in which its source's name does. */
const char *uc_policy_dependency(struct uc_policy *policy, size_t index, const char *source);

/* The policy of `source`, with where each of the `files` that the compiler opened lies in relation
 * to it. The caller frees the bytes.
 *
 * If `source` is NULL they serve only to be hashed. They then leave out all names, and so are the
 * same in every checkout of a project. */
char *uc_policy_serialize(struct uc_policy *policy, const char *source, const char *const *files,
                          size_t file_count, size_t *size);

/* A policy that matches as the serialized one did, and never looks at the file system. Returns NULL
 * after reporting at least one error, which names `input` if the bytes themselves are at fault. */
struct uc_policy *uc_policy_deserialize(const char *bytes, size_t size, const char *input,
                                        uc_error_handler *report, void *context);

#ifdef __cplusplus
}
#endif
#endif
