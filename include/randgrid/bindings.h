/* The part of librandgrid that works with fields by name and with text. It is for bindings to other
 * languages, and for programs that read a recipe from their own input. The Python package is built
 * on it.
 *
 * Fields have the names that they have in randgrid_recipe. As in <randgrid/randgrid.h>, a function
 * that fails returns a status, and randgrid_last_error() says why. Any thread may call any
 * function. Threads may share a randgrid_resolved, but not a randgrid_options. No pointer may be
 * NULL unless its function says so.
 */
#ifndef RANDGRID_BINDINGS_H
#define RANDGRID_BINDINGS_H

#include <randgrid/randgrid.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frees text or numbers that a function of this header has given out. `memory` may be NULL. */
RANDGRID_API void randgrid_free(void *memory);

/* Receives a note for the user about input that is valid, but often not what was meant. */
typedef void randgrid_take_note(void *context, const char *text);

/* ---- Listing the fields ---- */

enum { RANDGRID_HELP_BYTES = 256 };

typedef struct {
    const char *name;
    const char *attribute; /* its name in a file, or NULL if other attributes imply it */
    int format_version;    /* the first format of file that has the attribute */
    int is_common;         /* 1 if it applies to every generator and distribution */
    int columns;           /* of an array; 0 if the array is square, and -1 for any other field */
    char help[RANDGRID_HELP_BYTES];
} randgrid_field_info;

/* One of the choices for a field, or one of the parameters of a generator or a distribution. */
typedef struct {
    const char *name;
    char default_text[32]; /* empty if there is no default, or if the help gives it */
    char help[RANDGRID_HELP_BYTES];
} randgrid_entry_info;

/* Describes field number `index`, counting from 0. Returns 1, or 0 past the last field. */
RANDGRID_API int randgrid_field_at(uint32_t index, randgrid_field_info *info);

/* Describes choice number `index` of a field such as "generator". Returns 1, or 0 past the last. */
RANDGRID_API int randgrid_choice_at(const char *field, uint32_t index, randgrid_entry_info *info);

/* Describes parameter number `index` of choice number `choice` of that field. Returns 1, or 0 past
 * the last. */
RANDGRID_API int randgrid_parameter_at(const char *field, uint32_t choice, uint32_t index,
                                       randgrid_entry_info *info);

/* ---- Making a recipe from named options ---- */

/* Collects the options that a user gives, in any order. They follow the command line's rules: a
 * seed and a size are needed, and an option that does not apply is refused. */
typedef struct randgrid_options randgrid_options;

/* Starts an empty set of options in `*options`. If `like` is not NULL, they will change a copy of
 * that recipe, as the options after --like do. Its arrays must outlive the options and their
 * result. */
RANDGRID_API randgrid_status randgrid_options_open(const randgrid_recipe *like,
                                                   randgrid_options **options);

/* Frees the options, which may be NULL. */
RANDGRID_API void randgrid_options_close(randgrid_options *options);

/* Sets the field `name` from `text`, which is written as on the command line. */
RANDGRID_API randgrid_status randgrid_options_set_text(randgrid_options *options, const char *name,
                                                       const char *text);

/* Sets the field `name` to a number. A field of whole numbers refuses one that is not whole. */
RANDGRID_API randgrid_status randgrid_options_set_real(randgrid_options *options, const char *name,
                                                       double value);

/* Sets axis number `axis` of the shape. `name` may be NULL. `length` is text, such as "2^20". */
RANDGRID_API randgrid_status randgrid_options_set_axis(randgrid_options *options, int axis,
                                                       const char *name, const char *length);

/* Sets the array `name` to `count` numbers, row after row. They are not copied, and must outlive
 * the options and their result. */
RANDGRID_API randgrid_status randgrid_options_set_numbers(randgrid_options *options,
                                                          const char *name, const double *values,
                                                          uint64_t count);

/* Sets `*name` to the field that a table is for: "weights" if the distribution that has been chosen
 * has those, and otherwise "table". It fails if the distribution takes neither. `*is_histogram` is
 * set to whether the table holds bins. */
RANDGRID_API randgrid_status randgrid_options_table_field(const randgrid_options *options,
                                                          const char **name, int *is_histogram);

/* Converts `bin_count` rows of lower edge, upper edge and count into a histogram's table. It sets
 * `*values`, which you must free with randgrid_free(), and `*count`. */
