! field.c in Fortran, whose axes are the other way round. It prints the same values.
program field
    use, intrinsic :: iso_c_binding
    use mpi_f08
    use randgrid
    implicit none
    integer, parameter :: lengths(3) = [8, 9, 10]
    integer :: ranks, rank, parts(3) = 0, place(3), start(3), last(3)
    type(MPI_Comm) :: grid
    type(randgrid_recipe) :: recipe
    real(c_double), allocatable :: local(:, :, :)
    real(c_double), dimension(lengths(1), lengths(2), lengths(3)) :: mine = 0, whole

    call MPI_Init()
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    call MPI_Dims_create(ranks, 3, parts)
    call MPI_Cart_create(MPI_COMM_WORLD, 3, parts, [.false., .false., .false.], .false., grid)
    call MPI_Comm_rank(grid, rank)
    call MPI_Cart_coords(grid, rank, 3, place)
    start = lengths * place / parts
    last = lengths * (place + 1) / parts

    call randgrid_recipe_init(recipe, RANDGRID_PHILOX, RANDGRID_NORMAL)
    recipe%seed = 1
    call check(randgrid_recipe_set_stream(recipe, "density"))
    call check(randgrid_recipe_set_shape(recipe, lengths, ["x", "y", "z"]))

    ! The indices are the whole field's, with a ghost cell at each end.
    allocate (local(start(1):last(1) + 1, start(2):last(2) + 1, start(3):last(3) + 1), source=0d0)
    call check(randgrid_fill_box(recipe, &
        randgrid_box_of(start, last - start, shape(local), [1, 1, 1]), local))

    associate (a => start + 1, b => last)
        mine(a(1):b(1), a(2):b(2), a(3):b(3)) = local(a(1):b(1), a(2):b(2), a(3):b(3))
    end associate
    call MPI_Reduce(mine, whole, size(whole), MPI_DOUBLE_PRECISION, MPI_SUM, 0, grid)
    if (rank == 0) print "(es25.17)", whole
    call MPI_Finalize()

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= RANDGRID_OK) error stop randgrid_last_error()
    end subroutine
end program
