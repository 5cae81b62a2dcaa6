/* Part of <randgrid/randgrid.h>, which includes it.
 *
 * The library's fills take `void *`, so by themselves they would overrun an array of floats with a
 * float64 recipe. This header lays a check over each of them: a macro or an overload of the same
 * name. A pointer to floats, doubles, or integers of 32 or 64 bits, or to arrays of those, must
 * suit the recipe, or the fill returns RANDGRID_BAD_ARGUMENT. Any other pointer, `void *` among
 * them, is not checked.
 *
 * The same layer passes on CUDA's choice of default stream, which only the caller's compiler knows.
 * No name here that starts with rg_ or RG_ is part of the API.
 */
#ifndef RANDGRID_TYPED_FILLS_H
#define RANDGRID_TYPED_FILLS_H

enum { RG_UNKNOWN_TYPE = -1 };

/* Under nvcc's --default-stream per-thread, stream 0 stands for cudaStreamPerThread, which has the
 * handle 2. The library itself would take 0 for the legacy stream. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define RG_CALLERS_STREAM(stream) ((stream) ? (stream) : (void *)2)
#else
#define RG_CALLERS_STREAM(stream) (stream)
#endif

/* Defines rg_checked_NAME(type, owner, ...), which checks the type and then calls randgrid_NAME. */
#define RG_CHECKED_FILL(name, kind, parameters, ...)                                               \
    static inline randgrid_status rg_checked_##name parameters {                                   \
        const randgrid_status status =                                                             \
            type == RG_UNKNOWN_TYPE ? RANDGRID_OK                                                  \
                                    : randgrid_##kind##_check_array(owner, (randgrid_type)type);   \
        return status == RANDGRID_OK ? randgrid_##name(owner, __VA_ARGS__) : status;               \
    }

RG_CHECKED_FILL(fill, recipe,
                (int type, const randgrid_recipe *owner, uint64_t first, uint64_t count,
                 void *values),
                first, count, values)
RG_CHECKED_FILL(fill_box, recipe,
                (int type, const randgrid_recipe *owner, const randgrid_box *box, void *array), box,
                array)
RG_CHECKED_FILL(fill_paths, recipe,
                (int type, const randgrid_recipe *owner, const uint64_t *ids, uint64_t id_count,
                 uint64_t first_point, uint64_t point_count, void *values),
                ids, id_count, first_point, point_count, values)
RG_CHECKED_FILL(cursor_fill, cursor,
                (int type, randgrid_cursor *owner, uint64_t first, uint64_t count, void *values),
                first, count, values)
RG_CHECKED_FILL(cursor_fill_box, cursor,
                (int type, randgrid_cursor *owner, const randgrid_box *box, void *array), box,
                array)
RG_CHECKED_FILL(fill_device, recipe,
                (int type, const randgrid_recipe *owner, uint64_t first, uint64_t count,
                 void *values, void *stream),
                first, count, values, RG_CALLERS_STREAM(stream))
RG_CHECKED_FILL(fill_box_device, recipe,
                (int type, const randgrid_recipe *owner, const randgrid_box *box, void *array,
                 void *stream),
                box, array, RG_CALLERS_STREAM(stream))
RG_CHECKED_FILL(prepared_fill, prepared,
                (int type, const randgrid_prepared *owner, uint64_t first, uint64_t count,
                 void *values, void *stream),
                first, count, values, RG_CALLERS_STREAM(stream))
RG_CHECKED_FILL(prepared_fill_box, prepared,
                (int type, const randgrid_prepared *owner, const randgrid_box *box, void *array,
                 void *stream),
                box, array, RG_CALLERS_STREAM(stream))
RG_CHECKED_FILL(prepared_fill_paths, prepared,
                (int type, const randgrid_prepared *owner, const uint64_t *ids, uint64_t id_count,
                 uint64_t first_point, uint64_t point_count, void *values, void *stream),
                ids, id_count, first_point, point_count, values, RG_CALLERS_STREAM(stream))

/* X(C type, randgrid_type). randgrid runs only where long has 64 bits. */
#define RG_ELEMENT_TYPES(X)                                                                        \
    X(float, RANDGRID_FLOAT32)                                                                     \
    X(double, RANDGRID_FLOAT64)                                                                    \
    X(int, RANDGRID_INT32)                                                                         \
    X(unsigned, RANDGRID_UINT32)                                                                   \
    X(long, RANDGRID_INT64)                                                                        \
    X(unsigned long, RANDGRID_INT64)                                                               \
    X(long long, RANDGRID_INT64)                                                                   \
    X(unsigned long long, RANDGRID_INT64)

