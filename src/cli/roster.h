// What each rank runs on, as the leader reports it.
#pragma once

#include "cli/backend.h"
#include "cli/json.h"

typedef struct {
    int rank, threads;
    bool is_gpu;
    rg_gpu gpu;
    char host[MPI_MAX_PROCESSOR_NAME], isa[16], why_no_gpu[256];
} rg_roster_entry;

rg_roster_entry rg_roster_entry_of(const rg_team *team, const rg_backend *backend);

// Ranks on the same kind of back end, counted together.
enum { RG_MOST_KINDS = 8 };
typedef struct {
    rg_roster_entry examples[RG_MOST_KINDS];
    uint64_t ranks[RG_MOST_KINDS];
    size_t kinds;
    uint64_t gpu_ranks, cpu_ranks;
    char text[1024]; // "cpu (avx2, 2 threads) on 4 ranks"
} rg_roster;

// Collective. Fills the leader's roster, and notes what `auto` chose.
void rg_roster_call(const rg_request *request, const rg_backend *backend,
                    const randgrid_recipe *recipe, rg_roster *roster);

// The keys ranks, backend (cpu, cuda or mixed) and backends.
void rg_json_roster(rg_json *json, const rg_roster *roster);

// The keys backend and threads, and either isa or gpu.
void rg_json_roster_entry(rg_json *json, const rg_roster_entry *entry);
