"""A study: several named lazy arrays that share their options, their axes and one file."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _hdf5, _keywords
from . import _native as native
from ._array import Array, PathName
from ._extras import needed
from ._recipe import Recipe

# Each of these lists the ways of giving one thing, so a keyword overrides the other ways.
_SIZES = [{"shape"}, {"count"}, {"nb", "nt", "np"}]
_ALTERNATIVES = [
    _SIZES,
    [{"stream"}, {"no_stream"}],
    [{"table"}, {"weights"}],
]
# A variable that is added to a stored study gets those of these on which all the others agree.
_SHARED = ["generator", "seed", "replicate", "epoch", "shape", "count", "nb", "nt", "np"]


def _merged(common: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in own.items() if value is not None}
    overridden: set[str] = set()
    for ways in _ALTERNATIVES:
        if any(way & set(given) for way in ways):
            overridden.update(*(way for way in ways if not way & set(given)))
    return {name: value for name, value in common.items() if name not in overridden} | given


def _changes_for(
    name: str, axes: dict[str, dict[str, int]], changes: dict[str, Any]
) -> dict[str, Any]:
    """Adapts a new size to one variable, since the variables may have different axes."""
    if all(changes.get(each) is None for each in set().union(*_SIZES)):
        return changes
    own = axes[name]
    if changes.get("shape") is not None:
        typed = Recipe(dict(seed=0, shape=changes["shape"])).axes()
        if set(typed) <= set().union(*axes.values()):
            resized = {axis: typed.get(axis, length) for axis, length in own.items()}
            return changes | {"shape": typed if set(typed) == set(own) else resized or None}
    if any(set(other) != set(own) for other in axes.values()):
        raise ValueError(
            "the variables have different axes, so one size cannot suit them all. A shape of "
            "the study's own axes changes their lengths"
        )
    return changes


class _Variable(NamedTuple):
    array: Array
    has_own_stream: bool = False
    earlier: Array | None = None  # its array in the study that this one repeats


class Study(Mapping[str, Array]):
    """The random inputs of one study, each a lazy array with a name.

        study = randgrid.Study(generator="philox", seed=1, shape=dict(path=2**20, step=64))
        dW = study.normal("dW")
        jumps = study.poisson("jumps", mean=0.1)

    The keywords given here apply to every variable. There is a method for each distribution, which
    adds a variable and returns it. Its keywords apply to that variable alone, and its name is the
    default stream. A study is a mapping, so `study["dW"]` finds a variable.
    """

    def __init__(self, *, threads: int = 1, **common: Any) -> None:
        _keywords.check(common, "")
        self._common = common
        self._threads = threads
        self._variables: dict[str, _Variable] = {}

    def __getitem__(self, name: str) -> Array:
        return self._variables[name].array

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def __eq__(self, other: object) -> bool:
        """Two studies are equal if their variables have the same names and recipes."""
        return isinstance(other, Study) and self._encodings() == other._encodings()

    def __repr__(self) -> str:
        return "\n".join(["<randgrid.Study>", *(f"  {name}: {z!r}" for name, z in self.items())])

    def _encodings(self) -> dict[str, bytes]:
        return {name: array._recipe.encoding() for name, array in self.items()}

    def _insert(self, name: str, variable: _Variable) -> None:
        listed = _for_library([*self._variables.items(), (name, variable)])
        native.study_check_last(listed, len(listed))
        self._variables[name] = variable

    def _add(self, name: str, threads: int | None, own: dict[str, Any]) -> Array:
        if not isinstance(name, str):
            raise TypeError(f"a variable's name must be a string, not {type(name).__name__}")
        recipe = Recipe(_hdf5.with_stored_tables(_merged(self._common, own)), variable=name)
        array = Array(recipe, self._threads if threads is None else threads)
        has_own_stream = own.get("stream") is not None or bool(own.get("no_stream"))
        self._insert(name, _Variable(array, has_own_stream))
        recipe.warn(depth=2)
        return array

    def array(self, name: str, /, *, threads: int | None = None, **keywords: Any) -> Array:
        """Adds a variable whose distribution is a keyword too, and returns it."""
        return self._add(name, threads, keywords)

    def like(self, *, threads: int | None = None, **changes: Any) -> "Study":
        """This study with some keywords changed in every variable, such as `replicate=1`.

        A shape of the study's own axes only sets their lengths, so each variable keeps its axes.
        """
        workers = self._threads if threads is None else threads
        changed = Study(threads=workers, **_merged(self._common, changes))
        stored = _hdf5.with_stored_tables(changes)
        axes = {name: array.recipe.get("shape", {}) for name, array in self.items()}
        for name, array in self.items():
            try:
                recipe = Recipe(_changes_for(name, axes, stored), array._recipe)
            except ValueError as error:
                raise ValueError(f"variable {name!r}: {error}") from None
            recipe.warn()
            changed._insert(name, _Variable(Array(recipe, workers), earlier=array))
        return changed

    def digest(self) -> str:
        """The digest that the study's file has. This makes every value, on one thread."""
        return _hdf5.digest_of_study({name: array.digest() for name, array in self.items()})

    def command(self, path: PathName = "study.h5") -> str:
        """The command line that writes this study.

        A table of more than 4,096 numbers must have been given as a file, for the command to read.
        """
        listed = _for_library(list(self._variables.items()))
        for entry, array in zip(listed, self.values(), strict=True):
            names = (name and os.fsencode(name) for name in array._recipe.source())
            entry.table_path, entry.table_dataset = names
        text = native.text_from(native.study_command, listed, len(listed), os.fsencode(path))
        return os.fsdecode(text)

    def to_xarray(self, chunks: Any = None) -> Any:
        """A lazy Dataset of the variables. With `chunks` they are dask's.

        `chunks` may be a dictionary with the size of a chunk along some named axes.
        """

        def chunks_of(array: Array) -> Any:
            if isinstance(chunks, Mapping):
                return tuple(chunks.get(axis, -1) for axis in array.dims)
            return chunks

        arrays = {name: array.to_xarray(chunks_of(array)) for name, array in self.items()}
        return needed("xarray", "xarray").Dataset(arrays)

    def to_hdf5(self, target: Any) -> str:
        """Writes every variable, a tile at a time, and returns the study's digest.

        `target` is the path of a new file, or an open h5py File or Group.
        """
        if not self:
            raise ValueError("the study has no variables")
        if not isinstance(target, str | os.PathLike):
            return self._write(target)
        with needed("h5py", "hdf5").File(target, "x") as file:
            try:
                return self._write(file)
            except BaseException:
                os.remove(target)
                raise

    def _write(self, group: Any) -> str:
        _hdf5.prepare_to_write(group, {name: array._recipe for name, array in self.items()})
        if _hdf5.STUDY_VARIABLES in group.attrs:
            raise ValueError(f"{group.name!r} in {group.file.filename!r} already holds a study")
        before = set(group)
        try:
            written = {name: _hdf5.write(z._recipe, group, name, True) for name, z in self.items()}
        except BaseException:
            for name in set(group) - before:
                del group[name]
            raise
        digests = {name: dataset.attrs["digest"].decode() for name, dataset in written.items()}
        digest = _hdf5.digest_of_study(digests)
        name_type = needed("h5py", "hdf5").string_dtype("utf-8", native.NAME_BYTES)
        group.attrs[_hdf5.STUDY_DIGEST] = np.array(digest, "S33")
        group.attrs[_hdf5.STUDY_VARIABLES] = np.array([name.encode() for name in self], name_type)
        group.file.flush()
        return digest

    if TYPE_CHECKING:

        def __getattr__(self, distribution: str) -> Callable[..., Array]: ...


