// Checks that a path is the same file on every node. It need not be, since users often stage copies
// of a file on the nodes' own disks.
#pragma once

#include "mpi/team.h"

// Collective. Fails, naming the hosts, unless `path` leads every rank to the same file or, where
// there is none yet, to the same name in the same folder. It changes no file's contents.
randgrid_status rg_check_same_file(const rg_team *team, const char *path);
