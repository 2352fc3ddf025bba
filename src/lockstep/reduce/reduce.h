/* The C interface of lockstep::reduce, also callable from Fortran through ISO_C_BINDING.
 * Each function has the meaning of its namesake in reduce.hpp; docs/reduce.md has the rules.
 *
 * The context says where a call runs. With a host context, or NULL for one host thread, every pointer is host memory
 * and the call returns when it is done. With a device context, data and results are device memory and the call is one
 * asynchronous launch on the context's stream. Lengths, strides and pitches count elements. */
#ifndef LOCKSTEP_REDUCE_REDUCE_H
#define LOCKSTEP_REDUCE_REDUCE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What every function returns. Nothing is written after LOCKSTEP_REDUCE_BAD_ARGUMENT. */
enum {
  LOCKSTEP_REDUCE_OK = 0,
  LOCKSTEP_REDUCE_BAD_ARGUMENT = 1,
  LOCKSTEP_REDUCE_NO_DEVICE = 2,
  LOCKSTEP_REDUCE_DEVICE_ERROR = 3,
  LOCKSTEP_REDUCE_SYSTEM_ERROR = 4
};

/* Values of `type`. A complex element is two reals. */
enum {
  LOCKSTEP_REDUCE_FLOAT = 1,
  LOCKSTEP_REDUCE_DOUBLE = 2,
  LOCKSTEP_REDUCE_COMPLEX_FLOAT = 3,
  LOCKSTEP_REDUCE_COMPLEX_DOUBLE = 4
};

const char* lockstep_reduce_status_text(int status);

/* Threads may share a host context. A device context holds a workspace, so calls that use one must not overlap. */
typedef struct lockstep_reduce_context lockstep_reduce_context;

int lockstep_reduce_create_host(int threads, lockstep_reduce_context** context);
/* On the current device. `stream` is a cudaStream_t. */
int lockstep_reduce_create_device(void* stream, lockstep_reduce_context** context);
int lockstep_reduce_set_stream(lockstep_reduce_context* context, void* stream);
void lockstep_reduce_destroy(lockstep_reduce_context* context);

/* Element i is x[i * stride]. The result has the type of the elements. */
int lockstep_reduce_sum(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                        void* result);
int lockstep_reduce_mean(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                         void* result);
int lockstep_reduce_dot(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t x_stride,
                        const void* y, int64_t y_stride, void* result);
int lockstep_reduce_dotc(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t x_stride,
                         const void* y, int64_t y_stride, void* result);
int lockstep_reduce_add_column_sums(lockstep_reduce_context* context, int type, int64_t rows, int64_t columns,
                                    const void* matrix, int64_t leading_dimension, void* totals);

/* The results are real. */
int lockstep_reduce_sum_squares(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                                void* result);
int lockstep_reduce_nrm2(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                         void* result);
int lockstep_reduce_batched_nrm2(lockstep_reduce_context* context, int type, int64_t n, int64_t count, const void* x,
                                 int64_t pitch, void* norms);

/* These wait, and write to host memory whatever the context. */
int lockstep_reduce_blocking_nrm2(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                                  void* result);
int lockstep_reduce_blocking_batched_nrm2(lockstep_reduce_context* context, int type, int64_t n, int64_t count,
                                          const void* x, int64_t pitch, void* norms);

/* Real types only. `arrays` is a host array of 1 to 4 pointers: component k of entry i is arrays[k][i * stride]. */
int lockstep_reduce_component_sums(lockstep_reduce_context* context, int type, int64_t n, int components,
                                   const void* const* arrays, int64_t stride, void* sums);
int lockstep_reduce_masked_sums(lockstep_reduce_context* context, int type, int64_t n, int components,
                                const void* const* arrays, int64_t stride, const int32_t* mask, int32_t bits,
                                void* sums, uint64_t* count);
int lockstep_reduce_masked_means(lockstep_reduce_context* context, int type, int64_t n, int components,
                                 const void* const* arrays, int64_t stride, const int32_t* mask, int32_t bits,
                                 void* means, uint64_t* count);
/* Sets component k if bit k of `chosen` is set. */
int lockstep_reduce_masked_set(lockstep_reduce_context* context, int type, int64_t n, int components,
                               void* const* arrays, int64_t stride, const int32_t* mask, int32_t bits,
                               const void* values, int chosen);

/* Real types only. `positions` and `directions` are host arrays of three pointers, as `arrays` above. `weights` may be
 * NULL. `group_offsets` has groups + 1 entries, or is NULL with groups = 1. `results` gets a sine and a cosine sum for
 * each group of the first direction, then of the second, and so on. */
int lockstep_reduce_phasor_sums(lockstep_reduce_context* context, int type, int64_t n, const void* const* positions,
                                int64_t position_stride, const void* weights, int64_t groups,
                                const uint64_t* group_offsets, int64_t direction_count, const void* const* directions,
                                int64_t direction_stride, void* results);

/* A ProductAccumulator. All-zero bytes are the empty sum. */
typedef struct lockstep_reduce_accumulator {
  int64_t words[136];
} lockstep_reduce_accumulator;

/* `total` lives where the context runs. Only squares may be of complex elements. */
int lockstep_reduce_accumulate(lockstep_reduce_context* context, int type, int64_t n, const void* x, int64_t stride,
                               lockstep_reduce_accumulator* total);
int lockstep_reduce_accumulate_squares(lockstep_reduce_context* context, int type, int64_t n, const void* x,
                                       int64_t stride, lockstep_reduce_accumulator* total);
int lockstep_reduce_accumulate_products(lockstep_reduce_context* context, int type, int64_t n, const void* x,
                                        int64_t x_stride, const void* y, int64_t y_stride,
                                        lockstep_reduce_accumulator* total);

/* The rest take host memory, and real types. */
enum { LOCKSTEP_REDUCE_SERIALISED_SIZE = 548 };

int lockstep_reduce_merge(lockstep_reduce_accumulator* total, const lockstep_reduce_accumulator* part);
int lockstep_reduce_round(const lockstep_reduce_accumulator* sum, int type, void* result);
int lockstep_reduce_round_mean(const lockstep_reduce_accumulator* sum, int64_t count, int type, void* result);
int lockstep_reduce_round_sqrt(const lockstep_reduce_accumulator* sum, int type, void* result);
int lockstep_reduce_serialise(const lockstep_reduce_accumulator* sum, void* bytes);
int lockstep_reduce_deserialise(const void* bytes, int64_t size, lockstep_reduce_accumulator* sum);

#ifdef __cplusplus
}
#endif

#endif
