/* randgrid: random datasets in which value i depends only on the recipe and on i.
 *
 * Results. A function that returns a randgrid_status gives RANDGRID_OK if it succeeds. Otherwise
 * randgrid_last_error() says why it failed. No function prints or exits.
 *
 * Threads. Any thread may call any function. Several threads may share a recipe or a prepared
 * recipe, as long as none changes or closes it. A cursor serves one thread at a time.
 *
 * Values are numbered from 0, in the order in which a file stores them.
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
    RANDGRID_INTEGER = 15,
    RANDGRID_HISTOGRAM = 16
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
    uint64_t count; /* 0, or the number of values on one axis, in place of the two lines above */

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
    double low, high;   /* uniform, truncated normal */
    double mean;        /* exponential, normal, truncated normal, Poisson */
    double stddev;      /* normal, truncated normal */
    double mu, sigma;   /* lognormal */
    double alpha;       /* gamma, beta, Weibull */
    double beta;        /* beta */
    double scale;       /* gamma, Weibull */
    double dof;         /* chi-square, Student's t */
    double probability; /* binomial */
    uint64_t trials;    /* binomial */
    int64_t min, max;   /* integer */
    /* Tabulated: x, density, x, density, ... Histogram: each bin's lower edge and its count, and
     * then the last bin's upper edge and 0. */
    randgrid_numbers table;
    randgrid_numbers weights; /* categorical */

    /* For paths of normals. */
    randgrid_numbers correlation; /* a matrix, or one number for every pair */
    randgrid_numbers times;       /* with a bridge: when each step ends; none for 1, 2, 3, ... */
    uint32_t bridge;              /* 0 or 1 */
    uint32_t factors;             /* with a correlation or a bridge: 0 for the default */
} randgrid_recipe;

/* ---- Recipes ---- */

/* Starts `recipe` with a generator and a distribution, and gives every other field its default: nb
 * = nt = np = 1, the seed 0, and the distribution's standard parameters. A parameter that has no
 * default is marked as missing, and you must set it. */
RANDGRID_API void randgrid_recipe_init(randgrid_recipe *recipe, randgrid_generator generator,
                                       randgrid_distribution distribution);

/* Sets the recipe's stream, which names one independent input of a study. `name` is 1 to 63 bytes
 * of UTF-8, and is copied. NULL brings back the default, which is the distribution's name. */
RANDGRID_API randgrid_status randgrid_recipe_set_stream(randgrid_recipe *recipe, const char *name);

/* Gives the dataset a shape, and sets nb, nt and np to match. With two or more axes it also chooses
 * substream spacing, where the generator has that.
 *
 *   axes     the number of axes, from 1 to 8
 *   lengths  the length of each, in C order
 *   names    the name of each; the list, or any name in it, may be NULL */
RANDGRID_API randgrid_status randgrid_recipe_set_shape(randgrid_recipe *recipe, int axes,
                                                       const uint64_t *lengths,
                                                       const char *const *names);

/* Checks a recipe without making any value. It returns RANDGRID_BAD_RECIPE if the recipe is not
 * valid. Every function that takes a recipe makes the same check. */
RANDGRID_API randgrid_status randgrid_recipe_check(const randgrid_recipe *recipe);

/* Divides the dataset evenly among `ranks` ranks, and gives rank number `rank` its share.
 *
 *   unit   whether the shares are made of whole blocks or of whole tiles
 *   first  is set to the number of the share's first value
 *   count  is set to the number of values in it, which may be 0 */
RANDGRID_API randgrid_status randgrid_share(const randgrid_recipe *recipe, randgrid_share_unit unit,
                                            int rank, int ranks, uint64_t *first, uint64_t *count);

/* ---- Filling host memory ---- */

/* Makes `count` values, from value number `first` on, on the calling thread. `values` must have
 * room for that many of the recipe's type. */
RANDGRID_API randgrid_status randgrid_fill(const randgrid_recipe *recipe, uint64_t first,
                                           uint64_t count, void *values);

/* Does what randgrid_fill() does, but first refuses a recipe whose values do not suit `type`, the
 * type of your array. */
