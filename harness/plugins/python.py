"""A user's Python function: in a file, in a module, or a live object."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import pickle
import pickletools
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, wraps
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from harness.errors import InputError, unknown
from harness.fingerprint import code_fingerprint, digest, import_root, local_modules, module_file
from harness.plugins.sources import BuiltIn, Source, moved

LIVE = "<python>"  # stands for the file of a function that only its own program can supply
LIBRARIES = tuple({sysconfig.get_path(key) for key in ("purelib", "platlib", "stdlib")})


@dataclass(frozen=True)
class PythonFile(Source):
    path: Path
    function: str

    def __str__(self) -> str:
        return f"{self.path}:{self.function}"

    def load(self) -> Callable[..., Any]:
        scope = _scope(self.path, self._code())
        function = _member(scope.module, self.function, self.path.name)

        @wraps(function, updated=())
        def call(*arguments: Any, **options: Any) -> Any:
            scope.enter()
            return function(*arguments, **options)

        return call

    def fingerprint(self) -> str:
        return digest(self.function, self._code())

    def files(self) -> list[Path]:
        return list(local_modules(self.path, import_root(self.path)))

    def under(self, root: Path) -> Source:
        return replace(self, path=moved(self.path, root))

    def _code(self) -> str:
        try:
            return code_fingerprint(self.path, import_root(self.path))
        except SyntaxError as error:
            raise _import_failure(self.path.name, error) from None


class Scope:
    """A file and the neighbours that it imports. Two plug-ins may each have their own utils.py."""

    current: ClassVar[Scope | None] = None

    def __init__(self, path: Path) -> None:
        root = import_root(path)
        self.folder = str(root)
        self.on_path = self.folder in sys.path
        own = [file.relative_to(root) for file in local_modules(path, root) if root in file.parents]
        # A package without an __init__.py has no file.
        self.files: dict[str, str | None] = {
            _dotted(up): None for f in own for up in f.parents[:-1]
        }
        self.files |= {_dotted(file): str(root / file) for file in own}
        self.modules: dict[str, ModuleType] = {}
        self._take_out()  # what was imported before may be an older version
        self.modules = {}
        self.enter()
        self.module = ModuleType(_free_name(path, root))
        self.module.__package__ = self.module.__name__.rpartition(".")[0]
        self.module.__file__ = str(path)
        sys.modules[self.module.__name__] = self.module
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(self.module))
        except (Exception, SystemExit) as error:
            raise _import_failure(path.name, error) from None

    def enter(self) -> None:
        if (other := Scope.current) is self:
            return
        if other is not None:
            other._take_out()
            if not other.on_path and other.folder in sys.path:
                sys.path.remove(other.folder)
        _search_last(self.folder)
        sys.modules.update(self.modules)
        Scope.current = self

    def _take_out(self) -> None:
        for name, file in self.files.items():
            if name in sys.modules and getattr(sys.modules[name], "__file__", "") == file:
                self.modules[name] = sys.modules.pop(name)


@dataclass(frozen=True)
class PythonModule(Source):
    module: str
    function: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"

    def load(self) -> Callable[..., Any]:
        _search_last(str(Path.cwd()))
        try:
            module = importlib.import_module(self.module)
        except (Exception, SystemExit) as error:
            raise _import_failure(self.module, error) from None
        return _member(module, self.function, self.module)

    def fingerprint(self) -> str:
        self.load()
        if self.module.startswith("harness."):  # our own code is hashed once in each process
            return BuiltIn(f"{self.module}.{self.function}").fingerprint()
        file = Path(sys.modules[self.module].__file__ or "")
        if file.suffix != ".py":
            return digest(str(self))
        depth = self.module.count(".") + (file.name == "__init__.py")
        return digest(str(self), code_fingerprint(file, file.parents[depth]))


@dataclass(frozen=True)
class LiveFunction(Source):
    """A function object, from a notebook or a script."""

    spec: str
    pickled: bytes
    imports: tuple[tuple[Path, Path], ...] = ()  # the local modules that it names, and their roots
    version: str = ""  # of any other code behind it

    @classmethod
    def of(cls, function: Callable[..., Any], name: str) -> LiveFunction:
        import cloudpickle

        module = inspect.getmodule(getattr(function, "func", function))  # a partial's own
        file = getattr(module, "__file__", None)
        home = module.__name__ if module else ""
        local = (
            module
            if file and not is_library(file) and home.partition(".")[0] != "harness"
            else None
        )
        if local:  # a worker may be unable to import it
            cloudpickle.register_pickle_by_value(local)
        try:
            pickled = cloudpickle.dumps(function)
        except Exception as error:
            raise InputError(f"{name} cannot be sent to a worker process: {error}.") from None
        finally:
            if local:
                cloudpickle.unregister_pickle_by_value(local)
        findable = local and home != "__main__" and getattr(local, name, None) is function
        return cls(f"{file if findable else LIVE}:{name}", pickled, _named_modules(pickled, home))

    def __str__(self) -> str:
        return self.spec

    def load(self) -> Callable[..., Any]:
        for _, root in self.imports:
            _search_last(str(root))
        function: Callable[..., Any] = pickle.loads(self.pickled)
        return function

    def fingerprint(self) -> str:
        return digest(
            self.pickled, self.version, *(code_fingerprint(*module) for module in self.imports)
        )

    def files(self) -> list[Path]:
        return [file for module in self.imports for file in local_modules(*module)]

    def under(self, root: Path) -> Source:
        copies = tuple((moved(file, root), moved(base, root)) for file, base in self.imports)
        return replace(self, imports=copies)


def is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file


def _named_modules(pickled: bytes, home: str) -> tuple[tuple[Path, Path], ...]:
    """A pickle spells out each module that it refers to, or that its code imports."""
    words = {word for _, word, _ in pickletools.genops(pickled) if isinstance(word, str)} - {home}
    names = [word for word in sorted(words) if all(map(str.isidentifier, word.split(".")))]
    roots = dict.fromkeys(Path(entry).resolve() for entry in sys.path if not is_library(entry))
    found = []
    for name in names:
        if len(name) < 200 and name.partition(".")[0] != "harness":
            found += [(file, root) for root in roots if (file := module_file(name, root))][:1]
    return tuple(found)


@cache
def _scope(path: Path, code: str) -> Scope:
    """Afresh whenever the code changes."""
    return Scope(path)


def _free_name(path: Path, root: Path) -> str:
    """Its own name, so that processes which it starts can import it, unless a library has that."""
    name = _dotted(path.relative_to(root))
    with suppress(ImportError, ValueError):
        if (spec := importlib.util.find_spec(name)) and spec.origin == str(path):
            return name
    stand_in = ModuleType(f"_plugin_{digest(str(path), code_fingerprint(path, root))}")
    stand_in.__path__ = [str(root)]
    sys.modules[stand_in.__name__] = stand_in
    return f"{stand_in.__name__}.{name}"


def _dotted(file: Path) -> str:
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


def _search_last(folder: str) -> None:
    """Let a plug-in import its neighbours, without letting them hide a library."""
    if folder not in sys.path:
        sys.path.append(folder)


def _member(module: ModuleType, name: str, where: str) -> Callable[..., Any]:
    function = getattr(module, name, None)
    if not callable(function):
        members = vars(module).items()
        own = [key for key, value in members if getattr(value, "__module__", "") == module.__name__]
        raise unknown(f"function in {where}", name, own)
    return function


def _import_failure(what: str, error: BaseException) -> InputError:
    return InputError(f"{what} does not import: {type(error).__name__}: {error}")
