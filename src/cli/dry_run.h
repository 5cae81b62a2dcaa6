// randgrid generate --dry-run: the size, the memory and the shares, with nothing written.
#pragma once

#include "cli/commands.h"
#include "job/generate.h"

randgrid_status rg_dry_run(const rg_request *request, const rg_generate_settings *settings);
