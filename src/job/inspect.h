// The jobs that read the small parts of files: which datasets a file has, their recipes, how much
// of each has been written, and a user's table.
#pragma once

#include "io/file/dataset.h"
#include "io/file/metadata.h"
#include "io/values.h"
#include "job/job.h"

// Some of the datasets of one file.
typedef struct {
    rg_names names;
    rg_names with_records; // the names of all the file's datasets that have tile records
    // If the list is of a whole study, this is its record, and `names` starts with its variables.
    // Otherwise the record has no variables.
    rg_study_record study;
    bool is_unfinished_study; // The file is absent, and the names are those in its partial file.
} rg_dataset_list;

// Declares a list that is freed on leaving its scope.
#define RG_DATASET_LIST(name)                                                                      \
    __attribute__((cleanup(rg_dataset_list_free))) rg_dataset_list name = {0}
void rg_dataset_list_free(rg_dataset_list *list);

// Lists the datasets that have a recipe, or only `wanted` if that is not NULL. A file that has
// none, or that cannot be opened, is listed as a generated file. Opening its /values then says what
// is wrong with it.
randgrid_status rg_job_list(const rg_job *job, const char *path, const char *wanted,
                            rg_dataset_list *list);

// Cuts a list of the file `path` down to one dataset: the only one, or else the /values of a
// generated file.
randgrid_status rg_choose_dataset(const char *path, rg_dataset_list *list);

// Refers to the dataset `name` of a list that was made from `path`.
rg_dataset_ref rg_listed_dataset(const rg_dataset_list *list, const char *path, const char *name);

typedef struct {
    rg_path path; // FILE.partial, if FILE is still being written
    rg_header header;
    uint64_t tiles_done;
    bool complete;
} rg_inspection;

// Reads a dataset's header and progress. This is for one process that works alone.
randgrid_status rg_job_inspect(rg_dataset_ref ref, rg_inspection *found);

// The leader reads the recipes of a study's variables, and every rank gets them. If the file is not
// a study, or a dataset is `wanted`, it reads one recipe instead and names it /values. The caller
// frees `found->items`, even after a failure.
randgrid_status rg_job_read_recipes(const rg_job *job, const char *path, const char *wanted,
                                    rg_named_recipes *found);

// Does the same for just one recipe: `wanted`, or else the one that rg_choose_dataset() picks. With
// either function, a file that is absent or that randgrid cannot read gives RANDGRID_BAD_ARGUMENT.
randgrid_status rg_job_read_recipe(const rg_job *job, const char *path, const char *wanted,
                                   randgrid_recipe *recipe);

// Where a user's table or matrix is. Only the leader opens it.
typedef struct {
    const char *option;  // the option that named the file, for messages
    const char *path;    // a text file, or an HDF5 file with a recipe that has the field
    const char *dataset; // which dataset of an HDF5 file, or NULL
    const rg_numbers_form *form;
} rg_numbers_source;

// Gives every rank the numbers for `field`. They stay in memory until the process ends.
randgrid_status rg_job_read_numbers(const rg_job *job, const rg_numbers_source *source,
                                    const rg_field *field, randgrid_numbers *numbers);
