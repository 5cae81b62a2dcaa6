// Where a user would like a job to run. It needs no MPI, so that options can be parsed without.
#pragma once

#include <stdint.h>

typedef enum { RG_BACKEND_AUTO, RG_BACKEND_CPU, RG_BACKEND_CUDA } rg_backend_option;
#define RG_ANY_DEVICE UINT64_MAX