RANDGRID_API randgrid_status randgrid_fill_as(const randgrid_recipe *recipe, randgrid_type type,
                                              uint64_t first, uint64_t count, void *values);

/* A box is a part of a dataset, with a start and a count on each axis. The axes are those of the
 * recipe's shape or count, or else (nb, np, nt). The values go to `array_start` in an array of
 * `array_shape`, in C order, whose other elements are left alone. If both of those are all zeros,
 * the array has the shape of the box itself. */
typedef struct {
    uint64_t axes;
    uint64_t start[RANDGRID_MOST_AXES], count[RANDGRID_MOST_AXES];
    uint64_t array_shape[RANDGRID_MOST_AXES], array_start[RANDGRID_MOST_AXES];
} randgrid_box;

/* Makes the values of `box` on the calling thread, and puts them in their places in `array`. */
RANDGRID_API randgrid_status randgrid_fill_box(const randgrid_recipe *recipe,
                                               const randgrid_box *box, void *array);

/* Does what randgrid_fill_box() does, but first refuses a recipe or a box that does not suit your
 * array, which has `array_size` elements of `type`. */
RANDGRID_API randgrid_status randgrid_fill_box_as(const randgrid_recipe *recipe, randgrid_type type,
                                                  const randgrid_box *box, void *array,
                                                  uint64_t array_size);

/* Makes a row of `point_count` values for each of the `id_count` paths in `ids`, from point number
 * `first_point` on. The ids may come in any order, and may repeat. With a shape of two or more
 * axes, a path's id is its index on the first, and its points are all its other values in C order.
 * Otherwise the id is t + nt*b. Nothing is written if an id is not that of a path. */
RANDGRID_API randgrid_status randgrid_fill_paths(const randgrid_recipe *recipe, const uint64_t *ids,
                                                 uint64_t id_count, uint64_t first_point,
                                                 uint64_t point_count, void *values);

/* A cursor keeps the generator's state between fills, so a fill that continues from the last one
 * needs no skip-ahead. A fill that finds another thread using the cursor makes nothing, and returns
 * RANDGRID_BAD_ARGUMENT. */
typedef struct randgrid_cursor randgrid_cursor;

/* Sets `*cursor` to a new cursor for the recipe, or to NULL if it fails. The recipe and its arrays
 * are not needed afterwards. */
RANDGRID_API randgrid_status randgrid_cursor_open(const randgrid_recipe *recipe,
                                                  randgrid_cursor **cursor);

/* Does what randgrid_fill() does, for the cursor's recipe. `first` may be any value's number. */
RANDGRID_API randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first,
                                                  uint64_t count, void *values);

/* Does what randgrid_fill_box() does, for the cursor's recipe. */
RANDGRID_API randgrid_status randgrid_cursor_fill_box(randgrid_cursor *cursor,
                                                      const randgrid_box *box, void *array);

/* Frees a cursor, which may be NULL. */
RANDGRID_API void randgrid_cursor_close(randgrid_cursor *cursor);

/* ---- Filling GPU memory ----
 *
 * These work on the calling thread's current CUDA device. A fill queues its work in `stream`, which
 * is a cudaStream_t, and returns before the values are made. Without a usable GPU, or in a build
 * without CUDA, the result is RANDGRID_NO_DEVICE. */

/* Queues the making of `count` values, from value number `first` on, into `device_values`. */
RANDGRID_API randgrid_status randgrid_fill_device(const randgrid_recipe *recipe, uint64_t first,
                                                  uint64_t count, void *device_values,
                                                  void *stream);

/* Queues the making of the values of `box` into their places in `device_array`. */
RANDGRID_API randgrid_status randgrid_fill_box_device(const randgrid_recipe *recipe,
                                                      const randgrid_box *box, void *device_array,
                                                      void *stream);

/* A prepared recipe has its tables and kernels on one device. Its fills wait for nothing, so they
 * can be captured in a graph. Any threads may queue them on any of that device's streams at once.
 */
typedef struct randgrid_prepared randgrid_prepared;

/* Prepares the recipe, and sets `*prepared` to the result, or to NULL if it fails. This may wait
 * for the device. The recipe and its arrays are not needed afterwards. */
