// `verify` for a dataset in another program's file, which has a digest but no tiles' checksums.
#pragma once

#include "io/transfer.h"
#include "job/verify.h"

// A quick check compares only the digest, and so names no tile.
randgrid_status rg_verify_embedded(const rg_job *job, const rg_open_dataset *stored,
                                   const rg_digest *digest, bool quick, rg_verify_result *result);
