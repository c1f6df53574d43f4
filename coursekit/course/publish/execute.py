"""Running notebooks in parallel, and only when their code or the library has changed."""

import hashlib
import importlib
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.metadata import version
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from coursekit.course.distribution import PACKAGE
from coursekit.course.files import files_under
from coursekit.course.layout import PAGE_SUFFIXES, read_notebook
from coursekit.course.publish import outputs

CELL_SECONDS = 600
WORKERS = min(os.cpu_count() or 1, 8)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def cache_key(*parts: object) -> str:
    """A short key that changes when any part does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def contents(files: list[Path]) -> list[tuple[str, str]]:
    """Each file's name and hash."""
    return [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]


def library_key() -> str:
    """A key for everything outside a notebook that decides its outputs."""
    library = [path for path in files_under(PACKAGE) if PACKAGE / "course" not in path.parents]
    runner = [Path(__file__), Path(outputs.__file__)]
    versions = [version(name) for name in ("numpy", "scipy", "pandas", "matplotlib")]
    return cache_key(contents(library + runner), versions)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def frames_used(text: str) -> set[str]:
    """The folders of explorer frames that some HTML loads."""
    return set(re.findall(r"\.\./_frames/([\w-]+)", text))


class Runner:
    """Runs notebooks, keeping their outputs and their explorers' frames in `cache`."""

    def __init__(self, cache: Path) -> None:
        self.folder = cache / library_key()
        self.frames = self.folder / "frames"
        self.kernels: list[AsyncKernelManager] = []
        self.frames.mkdir(parents=True, exist_ok=True)
        for stale in set(cache.glob("[0-9a-f]" * len(self.folder.name))) - {self.folder}:
            shutil.rmtree(stale)

    def run_all(self, paths: list[Path]) -> dict[Path, NotebookNode]:
        """The notebooks with their outputs. Reports every notebook that fails, not just one."""
        # Matplotlib's first import on a machine prints a notice, which would fail a notebook.
        importlib.import_module("matplotlib.font_manager")
        done, failures = {}, []
        pool = ThreadPoolExecutor(WORKERS)
        try:
            jobs = {pool.submit(self.run, path): path for path in paths}
            for job in tqdm(as_completed(jobs), "Notebooks", len(jobs), leave=False, disable=None):
                path = jobs[job]
                try:
                    done[path] = job.result()
                except ValueError as error:
                    failures.append(f"{path.parent.name}/{path.name}: {error}")
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self._stop_kernels()  # Ctrl+C does not reach them, and one may be in an endless loop
        if failures:
            raise ValueError("\n\n".join(sorted(failures)))
        return done

    def run(self, path: Path) -> NotebookNode:
        """One notebook with its outputs, from the cache if only its prose has changed."""
        notebook = read_notebook(path)
        notebook.metadata.kernelspec = KERNEL
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        notebook.metadata.pop("widgets", None)
        cells = code_cells(notebook)
        data = [file for file in files_under(path.parent) if file.suffix not in PAGE_SUFFIXES]
        key = cache_key([(outputs.code_of(c), outputs.tags_of(c)) for c in cells], contents(data))
        entry = self.folder / f"{path.parent.name}-{path.stem}.json"
        if not self._is_current(entry, key):
            fresh = self._execute(path, notebook) if cells else []
            partial = entry.with_suffix(".part")
            partial.write_text(json.dumps({"key": key, "outputs": fresh}), "utf-8")
            partial.replace(entry)
            tqdm.write(f"Ran {path.parent.name}/{path.name}")
        for cell, saved in zip(cells, json.loads(entry.read_bytes())["outputs"], strict=True):
            cell.outputs, cell.execution_count = nbformat.from_dict(saved), None
            if "remove-cell" not in outputs.tags_of(cell):
                outputs.check_figures(cell)
        return notebook

    def _stop_kernels(self) -> None:
        for kernel in self.kernels:
            if process := getattr(kernel.provisioner, "process", None):
                process.kill()

    def _is_current(self, entry: Path, key: str) -> bool:
        if not entry.exists():
            return False
        text = entry.read_text("utf-8")
        has_frames = all((self.frames / name).is_dir() for name in frames_used(text))
        return has_frames and json.loads(text)["key"] == key

    def _execute(self, path: Path, notebook: NotebookNode) -> list[list[NotebookNode]]:
        notebook = nbformat.from_dict(notebook)  # a copy
        for cell in code_cells(notebook):
            cell.outputs = []
        # With no folders to search, "python3" is this Python and never another installed kernel.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.kernels.append(kernel)
        client = NotebookClient(
            notebook,
            km=kernel,
            timeout=CELL_SECONDS,
            coalesce_streams=True,
            extra_arguments=["--InlineBackend.figure_format=retina", "--log-level=ERROR"],
        )
        environment = os.environ | {"COURSEKIT_FRAMES": str(self.frames), "TQDM_DISABLE": "1"}
        environment.pop("MPLBACKEND", None)
        try:
            client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True)
        except CellExecutionError:
            pass  # the error is among its cell's outputs, where `tidy` finds and reports it
        except CellTimeoutError:
            raise ValueError(f"a cell ran for more than {CELL_SECONDS} seconds.") from None
        except DeadKernelError:
            raise ValueError("Python crashed, perhaps for lack of memory.") from None
        outputs.check_callbacks(notebook)
        return [outputs.tidy(cell) for cell in code_cells(notebook)]