RANDGRID_API randgrid_status randgrid_table_of_bins(const double *bins, uint64_t bin_count,
                                                    double **values, uint64_t *count);

/* Reads numbers for the array `name` from the text file `path`, as --table and --correlation do.
 * For a histogram's table, give the name "histogram". It sets `*values`, which you must free with
 * randgrid_free(), and `*count`. `note` may be NULL. */
RANDGRID_API randgrid_status randgrid_read_numbers(const char *name, const char *path,
                                                   randgrid_take_note *note, void *context,
                                                   double **values, uint64_t *count);

/* A recipe that has been checked and has every default filled in, together with its tables. */
typedef struct randgrid_resolved randgrid_resolved;

/* Makes the recipe that the options describe, and sets `*resolved`. `note` may be NULL. */
RANDGRID_API randgrid_status randgrid_options_resolve(const randgrid_options *options,
                                                      randgrid_take_note *note, void *context,
                                                      randgrid_resolved **resolved);

/* Returns the recipe itself, which any function takes. It is valid until `resolved` is closed. */
RANDGRID_API const randgrid_recipe *randgrid_resolved_recipe(const randgrid_resolved *resolved);

/* Frees a resolved recipe, which may be NULL. Close its cursors first. */
RANDGRID_API void randgrid_resolved_close(randgrid_resolved *resolved);

/* ---- Describing a recipe ---- */

/* Sets `*text` to the field `name` as it would be typed, with any default filled in. A long array
 * is described and not listed. Free the text with randgrid_free(). */
RANDGRID_API randgrid_status randgrid_recipe_get_text(const randgrid_recipe *recipe,
                                                      const char *name, char **text);

/* Sets `axes` to the lengths and names of the dataset's axes. Those past the last have length 0. */
RANDGRID_API randgrid_status randgrid_recipe_axes(const randgrid_recipe *recipe,
                                                  randgrid_axis axes[RANDGRID_MOST_AXES]);

/* Sets `*command` to the command line that writes the dataset to `path`. Free it with
 * randgrid_free(). If `table_path` is not NULL, the command reads a table, a matrix or a long list
 * of weights from that file, and from its dataset `table_dataset` unless that is NULL. Otherwise it
 * spells the numbers out, which fails if there are more than 4,096. */
RANDGRID_API randgrid_status randgrid_recipe_command(const randgrid_recipe *recipe,
                                                     const char *path, const char *table_path,
                                                     const char *table_dataset, char **command);

/* Sets `*draws` to the number of draws that two datasets have in common, which is 0 for independent
 * inputs. It fails for MRG32k3a from two different base states, where that cannot be worked out. */
RANDGRID_API randgrid_status randgrid_overlap(const randgrid_recipe *a, const randgrid_recipe *b,
                                              uint64_t *draws);

/* ---- Studies ---- */

enum { RANDGRID_MAX_VARIABLES = 256 };

/* One of the named datasets of a study. */
typedef struct {
    const char *name;
    const randgrid_recipe *recipe; /* from randgrid_resolved_recipe() */

    /* Two variables may have draws in common only if each was given its stream by itself, or if
     * they also did in the study that this one repeats. `earlier` is the recipe in that study, or
     * NULL. */
    int has_own_stream;
    const randgrid_recipe *earlier;

    /* The file from which a command reads an array of more than 4,096 numbers, and the dataset in
     * that file. Either may be NULL if it is not needed. */
    const char *table_path, *table_dataset;
} randgrid_variable;

/* Checks `name` as that of a new variable, and makes it the default stream of the options. */
RANDGRID_API randgrid_status randgrid_options_set_variable(randgrid_options *options,
                                                           const char *name);

/* Checks that the last of `count` variables can join the others: that its name is new, its axes
 * agree with theirs, and it has its own draws. Call it after adding each variable. */
RANDGRID_API randgrid_status randgrid_study_check_last(const randgrid_variable *variables,
                                                       uint64_t count);

/* Sets `*command` to the command line that writes the study to `path`. Free it with
 * randgrid_free(). */
RANDGRID_API randgrid_status randgrid_study_command(const randgrid_variable *variables,
                                                    uint64_t count, const char *path,
                                                    char **command);

/* ---- Recording a recipe in a file ---- */

