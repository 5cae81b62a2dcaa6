// Pages of a file that several nodes write.
//
// Some file systems, NFS among them, cache writes and send them back as whole pages. When two nodes
// write different parts of one page, the later page then overwrites the other node's part with
// stale bytes, and nothing reports an error. randgrid's own files avoid that by their layout. In a
// user's file it cannot be avoided, so there the file system is tested first.
#pragma once

#include "io/file/header.h"

enum { RG_LARGEST_PAGE = 64 << 10 }; // as on POWER and on some Arm systems

// Whether each tile's pages hold nothing else that is written at the same time. That is so in every
// new file, but not in those under 64 MiB that randgrid 1.0.0 and 1.1.0 laid out.
bool rg_tiles_have_own_pages(const rg_header *header);

// Collective. Fails with RANDGRID_UNSUPPORTED if the team's nodes cannot safely write parts of one
// page of `path`. It finds that out with a small temporary file in the same folder.
randgrid_status rg_check_nodes_can_share_pages(const rg_team *team, const char *path);
