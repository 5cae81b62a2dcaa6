// A Langevin thermostat for particles in a harmonic well. Each particle's kick depends only on its
// id and the step, so the trajectory is the same on any number of ranks.
//
//     mpirun -n 3 ./thermostat
#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include <randgrid/draw.h>

enum { PARTICLES = 6000, STEPS = 200, SEED = 1, REPLICATE = 0 };
static const double TEMPERATURE = 1.5, FRICTION = 1, DT = 0.1;

typedef struct {
    double position[3], velocity[3];
} particle;

// One step of Leimkuhler and Matthews's BAOAB scheme, with unit mass and stiffness. In this well it
// gives the positions exactly the variance TEMPERATURE.
static void advance(particle *own, randgrid_draws draws) {
    const double kept = exp(-FRICTION * DT);
    const double kick = sqrt(TEMPERATURE * (1 - kept * kept));
    for (int axis = 0; axis < 3; axis++) {
        double x = own->position[axis];
        double v = own->velocity[axis] - DT / 2 * x;
        x += DT / 2 * v;
        v = kept * v + kick * randgrid_draw_normal(&draws);
        x += DT / 2 * v;
        own->position[axis] = x;
        own->velocity[axis] = v - DT / 2 * x;
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    // Each use of random numbers has a stream of its own.
    const randgrid_stream start = randgrid_stream_of(SEED, "initial velocity", REPLICATE);
    const randgrid_stream noise = randgrid_stream_of(SEED, "thermostat", REPLICATE);

    static particle particles[PARTICLES];
    for (int id = rank; id < PARTICLES; id += ranks) {
        randgrid_draws draws = randgrid_draws_of(randgrid_key_of(start, 0), (uint64_t)id);
        for (int axis = 0; axis < 3; axis++)
            particles[id].velocity[axis] = randgrid_draw_normal(&draws);
    }
    for (uint64_t step = 0; step < STEPS; step++) {
        const randgrid_key key = randgrid_key_of(noise, step);
        for (int id = rank; id < PARTICLES; id += ranks)
            advance(&particles[id], randgrid_draws_of(key, (uint64_t)id));
    }

    // The other ranks hold zeros for a particle, so adding gathers it exactly.
    static particle all[PARTICLES];
    MPI_Reduce(particles, all, 6 * PARTICLES, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        double squares = 0;
        uint64_t fingerprint = 0;
        for (int id = 0; id < PARTICLES; id++)
            for (int axis = 0; axis < 3; axis++) {
                uint64_t bits;
                memcpy(&bits, &all[id].position[axis], sizeof bits);
                fingerprint = 31 * fingerprint + bits;
                squares += all[id].position[axis] * all[id].position[axis];
            }
        printf("temperature %.6f\n", squares / (3 * PARTICLES));
        printf("exact %.6f\n", TEMPERATURE);
        printf("standard_error %.6f\n", TEMPERATURE * sqrt(2.0 / (3 * PARTICLES)));
        printf("fingerprint %" PRIu64 "\n", fingerprint);
    }
    MPI_Finalize();
    return 0;
}