RANDGRID_API randgrid_status randgrid_prepare_device(const randgrid_recipe *recipe,
                                                     randgrid_prepared **prepared);

/* Does what randgrid_fill_device() does. The prepared recipe's device must be the current one. */
RANDGRID_API randgrid_status randgrid_prepared_fill(const randgrid_prepared *prepared,
                                                    uint64_t first, uint64_t count,
                                                    void *device_values, void *stream);

/* Does what randgrid_fill_box_device() does, on the same condition. */
RANDGRID_API randgrid_status randgrid_prepared_fill_box(const randgrid_prepared *prepared,
                                                        const randgrid_box *box, void *device_array,
                                                        void *stream);

/* Queues what randgrid_fill_paths() makes, for ids in device memory. The host does not see the ids,
 * so one that is not a path's is no error, and its row is left as it was. With a twister, a bridge
 * or a correlation, this waits for the stream and then queues each row by itself, which is slow. */
RANDGRID_API randgrid_status randgrid_prepared_fill_paths(const randgrid_prepared *prepared,
                                                          const uint64_t *device_ids,
                                                          uint64_t id_count, uint64_t first_point,
                                                          uint64_t point_count, void *device_values,
                                                          void *stream);

/* Frees a prepared recipe, which may be NULL. Its fills, graphs and kernels must have finished. */
RANDGRID_API void randgrid_prepared_close(randgrid_prepared *prepared);

/* A plan is what your own kernel draws a prepared recipe's values from. It is valid on that
 * recipe's device until the recipe is closed. A bridge, a correlation or another generator gives
 * RANDGRID_UNSUPPORTED. */
typedef struct randgrid_philox_plan randgrid_philox_plan;
typedef struct randgrid_device_plan randgrid_device_plan;

/* Fills in `plan` for a Philox recipe. The device functions are in <randgrid/philox.cuh>. */
RANDGRID_API randgrid_status randgrid_philox_plan_init(randgrid_philox_plan *plan,
                                                       const randgrid_prepared *prepared);

/* Fills in `plan` for an MRG32k3a recipe. The device functions are in <randgrid/device.cuh>. */
RANDGRID_API randgrid_status randgrid_device_plan_init(randgrid_device_plan *plan,
                                                       const randgrid_prepared *prepared);

/* ---- Checking an array's type ----
 *
 * Each of these returns RANDGRID_BAD_ARGUMENT unless an array whose elements are of `type` can hold
 * the values of its first argument. The fills call them for you when they are given a typed
 * pointer: see <randgrid/typed_fills.h>. */
RANDGRID_API randgrid_status randgrid_recipe_check_array(const randgrid_recipe *recipe,
                                                         randgrid_type type);
RANDGRID_API randgrid_status randgrid_cursor_check_array(const randgrid_cursor *cursor,
                                                         randgrid_type type);
RANDGRID_API randgrid_status randgrid_prepared_check_array(const randgrid_prepared *prepared,
                                                           randgrid_type type);

/* ---- Other functions ---- */

/* Advances the six words of an MRG32k3a `state` by `draws` draws, in place. It returns
 * RANDGRID_BAD_RECIPE if they are not a valid state. */
RANDGRID_API randgrid_status randgrid_mrg32k3a_skip(uint32_t state[6], uint64_t draws);

/* Returns a few fixed words that say what `status` means. */
RANDGRID_API const char *randgrid_status_message(randgrid_status status);

/* Returns the cause of the calling thread's latest failure. The text is valid until its next one.
 */
RANDGRID_API const char *randgrid_last_error(void);

/* Makes a copy of `cause` the calling thread's latest failure, and returns `status`. It is for a
 * layer over this library that reports its own errors in the same way. */
RANDGRID_API randgrid_status randgrid_fail(randgrid_status status, const char *cause);

/* Returns the version of the library in use, which may be newer than RANDGRID_VERSION. */
RANDGRID_API const char *randgrid_version(void);

#ifdef __cplusplus
}
#endif

#include <randgrid/typed_fills.h>
#endif
