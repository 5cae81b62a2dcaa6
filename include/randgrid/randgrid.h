/* randgrid: random datasets in which value i depends only on the recipe and on i.
 *
 * Every function may be called from any thread. None prints or exits. A function that fails
 * returns a status, and randgrid_last_error() says why.
 */
#ifndef RANDGRID_RANDGRID_H
#define RANDGRID_RANDGRID_H

#include <stddef.h>
#include <stdint.h>

#define RANDGRID_VERSION "2.0.0"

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
    RANDGRID_DEVICE_FAILED = 6,
    RANDGRID_FAILED = 7,  /* librandgrid_hdf5: a disk, a file or a back end */
    RANDGRID_MISMATCH = 8 /* librandgrid_hdf5: a dataset is not what its recipe gives */
} randgrid_status;

typedef enum {
    RANDGRID_MRG32K3A = 0,
    RANDGRID_MTGP32_11213 = 1,
    RANDGRID_MTGP32_23209 = 2,
    RANDGRID_MTGP32_44497 = 3,
    RANDGRID_MT19937 = 4,
    RANDGRID_PHILOX = 5,
    RANDGRID_SOBOL = 6
} randgrid_generator;

typedef enum {
    RANDGRID_UNIFORM = 0,
    RANDGRID_EXPONENTIAL = 1,
    RANDGRID_NORMAL = 2,
    RANDGRID_BITS = 3,
    RANDGRID_LOGNORMAL = 4,
    RANDGRID_GAMMA = 5,
    RANDGRID_CHI_SQUARE = 6,
    RANDGRID_STUDENT_T = 7,
    RANDGRID_BETA = 8,
    RANDGRID_WEIBULL = 9,
    RANDGRID_TRUNCATED_NORMAL = 10,
    RANDGRID_TABULATED = 11,
    RANDGRID_POISSON = 12,
    RANDGRID_BINOMIAL = 13,
    RANDGRID_CATEGORICAL = 14,
    RANDGRID_INTEGER = 15
} randgrid_distribution;

typedef enum {
    RANDGRID_FLOAT64 = 0,
    RANDGRID_FLOAT32 = 1,
    RANDGRID_UINT32 = 2,
    RANDGRID_INT64 = 3,
    RANDGRID_INT32 = 4
} randgrid_type;
typedef enum { RANDGRID_PACKED = 0, RANDGRID_SUBSTREAM = 1 } randgrid_spacing;
typedef enum {
    RANDGRID_OWEN = 0,
    RANDGRID_UNSCRAMBLED = 1,
    RANDGRID_SHUFFLED = 2
} randgrid_scramble;
typedef enum { RANDGRID_WHOLE_BLOCKS = 0, RANDGRID_WHOLE_TILES = 1 } randgrid_share_unit;

enum { RANDGRID_MOST_AXES = 8, RANDGRID_NAME_BYTES = 64 };

typedef struct {
    uint64_t length; /* 0 past the last axis */
    char name[RANDGRID_NAME_BYTES];
} randgrid_axis;

/* Your own numbers, which are read during each call that is given the recipe, and never after. */
typedef struct {
    const double *values;
    uint64_t count;
} randgrid_numbers;

/* All that decides the values. Start from randgrid_recipe_init(), then set the shape, the seed and
 * any other field. A field that does not apply must keep its default.
 *
 * Three defaults depend on other fields, so they are chosen when the recipe is used: those of
 * `resolution`, `stream` and `state`. Zeros in one of these mean that it was not given. */