#ifdef __cplusplus
extern "C++" {

template <class T> struct rg_element { static constexpr int type = RG_UNKNOWN_TYPE; };
template <class T, size_t Length> struct rg_element<T[Length]> : rg_element<T> {};
#define RG_ELEMENT(element, constant)                                                              \
    template <> struct rg_element<element> { static constexpr int type = constant; };
RG_ELEMENT_TYPES(RG_ELEMENT)

template <class T>
randgrid_status randgrid_fill(const randgrid_recipe *recipe, uint64_t first, uint64_t count,
                              T *values) {
    return rg_checked_fill(rg_element<T>::type, recipe, first, count, values);
}

template <class T>
randgrid_status randgrid_fill_box(const randgrid_recipe *recipe, const randgrid_box *box,
                                  T *array) {
    return rg_checked_fill_box(rg_element<T>::type, recipe, box, array);
}

template <class T>
randgrid_status randgrid_fill_paths(const randgrid_recipe *recipe, const uint64_t *ids,
                                    uint64_t id_count, uint64_t first_point, uint64_t point_count,
                                    T *values) {
    return rg_checked_fill_paths(rg_element<T>::type, recipe, ids, id_count, first_point,
                                 point_count, values);
}

template <class T>
randgrid_status randgrid_cursor_fill(randgrid_cursor *cursor, uint64_t first, uint64_t count,
                                     T *values) {
    return rg_checked_cursor_fill(rg_element<T>::type, cursor, first, count, values);
}

template <class T>
randgrid_status randgrid_cursor_fill_box(randgrid_cursor *cursor, const randgrid_box *box,
                                         T *array) {
    return rg_checked_cursor_fill_box(rg_element<T>::type, cursor, box, array);
}

/* For the macros below. It is never called. */
template <class T> rg_element<T> rg_element_of(T *);
rg_element<void> rg_element_of(decltype(nullptr));
}
#define RG_TYPE_AT(pointer) decltype(rg_element_of(pointer))::type

#elif defined(__GNUC__)

/* RG_INNER turns a pointer to an array into a pointer to that array's first element, and leaves any
 * other pointer as it is; 5 is the compiler's class of pointers. It serves arrays of up to five
 * axes. RG_DEREFERENCEABLE puts `char *` in the place of a pointer that points to nothing. None of
 * these evaluates its argument. */
#define RG_INNER(pointer)                                                                          \
    __builtin_choose_expr(__builtin_classify_type(*(pointer)) == 5, *(pointer), (pointer))
#define RG_DEREFERENCEABLE(pointer)                                                                \
    _Generic((pointer), void * : (char *)0, int : (char *)0, default : (pointer))
#define RG_ELEMENT(element, constant) element * : constant,
#define RG_TYPE_AT(pointer)                                                                        \
    (__extension__ _Generic(RG_INNER(RG_INNER(RG_INNER(RG_INNER(RG_DEREFERENCEABLE(pointer))))),   \
                            RG_ELEMENT_TYPES(RG_ELEMENT) default                                   \
                            : RG_UNKNOWN_TYPE))

#else
#define RG_TYPE_AT(pointer) RG_UNKNOWN_TYPE
#endif

#ifndef __cplusplus
#define randgrid_fill(recipe, first, count, values)                                                \
    rg_checked_fill(RG_TYPE_AT(values), recipe, first, count, values)
#define randgrid_fill_box(recipe, box, array)                                                      \
    rg_checked_fill_box(RG_TYPE_AT(array), recipe, box, array)
#define randgrid_fill_paths(recipe, ids, id_count, first_point, point_count, values)               \
    rg_checked_fill_paths(RG_TYPE_AT(values), recipe, ids, id_count, first_point, point_count,     \
                          values)
#define randgrid_cursor_fill(cursor, first, count, values)                                         \
    rg_checked_cursor_fill(RG_TYPE_AT(values), cursor, first, count, values)
#define randgrid_cursor_fill_box(cursor, box, array)                                               \
    rg_checked_cursor_fill_box(RG_TYPE_AT(array), cursor, box, array)
#endif

/* The GPU's fills are macros in C++ too, since a `void *` also needs its stream passed on. */
#define randgrid_fill_device(recipe, first, count, values, stream)                                 \
    rg_checked_fill_device(RG_TYPE_AT(values), recipe, first, count, values, stream)
#define randgrid_fill_box_device(recipe, box, array, stream)                                       \
    rg_checked_fill_box_device(RG_TYPE_AT(array), recipe, box, array, stream)
#define randgrid_prepared_fill(prepared, first, count, values, stream)                             \
    rg_checked_prepared_fill(RG_TYPE_AT(values), prepared, first, count, values, stream)
#define randgrid_prepared_fill_box(prepared, box, array, stream)                                   \
    rg_checked_prepared_fill_box(RG_TYPE_AT(array), prepared, box, array, stream)
#define randgrid_prepared_fill_paths(prepared, ids, id_count, first_point, point_count, values,    \
                                     stream)                                                       \
    rg_checked_prepared_fill_paths(RG_TYPE_AT(values), prepared, ids, id_count, first_point,       \
                                   point_count, values, stream)

#endif
