#include "cli/commands.h"

enum {
    WORKS = RG_TAKES_BACKEND | RG_TAKES_REPORT,
    READS = RG_TAKES_DATASET | RG_TAKES_REPORT,
    RECIPE = RG_TAKES_RECIPE | RG_TAKES_DATASET,
};

const rg_command rg_commands[RG_COMMAND_COUNT] = {
    {"generate", rg_generate, RG_TAKES_FILE | RECIPE | RG_TAKES_OUTPUT | WORKS, true,
     "Write a dataset into an HDF5 file, or resume writing it",
     "mpirun -n 4 randgrid generate x.h5 --generator philox --distribution normal \\\n"
     "    --seed 1 --stream dW --shape path=2^20,step=64,factor=5"},
    {"info", rg_info, RG_TAKES_FILE | RG_TAKES_CITE | READS, false,
     "Show a file's recipe, layout, digest and progress", "randgrid info x.h5"},
    {"verify", rg_verify, RG_TAKES_FILE | RG_TAKES_CHECKS | READS | WORKS, true,
     "Regenerate and compare every value of a file", "mpirun -n 4 randgrid verify x.h5 --repair"},
    {"stats", rg_stats, RG_TAKES_FILE | READS, true,
     "Set a file's moments, fit and correlations beside theory", "mpirun -n 4 randgrid stats x.h5"},
    {"overlap", rg_overlap_command, RG_TAKES_FILES | READS, false,
     "Say which datasets use some of the same draws", "randgrid overlap dW.h5 jumps.h5"},
    {"print", rg_print, RECIPE | RG_TAKES_SLICE | RG_TAKES_BACKEND, false,
     "Print any slice of a dataset, with no file", "randgrid print --like x.h5 --select path=1000"},
    {"digest", rg_digest_command, RECIPE | WORKS, true, "Print a dataset's digest, writing nothing",
     "mpirun -n 4 randgrid digest --seed 1 --count 1e9"},
    {"devices", rg_devices, WORKS, true, "Show each rank's host, and its GPU or instruction set",
     "srun --mpi=pmix randgrid devices"},
    {"selftest", rg_selftest, WORKS, true,
     "Check every back end of every rank against known answers",
     "srun --mpi=pmix randgrid selftest"},
};