typedef struct {
    uint32_t generator;        /* randgrid_generator */
    uint32_t distribution;     /* randgrid_distribution */
    uint32_t type;             /* randgrid_type */
    uint32_t resolution;       /* 32 or 53; 0 for 53 where the type and the generator allow it */
    uint32_t sequence_version; /* which bits the normals and exponentials have */

    /* The size. */
    uint64_t nb, nt, np; /* point n of thread t in block b is value t + nt*n + nt*np*b */
    randgrid_axis shape[RANDGRID_MOST_AXES]; /* see randgrid_recipe_set_shape() */
    uint64_t count; /* 0, or the number of values on one axis, in place of those four */

    /* Which draws are used. */
    uint64_t seed;
    char stream[RANDGRID_NAME_BYTES]; /* see randgrid_recipe_set_stream() */
    uint32_t no_stream;               /* 1 for the generator's own sequence from the seed */
    uint32_t replicate;               /* which repetition of the study */
    uint64_t epoch;                   /* Philox, MRG32k3a, Sobol: which time step or iteration */
    uint64_t offset;                  /* draws to skip; unless it is 0, give the resolution too */
    uint64_t first_substream;         /* MRG32k3a, Philox */
    uint32_t spacing;                 /* MRG32k3a, Philox: randgrid_spacing */
    uint32_t state[6];                /* MRG32k3a: the base state; give the resolution too */
    uint32_t sets;                    /* MTGP32: 0 for the most allowed */
    uint32_t first_set;               /* MTGP32 */
    uint32_t scramble;                /* Sobol: randgrid_scramble */
    uint32_t first_dimension;         /* Sobol */

    /* The distribution's parameters. */
    double low, high;         /* uniform, truncated normal */
    double mean;              /* exponential, normal, truncated normal, Poisson */
    double stddev;            /* normal, truncated normal */
    double mu, sigma;         /* lognormal */
    double alpha;             /* gamma, beta, Weibull */
    double beta;              /* beta */
    double scale;             /* gamma, Weibull */
    double dof;               /* chi-square, Student's t */
    double probability;       /* binomial */
    uint64_t trials;          /* binomial */
    int64_t min, max;         /* integer */
    randgrid_numbers table;   /* tabulated: x, density, x, density, ... */
    randgrid_numbers weights; /* categorical */

    /* For paths of normals. */
    randgrid_numbers correlation; /* a matrix, or one number for every pair */
    uint32_t bridge;              /* 0 or 1 */
    uint32_t factors;             /* with a correlation or a bridge: 0 for the default */
} randgrid_recipe;

/* Gives every field its default: nb = nt = np = 1, seed 0, the standard distribution. A parameter
 * that has no default is marked as missing. */
RANDGRID_API void randgrid_recipe_init(randgrid_recipe *recipe, randgrid_generator generator,
                                       randgrid_distribution distribution);

/* Names one random input of a study: 1 to 63 bytes of UTF-8. NULL brings back the default, which is
 * the distribution's name. */
RANDGRID_API randgrid_status randgrid_recipe_set_stream(randgrid_recipe *recipe, const char *name);

/* Gives the dataset 1 to 8 axes in C order, in place of nb, nt and np, which this sets. With two or
 * more it also sets substream spacing, where that applies. `names`, or any of them, may be NULL. */
RANDGRID_API randgrid_status randgrid_recipe_set_shape(randgrid_recipe *recipe, int axes,
                                                       const uint64_t *lengths,
                                                       const char *const *names);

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

/* Part of a dataset: a start and a count on each axis of its shape, or else of (nb, np, nt). It
 * goes to `array_start` in an array of `array_shape`, in C order, whose other elements are left
 * alone. If those two are all zeros, the array is the box itself. */
typedef struct {
    uint64_t axes;
    uint64_t start[RANDGRID_MOST_AXES], count[RANDGRID_MOST_AXES];
    uint64_t array_shape[RANDGRID_MOST_AXES], array_start[RANDGRID_MOST_AXES];
} randgrid_box;

RANDGRID_API randgrid_status randgrid_fill_box(const randgrid_recipe *recipe,
                                               const randgrid_box *box, void *array);

/* The same, but refuses a recipe or a box that does not suit your array's type and size. */
RANDGRID_API randgrid_status randgrid_fill_box_as(const randgrid_recipe *recipe, randgrid_type type,
                                                  const randgrid_box *box, void *array,
                                                  uint64_t array_size);

/* A cursor fills like randgrid_fill(), but keeps the generator's state, so that a call which goes
 * on from the last needs no skip-ahead. Use each cursor from one thread at a time: a call that
 * finds another in progress fills nothing, and returns RANDGRID_BAD_ARGUMENT. */
