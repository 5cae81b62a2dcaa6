// Checks that several nodes can work on one file: that a path is the same file on each, and that
// they can write parts of one page.
#pragma once

#include "mpi/team.h"

// A path need not be the same file on every node, since users often stage copies of a file on the
// nodes' own disks.
//
// Collective. Fails, naming the hosts, unless `path` leads every rank to the same file or, where
// there is none yet, to the same name in the same folder. It changes no file's contents.
randgrid_status rg_check_same_file(const rg_team *team, const char *path);

// Some file systems, NFS among them, cache writes and send them back as whole pages. When two nodes
// write different parts of one page, the later page then overwrites the other node's part with
// stale bytes, and nothing reports an error. randgrid's own files avoid that by their layout. In a
// user's file it cannot be avoided, so there the file system is tested first.
//
// Collective. Fails with RANDGRID_UNSUPPORTED if the team's nodes cannot safely write parts of one
// page of `path`. It finds that out with a small temporary file in the same folder.
randgrid_status rg_check_nodes_can_share_pages(const rg_team *team, const char *path);
