// The facts about a GPU from which launches are chosen. They need no CUDA header.
#pragma once

typedef struct {
    unsigned multiprocessors;
    unsigned shared_bytes; // the most shared memory that a thread block can have
} rg_gpu_size;
