"""Where a plug-in's code comes from. A source is sent to workers, and loaded there."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import pickle
import sys
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.errors import InputError, unknown
from harness.fingerprint import ROOT, code_fingerprint, digest, local_modules, module_file

REQUIRED = inspect.Parameter.empty


class Source(ABC):
    @abstractmethod
    def __str__(self) -> str:
        """How a user would name it on the command line."""

    @abstractmethod
    def load(self) -> Callable[..., Any]: ...

    @abstractmethod
    def fingerprint(self) -> str:
        """Changes when the code does."""

    def defaults(self, leading: int) -> dict[str, Any]:
        """Its named parameters after the leading ones, each with its default or REQUIRED."""
        return {
            name: parameter.default
            for name, parameter in list(inspect.signature(self.load()).parameters.items())[leading:]
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }

    def files(self) -> list[Path]:
        """The user's files that a worker on another machine needs."""
        return []

    def under(self, root: Path) -> Source:
        """The same source, where those files have been copied under this root."""
        return self


@dataclass(frozen=True)
class BuiltIn(Source):
    spec: str  # a `_target_`

    def __str__(self) -> str:
        return self.spec

    def load(self) -> Callable[..., Any]:
        module, _, name = self.spec.rpartition(".")
        _refuse_shadow(module.partition(".")[0])
        function: Callable[..., Any] = getattr(importlib.import_module(module), name)
        return function

    def fingerprint(self) -> str:
        return digest(self.spec, _module_fingerprint(self.spec.rpartition(".")[0]))


@dataclass(frozen=True)
class PythonFile(Source):
    path: Path
    function: str

    def __str__(self) -> str:
        return f"{self.path}:{self.function}"

    def load(self) -> Callable[..., Any]:
        return _member(_run_file(self.path, self.fingerprint()), self.function, self.path.name)

    def fingerprint(self) -> str:
        try:
            return digest(self.function, code_fingerprint(self.path, self.path.parent))
        except SyntaxError as error:
            raise _import_failure(self.path.name, error) from None

    def files(self) -> list[Path]:
        return list(local_modules(self.path, self.path.parent))

    def under(self, root: Path) -> Source:
        return replace(self, path=moved(self.path, root))


@dataclass(frozen=True)
class PythonModule(Source):
    module: str
    function: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"

    def load(self) -> Callable[..., Any]:
        _search_last(Path.cwd())
        try:
            module = importlib.import_module(self.module)
        except (Exception, SystemExit) as error:
            raise _import_failure(self.module, error) from None
        return _member(module, self.function, self.module)

    def fingerprint(self) -> str:
        self.load()
        return digest(str(self), _imported_fingerprint(sys.modules[self.module]))


@dataclass(frozen=True)
class LiveFunction(Source):
    """A function object, from a notebook or a script."""

    spec: str
    pickled: bytes
    imports: str  # the fingerprint of its module, where it has one

    def __str__(self) -> str:
        return self.spec

    @classmethod
    def of(cls, function: Callable[..., Any], name: str) -> LiveFunction:
        import cloudpickle

        module = inspect.getmodule(getattr(function, "func", function))  # a partial's own
        file = getattr(module, "__file__", None)
        libraries = (sysconfig.get_path(key) for key in ("purelib", "platlib", "stdlib"))
        local = module if file and not file.startswith(tuple(libraries)) else None
        if local:  # a worker may be unable to import it
            cloudpickle.register_pickle_by_value(local)
        try:
            pickled = cloudpickle.dumps(function)
        except Exception as error:
            raise InputError(f"{name} cannot be sent to a worker process: {error}.") from None
        finally:
            if local:
                cloudpickle.unregister_pickle_by_value(local)
        imports = _imported_fingerprint(module) if module and file else ""
        return cls(f"{file or '<python>'}:{name}", pickled, imports)

    def load(self) -> Callable[..., Any]:
        function: Callable[..., Any] = pickle.loads(self.pickled)
        return function

    def fingerprint(self) -> str:
        return digest(self.pickled, self.imports)


def moved(path: Path, root: Path) -> Path:
    return root / path.relative_to(path.anchor)


@cache
def _module_fingerprint(module: str) -> str:
    file = module_file(module)
    assert file is not None, f"conf names the missing module {module}"
    return code_fingerprint(file)


def _imported_fingerprint(module: ModuleType) -> str:
    file = Path(module.__file__ or "")
    if file.suffix != ".py" or not file.is_file():
        return ""
    depth = module.__name__.count(".") + (file.name == "__init__.py")
    return code_fingerprint(file, file.parents[min(depth, len(file.parents) - 1)])


@cache
def _refuse_shadow(package: str) -> None:
    spec = importlib.util.find_spec(package)
    if spec and spec.origin and Path(spec.origin).resolve().parent != ROOT / package:
        raise InputError(
            f"Your own {spec.origin} hides mendelbench's package '{package}'. Please rename it."
        )


@cache
def _run_file(path: Path, fingerprint: str) -> ModuleType:
    """Import a file under a private name, afresh whenever its fingerprint changes."""
    module = ModuleType(f"_plugin_{fingerprint}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    _search_last(path.parent)
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise _import_failure(path.name, error) from None
    return module


def _search_last(folder: Path) -> None:
    """Let a plug-in import its neighbours, without letting them hide a library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _member(module: ModuleType, name: str, where: str) -> Callable[..., Any]:
    function = getattr(module, name, None)
    if not callable(function):
        members = vars(module).items()
        own = [key for key, value in members if inspect.getmodule(value) is module]
        raise unknown(f"function in {where}", name, own)
    return function


def _import_failure(what: str, error: BaseException) -> InputError:
    return InputError(f"{what} does not import: {type(error).__name__}: {error}")
