/* Samples where a process and its descendants spend their time, by a timer in the kernel. */
#ifndef UCLANG_TOOLS_PROFILE_SAMPLER_H
#define UCLANG_TOOLS_PROFILE_SAMPLER_H

#include <stdint.h>
#include <sys/types.h>

struct uc_sampler;

/* Starts at the process's next exec, with a sample for each `period` seconds of processor time.
 * Returns NULL, with the cause in errno, if the system does not allow it. */
struct uc_sampler *uc_start_sampler(pid_t process, double period);

/* Empties the kernel's buffers, which hold at least a tenth of a second. */
void uc_drain_sampler(struct uc_sampler *sampler);

/* Receives a sample as an offset into a file, or with "" for a place in none. */
typedef void uc_sample_handler(void *context, const char *file, uint64_t offset);

/* Hands over every sample, and frees the sampler. */
void uc_finish_sampler(struct uc_sampler *sampler, uc_sample_handler *take, void *context);

#endif
