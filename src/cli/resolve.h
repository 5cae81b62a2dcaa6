// From a request's options, and the files that they name, to its dataset.
#pragma once

#include "cli/commands.h"

// Collective, if the request has a team.
randgrid_status rg_resolve_request(rg_request *request);
