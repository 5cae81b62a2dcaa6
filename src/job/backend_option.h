// The back end that a user asks for. This has a header of its own, without MPI, so that options can
// be parsed without MPI.
#pragma once

#include <stdint.h>

typedef enum { RG_BACKEND_AUTO, RG_BACKEND_CPU, RG_BACKEND_CUDA } rg_backend_option;
#define RG_ANY_DEVICE UINT64_MAX
