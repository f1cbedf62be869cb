/* perf_event_open with the cpu-clock event, which needs no hardware counters. An event that
 * children inherit can only be read through one buffer for each processor, so records come out of
 * order, and addresses are resolved once all are in. */
#include "tools/profile/sampler.h"
#include "policy/arena.h"
#include "tools/common/list.h"
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10 };

struct buffer {
  int descriptor;
  struct perf_event_mmap_page *page;
};

/* These three follow the header of a record as perf_event_open(2) lays them out. */
struct sample {
  uint64_t address;
  uint32_t process, thread;
  uint64_t time;
};

struct mapping_record {
  uint32_t process, thread;
  uint64_t address, length, offset;
  char file[];
};

struct birth {
  uint32_t process, parent, thread, parent_thread;
  uint64_t time;
};

/* A new mapping in a process or, with no file, its birth from `parent`. */
struct change {
  uint32_t process, parent;
  uint64_t time, address, length, offset;
  const char *file;
};

struct uc_sampler {
  struct uc_arena pool;
  UC_LIST(struct buffer) buffers;
  UC_LIST(struct sample) samples;
  UC_LIST(struct change) changes;
};

static size_t mapped_bytes(void) { return (size_t)getpagesize() + BUFFER_BYTES; }

static void free_sampler(struct uc_sampler *sampler) {
  UC_EACH(buffer, sampler->buffers) {
    munmap(buffer->page, mapped_bytes());
    close(buffer->descriptor);
  }
  free(sampler->buffers.at);
  free(sampler->samples.at);
  free(sampler->changes.at);
  uc_arena_free(&sampler->pool);
  free(sampler);
}

static bool watch_processor(struct uc_sampler *sampler, struct perf_event_attr *event,
                            pid_t process, int processor) {
  int descriptor =
      (int)syscall(SYS_perf_event_open, event, process, processor, -1, PERF_FLAG_FD_CLOEXEC);
  if (descriptor < 0)
    return errno == ENODEV; /* It is offline. */
  void *page = mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (page == MAP_FAILED) {
    close(descriptor);
    return false;
  }
  UC_APPEND(sampler->buffers, (struct buffer){descriptor, page});
  return true;
}

struct uc_sampler *uc_start_sampler(pid_t process, double period) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_SW_CPU_CLOCK,
                                  .sample_period = (uint64_t)(period * 1e9),
                                  .sample_type =
                                      PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
                                  .disabled = 1,
                                  .inherit = 1,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .mmap = 1,
                                  .enable_on_exec = 1,
                                  .task = 1,
                                  .sample_id_all = 1};
  struct uc_sampler *sampler = uc_allocated(calloc(1, sizeof *sampler));
  for (int i = 0, count = (int)sysconf(_SC_NPROCESSORS_CONF); i < count; i++)
    if (!watch_processor(sampler, &event, process, i)) {
      int cause = errno;
      free_sampler(sampler);
      errno = cause;
      return NULL;
    }
  return sampler;
}

/* `body` is aligned, and ends with the time. */
static void take_record(struct uc_sampler *sampler, uint32_t type, const void *body, size_t size) {
  const struct mapping_record *mapping = body;
  const struct birth *birth = body;
  if (type == PERF_RECORD_SAMPLE)
    UC_APPEND(sampler->samples, *(const struct sample *)body);
  else if (type == PERF_RECORD_MMAP)
    UC_APPEND(sampler->changes,
              (struct change){.process = mapping->process,
                              .time = ((const uint64_t *)body)[size / sizeof(uint64_t) - 1],
                              .address = mapping->address,
                              .length = mapping->length,
                              .offset = mapping->offset,
                              .file = uc_arena_copy(&sampler->pool, mapping->file)});
  else if (type == PERF_RECORD_FORK && birth->process != birth->parent)
    UC_APPEND(
        sampler->changes,
        (struct change){.process = birth->process, .parent = birth->parent, .time = birth->time});
}

static void copy_out(void *to, const struct perf_event_mmap_page *page, uint64_t at, size_t size) {
  const char *ring = (const char *)page + page->data_offset;
  size_t start = at % BUFFER_BYTES, room = BUFFER_BYTES - start, first = size < room ? size : room;
  memcpy(mempcpy(to, ring + start, first), ring, size - first);
}

void uc_drain_sampler(struct uc_sampler *sampler) {
  void *body = uc_allocated(malloc(UINT16_MAX));
  UC_EACH(buffer, sampler->buffers) {
    struct perf_event_mmap_page *page = buffer->page;
    uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
    struct perf_event_header header;
    for (uint64_t at = page->data_tail; at < head; at += header.size) {
      copy_out(&header, page, at, sizeof header);
      copy_out(body, page, at + sizeof header, header.size - sizeof header);
      take_record(sampler, header.type, body, header.size - sizeof header);
    }
    __atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
  }
  free(body);
}

static int by_process_and_time(const void *left, const void *right) {
  const struct change *a = left, *b = right;
  return a->process != b->process ? UC_ORDER(a->process, b->process) : UC_ORDER(a->time, b->time);
}

/* The latest mapping of the address in the process or, before its birth, in its parent. */
static const struct change *mapping_of(const struct uc_sampler *sampler, uint32_t process,
                                       uint64_t time, uint64_t address) {
  const struct change *changes = sampler->changes.at, now = {.process = process, .time = time};
  size_t end = 0;
  for (size_t high = sampler->changes.count; end < high;) {
    size_t middle = (end + high) / 2;
    if (by_process_and_time(&changes[middle], &now) < 0)
      end = middle + 1;
    else
      high = middle;
  }
  for (; end && changes[end - 1].process == process; end--) {
    const struct change *change = &changes[end - 1];
    if (!change->file)
      return mapping_of(sampler, change->parent, change->time, address);
    if (address - change->address < change->length)
      return change;
  }
  return NULL;
}

void uc_finish_sampler(struct uc_sampler *sampler, uc_sample_handler *take, void *context) {
  uc_drain_sampler(sampler);
  UC_SORT(sampler->changes, by_process_and_time);
  UC_EACH(sample, sampler->samples) {
    const struct change *map = mapping_of(sampler, sample->process, sample->time, sample->address);
    take(context, map ? map->file : "", map ? sample->address - map->address + map->offset : 0);
  }
  free_sampler(sampler);
}