def _for_library(variables: list[tuple[str, _Variable]]) -> Any:
    entries = (
        native.Variable(
            name.encode(),
            each.array._recipe.address,
            each.has_own_stream,
            None if each.earlier is None else each.earlier._recipe.address,
        )
        for name, each in variables
    )
    return (native.Variable * len(variables))(*entries)


def _method_for(distribution: str) -> Callable[..., Array]:
    def add(self: Study, name: str, /, *, threads: int | None = None, **keywords: Any) -> Array:
        return self._add(name, threads, dict(distribution=distribution, **keywords))

    add.__name__ = distribution.replace("-", "_")
    add.__qualname__ = f"Study.{add.__name__}"
    add.__doc__ = f"Adds a variable with the keywords of randgrid.{add.__name__}, and returns it."
    return add


for _method in map(_method_for, native.CHOICES["distribution"]):
    setattr(Study, _method.__name__, _method)


def open_study(source: Any, *, threads: int = 1) -> Study:
    """The study in a file, whole or partial. Only its recipes are read, and no stored value.

    `source` is a path, or an h5py File or Group.
    """
    with _hdf5.opened(_hdf5.whole_or_partial(source)) as group:
        names = _hdf5.variables_of(group)
        if not names:
            raise ValueError(f"{group.file.filename!r} holds no study: use randgrid.open")
        arrays = {name: Array(_hdf5.read(group[name], None), threads) for name in names}
    first, *others = (array.recipe for array in arrays.values())
    shared = {
        name: first[name]
        for name in _SHARED
        if name in first and all(repr(other.get(name)) == repr(first[name]) for other in others)
    }
    study = Study(threads=threads, **shared)
    for name, array in arrays.items():
        study._insert(name, _Variable(array, earlier=array))
    return study