typedef struct randgrid_cursor randgrid_cursor;
RANDGRID_API randgrid_status randgrid_cursor_open(const randgrid_recipe *recipe,
                                                  randgrid_cursor **cursor);
RANDGRID_API randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first,
                                                  uint64_t count, void *values);
RANDGRID_API randgrid_status randgrid_cursor_fill_box(randgrid_cursor *cursor,
                                                      const randgrid_box *box, void *array);
RANDGRID_API void randgrid_cursor_close(randgrid_cursor *cursor);

/* Queues the same fill into memory of the current CUDA device. `stream` is a cudaStream_t. */
RANDGRID_API randgrid_status randgrid_fill_device(const randgrid_recipe *recipe, uint64_t first,
                                                  uint64_t count, void *device_values,
                                                  void *stream);
RANDGRID_API randgrid_status randgrid_fill_box_device(const randgrid_recipe *recipe,
                                                      const randgrid_box *box, void *device_array,
                                                      void *stream);

/* A recipe set up once on the current CUDA device. Its fills then wait for nothing, so they can be
 * captured in a graph, and any threads may queue them on any of that device's streams at once.
 * Close it only when its fills, graphs and kernels have finished. */
typedef struct randgrid_prepared randgrid_prepared;
RANDGRID_API randgrid_status randgrid_prepare_device(const randgrid_recipe *recipe,
                                                     randgrid_prepared **prepared);
RANDGRID_API randgrid_status randgrid_prepared_fill(const randgrid_prepared *prepared,
                                                    uint64_t first, uint64_t count,
                                                    void *device_values, void *stream);
RANDGRID_API randgrid_status randgrid_prepared_fill_box(const randgrid_prepared *prepared,
                                                        const randgrid_box *box, void *device_array,
                                                        void *stream);
RANDGRID_API void randgrid_prepared_close(randgrid_prepared *prepared);

/* These fill in the plan from which your own kernel draws a prepared recipe's values. The types
 * and the device functions are in <randgrid/philox.cuh> and, for MRG32k3a, <randgrid/device.cuh>.
 * A plan is valid on the prepared recipe's device, until that recipe is closed. */
typedef struct randgrid_philox_plan randgrid_philox_plan;
typedef struct randgrid_device_plan randgrid_device_plan;
RANDGRID_API randgrid_status randgrid_philox_plan_init(randgrid_philox_plan *plan,
                                                       const randgrid_prepared *prepared);
RANDGRID_API randgrid_status randgrid_device_plan_init(randgrid_device_plan *plan,
                                                       const randgrid_prepared *prepared);

/* These refuse an array of elements of `type` unless it can hold the recipe's values. The fills
 * call them for you when they are given a typed pointer: see <randgrid/typed_fills.h>. */
RANDGRID_API randgrid_status randgrid_recipe_check_array(const randgrid_recipe *recipe,
                                                         randgrid_type type);
RANDGRID_API randgrid_status randgrid_cursor_check_array(const randgrid_cursor *cursor,
                                                         randgrid_type type);
RANDGRID_API randgrid_status randgrid_prepared_check_array(const randgrid_prepared *prepared,
                                                           randgrid_type type);

/* Moves an MRG32k3a state `draws` draws on. */
RANDGRID_API randgrid_status randgrid_mrg32k3a_skip(uint32_t state[6], uint64_t draws);

RANDGRID_API const char *randgrid_status_message(randgrid_status status);

/* The cause of this thread's latest failure, valid until its next one. */
RANDGRID_API const char *randgrid_last_error(void);

/* For layers over this library: sets that cause, and returns `status`. */
RANDGRID_API randgrid_status randgrid_fail(randgrid_status status, const char *cause);

/* The version of the library in use, which may be newer than RANDGRID_VERSION. */
RANDGRID_API const char *randgrid_version(void);

#ifdef __cplusplus
}
#endif

#include <randgrid/typed_fills.h>
#endif
