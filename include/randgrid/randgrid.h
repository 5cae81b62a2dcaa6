/* randgrid: random datasets in which value i depends only on the recipe and on i.
 *
 * Every function may be called from any thread. None prints or exits. A function that fails
 * returns a status, and randgrid_last_error() says why.
 */
#ifndef RANDGRID_RANDGRID_H
#define RANDGRID_RANDGRID_H

#include <stddef.h>
#include <stdint.h>

#define RANDGRID_VERSION "1.0.0"

#if defined(__GNUC__)
#define RANDGRID_API __attribute__((visibility("default")))
#else
#define RANDGRID_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RANDGRID_OK = 0,
    RANDGRID_BAD_RECIPE = 1,
    RANDGRID_BAD_ARGUMENT = 2,
    RANDGRID_OUT_OF_MEMORY = 3,
    RANDGRID_UNSUPPORTED = 4,
    RANDGRID_NO_DEVICE = 5,
    RANDGRID_DEVICE_FAILED = 6
} randgrid_status;

typedef enum {
    RANDGRID_MRG32K3A = 0,
    RANDGRID_MTGP32_11213 = 1,
    RANDGRID_MTGP32_23209 = 2,
    RANDGRID_MTGP32_44497 = 3,
    RANDGRID_MT19937 = 4,
    RANDGRID_PHILOX = 5
} randgrid_generator;

typedef enum {
    RANDGRID_UNIFORM = 0,
    RANDGRID_EXPONENTIAL = 1,
    RANDGRID_NORMAL = 2,
    RANDGRID_BITS = 3
} randgrid_distribution;

typedef enum { RANDGRID_FLOAT64 = 0, RANDGRID_FLOAT32 = 1, RANDGRID_UINT32 = 2 } randgrid_type;
typedef enum { RANDGRID_PACKED = 0, RANDGRID_SUBSTREAM = 1 } randgrid_spacing;
typedef enum { RANDGRID_WHOLE_BLOCKS = 0, RANDGRID_WHOLE_TILES = 1 } randgrid_share_unit;

/* All that decides the values. Start from randgrid_recipe_init(), then set the shape, the seed and
 * any other field. A field that does not apply must keep its default. Later versions add fields
 * at the end, and give them their defaults for programs built with this struct. */
typedef struct {
    uint32_t struct_size;
    uint32_t sequence_version;
    uint32_t generator;    /* randgrid_generator */
    uint32_t distribution; /* randgrid_distribution */
    uint32_t type;         /* randgrid_type */
    uint32_t resolution;   /* 32, or 53 for two draws per float64 value */
    uint64_t nb, nt, np;   /* point n of thread t in block b is value t + nt*n + nt*np*b */
    uint64_t seed;
    uint64_t offset;     /* draws to skip */
    double low, high;    /* uniform */
    double mean;         /* exponential, normal */
    double stddev;       /* normal */
    uint64_t substream;  /* MRG32k3a, Philox */
    uint32_t state[6];   /* MRG32k3a */
    uint32_t spacing;    /* MRG32k3a, Philox: randgrid_spacing */
    uint32_t sets;       /* MTGP32: 0 for the most allowed */
    uint32_t first_set;  /* MTGP32 */
    uint32_t reserved_0; /* keep at 0 */
} randgrid_recipe;

/* Call this through randgrid_recipe_init(). Other languages pass the size of their struct. */
RANDGRID_API void randgrid_recipe_init_sized(randgrid_recipe *recipe, size_t struct_size,
                                             randgrid_generator generator,
                                             randgrid_distribution distribution);

/* Gives every field its default: nb = nt = np = 1, seed 0, the standard distribution. */
static inline void randgrid_recipe_init(randgrid_recipe *recipe, randgrid_generator generator,
                                        randgrid_distribution distribution) {
    randgrid_recipe_init_sized(recipe, sizeof *recipe, generator, distribution);
}

RANDGRID_API randgrid_status randgrid_recipe_check(const randgrid_recipe *recipe);

/* The contiguous run of values that rank `rank` of `ranks` should take. It may be empty. */
RANDGRID_API randgrid_status randgrid_share(const randgrid_recipe *recipe, randgrid_share_unit unit,
                                            int rank, int ranks, uint64_t *first, uint64_t *count);

/* Writes values first .. first + count - 1, of the recipe's type, on the calling thread. */
RANDGRID_API randgrid_status randgrid_fill(const randgrid_recipe *recipe, uint64_t first,
                                           uint64_t count, void *values);

/* The same, but refuses a recipe whose type is not `type`, the type of your array. */
RANDGRID_API randgrid_status randgrid_fill_as(const randgrid_recipe *recipe, randgrid_type type,
                                              uint64_t first, uint64_t count, void *values);

/* A cursor fills like randgrid_fill(), but keeps the generator's state, so that a call which goes
 * on from the last needs no skip-ahead. Use each cursor from one thread at a time. */
typedef struct randgrid_cursor randgrid_cursor;
RANDGRID_API randgrid_status randgrid_cursor_open(const randgrid_recipe *recipe,
                                                  randgrid_cursor **cursor);
RANDGRID_API randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first,
                                                  uint64_t count, void *values);
RANDGRID_API void randgrid_cursor_close(randgrid_cursor *cursor);

/* Queues the same fill into memory of the current CUDA device. `stream` is a cudaStream_t. */
RANDGRID_API randgrid_status randgrid_fill_device(const randgrid_recipe *recipe, uint64_t first,
                                                  uint64_t count, void *device_values,
                                                  void *stream);

/* A recipe set up once on the current CUDA device. Its fills then allocate nothing and wait for
 * nothing, so they can be captured in a graph, and any threads may queue them on any of that
 * device's streams at once. Close it only when its fills, graphs and kernels have finished. */
typedef struct randgrid_prepared randgrid_prepared;
RANDGRID_API randgrid_status randgrid_prepare_device(const randgrid_recipe *recipe,
                                                     randgrid_prepared **prepared);
RANDGRID_API randgrid_status randgrid_prepared_fill(const randgrid_prepared *prepared,
                                                    uint64_t first, uint64_t count,
                                                    void *device_values, void *stream);
RANDGRID_API void randgrid_prepared_close(randgrid_prepared *prepared);

/* Call this through randgrid_philox_plan_init() in <randgrid/philox.cuh>. */
RANDGRID_API randgrid_status randgrid_philox_plan_init_layout(void *plan, uint32_t layout,
                                                              const randgrid_prepared *prepared);

/* Call this through randgrid_device_plan_init() in <randgrid/device.cuh>. */
RANDGRID_API randgrid_status randgrid_device_plan_init_sized(void *plan, size_t plan_size,
                                                             const randgrid_recipe *recipe);

/* Moves an MRG32k3a state `draws` draws on. */
RANDGRID_API randgrid_status randgrid_mrg32k3a_skip(uint32_t state[6], uint64_t draws);

RANDGRID_API const char *randgrid_status_message(randgrid_status status);

/* The cause of this thread's latest failure, valid until its next one. */
RANDGRID_API const char *randgrid_last_error(void);

/* The version of the library in use, which may be newer than RANDGRID_VERSION. */
RANDGRID_API const char *randgrid_version(void);

#ifdef __cplusplus
}
#endif
#endif
