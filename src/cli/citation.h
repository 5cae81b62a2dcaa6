// The text of `info --cite`, which describes a dataset or a study for the methods section of a
// paper.
#pragma once

#include "io/checksum.h"
#include "recipe/study.h"

// Returns some sentences, an empty line, and a line for each reference, or NULL if there is no
// memory. The caller frees the text. The variables are as rg_generate_command() takes them, and
// `target` is the file that the cited command writes.
char *rg_citation(const char *target, const randgrid_variable *variables, size_t count,
                  const rg_digest *digest);
