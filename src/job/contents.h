// Which of a file's datasets a command is about.
#pragma once

#include "io/catalogue.h"
#include "job/job.h"

typedef struct {
    rg_names names;
    bool owns_values; // /values is laid out as in randgrid's own files
} rg_contents;

// Those that have a recipe, or only `wanted` if that is not NULL. A file that has none, or cannot
// be opened, is taken for one of randgrid's own, whose reader says what is wrong with it.
randgrid_status rg_job_list(const rg_job *job, const char *path, const char *wanted,
                            rg_contents *contents);

// The same, for a command that takes one: `wanted`, or the file's own /values, or the only one.
randgrid_status rg_job_choose(const rg_job *job, const char *path, const char *wanted,
                              rg_contents *contents);

// Declares contents that are freed on leaving their scope.
#define RG_CONTENTS(name) __attribute__((cleanup(rg_contents_free))) rg_contents name = {0}
void rg_contents_free(rg_contents *contents);

// One of the names, as the jobs take it: NULL for the file's own /values.
static inline const char *rg_embedded_name(const rg_contents *contents, const char *name) {
    return contents->owns_values && strcmp(name, "/values") == 0 ? NULL : name;
}
