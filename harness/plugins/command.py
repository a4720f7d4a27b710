"""Any program as a method: `command:./prog {phenotypes} {out} --alpha {alpha=0.05}`."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from harness.errors import InputError
from harness.fingerprint import digest, file_digest, local_modules
from harness.plugins.options import parse_values, show
from harness.plugins.sources import REQUIRED, Source, moved

if TYPE_CHECKING:
    from numpy.random import Generator

    from harness.model import Dataset

PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)(?:=([^{}]*))?\}")
FILES = (
    "phenotypes",
    "genotypes",
    "instruments",
    "positions",
    "covariates",
    "interactome",
    "samples",
)
SUPPLIED = (*FILES, "out", "seed", "knockout")


class ProgramError(Exception):
    """The user's program failed."""


@dataclass(frozen=True)
class Command(Source):
    """The words go to the program as its arguments; no shell sees them."""

    words: tuple[str | Path, ...]  # a word that names a file of the user's is its full path

    @classmethod
    def parse(cls, text: str, base: Path) -> Command:
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise InputError(f"Cannot read the command {text}: {error}.") from None
        if "{out}" not in text:
            raise InputError(f"The command needs {{out}}, the file for its result: {text}")
        paths = [(base / word).absolute() for word in words]
        if not shutil.which(paths[0] if paths[0].is_file() else words[0]):
            raise InputError(f"The command's program {words[0]} is missing or not executable.")
        return cls(tuple(path if path.is_file() else word for word, path in zip(words, paths)))

    @property
    def name(self) -> str:
        """That of its script, or else of the program."""
        scripts = [word for word in self.words[:2] if isinstance(word, Path)]
        return re.sub(r"\W", "_", Path(scripts[-1] if scripts else self.words[0]).stem)

    def __str__(self) -> str:
        return "command:" + shlex.join(map(str, self.words))

    def load(self) -> Callable[..., Any]:
        defaults = self.defaults()

        def call(data: Dataset, rng: Generator, **options: Any) -> Any:
            return self._run(data, defaults | options | {"seed": int(rng.integers(2**31 - 1))})

        return call

    def defaults(self, leading: int = 0) -> dict[str, Any]:
        found = (match for word in self.words for match in PLACEHOLDER.finditer(str(word)))
        return {
            match[1]: parse_values(match[1], match[2])[0] if match[2] else REQUIRED
            for match in found
            if match[1] not in SUPPLIED
        }

    def files(self) -> list[Path]:
        """The user's files that it needs; an interpreter named by its path is not among them."""
        paths = [word for word in self.words if isinstance(word, Path)]
        paths = paths[1:] if self.words[:2] == tuple(paths[:2]) and len(paths) > 1 else paths
        modules = (local_modules(path, path.parent) for path in paths if path.suffix == ".py")
        return list(dict.fromkeys([*paths, *(file for files in modules for file in files)]))

    def fingerprint(self) -> str:
        words = (word.name if isinstance(word, Path) else word for word in self.words)
        return digest(*words, *sorted(map(file_digest, self.files())))

    def under(self, root: Path) -> Command:
        own = self.files()
        return replace(
            self, words=tuple(moved(Path(w), root) if w in own else w for w in self.words)
        )

    def _run(self, data: Dataset, values: dict[str, Any]) -> Any:
        from harness.files.export import write_input

        with TemporaryDirectory(prefix="mendelbench-") as folder:
            out = Path(folder, "result.csv")

            def fill(match: re.Match[str]) -> str:
                if match[1] in FILES:
                    return str(write_input(data, match[1], Path(folder)))
                if match[1] == "knockout":
                    return data.knockout or ""
                return show(out if match[1] == "out" else values[match[1]])

            words = [
                word if isinstance(word, Path) else PLACEHOLDER.sub(fill, word)
                for word in self.words
            ]
            done = subprocess.run(
                words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
            )
            if done.returncode:
                last = done.stderr.strip().rpartition("\n")[2]
                raise ProgramError(f"{self.name} ended with status {done.returncode}. {last}")
            return _read_result(out) if out.exists() else None


def _read_result(file: Path) -> dict[str, Any]:
    from harness.files.tables import read_table, to_flags, to_numbers
    from harness.model.network import ESTIMATES

    readers: dict[str, Any] = dict.fromkeys(
        ("directed", "called", "tested", "downstream"), to_flags
    )
    readers |= dict.fromkeys(("score", "probability", *ESTIMATES), to_numbers)
    return {
        name: readers[name.lower()](column, file) if name.lower() in readers else column
        for name, column in read_table(file).items()
    }
