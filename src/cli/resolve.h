// Works out a request's recipe from its options and from the files that they name.
#pragma once

#include "cli/commands.h"

// Collective, if the request has a team.
randgrid_status rg_resolve_request(rg_request *request);
