#!/usr/bin/env bash
# Prints the uniforms that R's runif(COUNT) would give next, from its .Random.seed. In R:
#
#     RNGkind("L'Ecuyer-CMRG"); set.seed(42); cat(.Random.seed)
#
#     from_r.sh "10407 -2133391687 507561766 1260545903 1362917092 -1772566379 -1344458670" 5
#
# Add --seed K for K calls of parallel::nextRNGStream, or --first-substream K for K calls of
# nextRNGSubStream.
set -euo pipefail
"${RANDGRID:-randgrid}" print --state "${1:?give .Random.seed}" --resolution 32 \
    --count "${2:?give COUNT}" "${@:3}"