typedef struct {
    uint64_t version;          /* the format_version of new datasets */
    uint64_t tile_values;      /* the number of values under one checksum */
    uint64_t max_in_attribute; /* A longer array goes in a dataset, which its attribute names. */
    uint64_t max_attachments;  /* the most datasets that a dimension scale lists */
} randgrid_format;

/* Returns the constants of the file format. */
RANDGRID_API const randgrid_format *randgrid_file_format(void);

typedef enum {
    RANDGRID_ATTRIBUTE_UINT32 = 0,
    RANDGRID_ATTRIBUTE_UINT64 = 1,
    RANDGRID_ATTRIBUTE_INT64 = 2,
    RANDGRID_ATTRIBUTE_FLOAT64 = 3,
    RANDGRID_ATTRIBUTE_TEXT = 4,   /* one string that ends in a zero */
    RANDGRID_ATTRIBUTE_NAMES = 5,  /* strings of RANDGRID_NAME_BYTES each */
    RANDGRID_ATTRIBUTE_NUMBERS = 6 /* the doubles of a table, weights or a correlation */
} randgrid_attribute_type;

/* Receives one attribute of `count` elements, or a scalar if `count` is 0. */
typedef void randgrid_take_attribute(void *context, const char *name, randgrid_attribute_type type,
                                     size_t count, const void *data);

/* Calls `take` for each attribute that records the recipe. A dataset also needs recipe_checksum,
 * digest and complete, which this leaves out. */
RANDGRID_API randgrid_status randgrid_recipe_attributes(const randgrid_recipe *recipe,
                                                        randgrid_take_attribute *take,
                                                        void *context);

/* Calls `take` with successive pieces of the bytes whose XXH3-64 is recipe_checksum. Two recipes
 * are the same if those bytes are. */
typedef void randgrid_take_bytes(void *context, const void *bytes, size_t length);
RANDGRID_API randgrid_status randgrid_recipe_encode(const randgrid_recipe *recipe,
                                                    randgrid_take_bytes *take, void *context);

/* ---- Filling what an array language's index selects ---- */

/* On each axis of the dataset, `count` indices from `start` on, `step` apart. The values come in C
 * order. If `corners` is not NULL, that is repeated for each of `corner_count` corners. A corner is
 * the number of a stored value, whose index on each axis is added to `start`. */
typedef struct {
    uint64_t start[RANDGRID_MOST_AXES], count[RANDGRID_MOST_AXES], step[RANDGRID_MOST_AXES];
    const uint64_t *corners;
    uint64_t corner_count;
} randgrid_selection;

/* Opens a cursor that shares the tables of `resolved`, which makes it quick to open. */
RANDGRID_API randgrid_status randgrid_resolved_cursor_open(const randgrid_resolved *resolved,
                                                           randgrid_cursor **cursor);

/* Writes `count` of the selection's values, from its value number `first` on, to `values`. */
RANDGRID_API randgrid_status randgrid_cursor_fill_selection(randgrid_cursor *cursor,
                                                            const randgrid_selection *selection,
                                                            uint64_t first, uint64_t count,
                                                            void *values);

/* Queues all of a selection's values into memory of CUDA device `device`, in the cudaStream_t
 * `stream`. The selection must have steps of 1 and no corners. The thread's current device is left
 * as it was. */
RANDGRID_API randgrid_status randgrid_resolved_fill_device(const randgrid_resolved *resolved,
                                                           const randgrid_selection *selection,
                                                           void *device_values, int device,
                                                           void *stream);

/* Does what randgrid_prepared_fill_paths() does, on GPU number `device` and with no preparing. */
RANDGRID_API randgrid_status randgrid_resolved_fill_paths_device(
    const randgrid_resolved *resolved, const uint64_t *device_ids, uint64_t id_count,
    uint64_t first_point, uint64_t point_count, void *device_values, int device, void *stream);

/* Does what the device function of <randgrid/quantile_arrays.h> for `distribution` does, on GPU
 * number `device`. `first` and `second` are its parameters, or NULL where it has none. */
RANDGRID_API randgrid_status randgrid_quantiles_on_device(randgrid_distribution distribution,
                                                          uint64_t count, const double *u,
                                                          const void *first, const double *second,
                                                          void *values, int device, void *stream);

#ifdef __cplusplus
}
#endif

#endif
