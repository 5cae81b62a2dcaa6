/* librandgrid_hdf5: random datasets in your own MPI program's own HDF5 file.
 *
 * These functions never start or end MPI, set the environment, catch signals, print or exit. They
 * leave the current CUDA device and HDF5's error handler as they were. When one fails,
 * randgrid_last_error() says why.
 *
 * `location` is an open HDF5 file or group, and `name` is a dataset's path from there. Call these
 * functions from a thread that may use MPI and HDF5, and from one thread at a time.
 */
#ifndef RANDGRID_HDF5_H
#define RANDGRID_HDF5_H

#include <hdf5.h>
#include <mpi.h>

#include <randgrid/randgrid.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { RANDGRID_AUTO = 0, RANDGRID_CPU = 1, RANDGRID_CUDA = 2 } randgrid_backend;

/* Start from RANDGRID_HDF5_SETTINGS_INIT. Ranks may have different settings. */
typedef struct {
    uint32_t backend; /* randgrid_backend */
    int32_t device;   /* -1 for the node-local rank modulo the visible GPUs */
    uint32_t threads; /* 0 for the rank's fair share of its cores */

    /* Called on rank 0's calling thread, if it is not NULL. */
    void (*progress)(void *context, double done_bytes, double total_bytes);
    void *context;
} randgrid_hdf5_settings;

#define RANDGRID_HDF5_SETTINGS_INIT                                                                \
    { RANDGRID_AUTO, -1, 0, NULL, NULL }

/* Writes the values of `recipe` to a new dataset, with its attributes, axes and digest, and syncs
 * the file. With several ranks, they must have opened the file together with MPI-IO.
 *
 * All ranks of `communicator` must call it, and every rank gets the same status and message.
 * `settings` may be NULL. */
RANDGRID_API randgrid_status randgrid_hdf5_write(MPI_Comm communicator, hid_t location,
                                                 const char *name, const randgrid_recipe *recipe,
                                                 const randgrid_hdf5_settings *settings);

/* Regenerates and compares every value, and gives RANDGRID_MISMATCH unless the dataset is whole and
 * right. All ranks of `communicator` must call it, but each may have opened the file by itself.
 * `settings` may be NULL. */
RANDGRID_API randgrid_status randgrid_hdf5_verify(MPI_Comm communicator, hid_t location,
                                                  const char *name,
                                                  const randgrid_hdf5_settings *settings);

/* Reads the recipe of the dataset `name`. The recipe is complete: its resolution is set, and so is
 * its stream or `no_stream`. Any arrays in it last as long as the process. This call is collective
 * only if the file's metadata reads are. */
RANDGRID_API randgrid_status randgrid_hdf5_read_recipe(hid_t location, const char *name,
                                                       randgrid_recipe *recipe);

/* These are randgrid_hdf5_write() and randgrid_hdf5_verify() for a language that has Fortran's
 * handle of a communicator.  */
RANDGRID_API randgrid_status randgrid_hdf5_write_f(MPI_Fint communicator, hid_t location,
                                                   const char *name, const randgrid_recipe *recipe,
                                                   const randgrid_hdf5_settings *settings);
RANDGRID_API randgrid_status randgrid_hdf5_verify_f(MPI_Fint communicator, hid_t location,
                                                    const char *name,
                                                    const randgrid_hdf5_settings *settings);

#ifdef __cplusplus
}
#endif
#endif
