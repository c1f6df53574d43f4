"""What a submission can see: the command line and environment of its process."""

import os
import shutil
import site
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

import coursekit

PACKAGE = Path(coursekit.__file__).parent
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
SCRATCH_BYTES = 100 * 2**20
MAX_PROCESSES = 64
CELLS_OF_TIME = 20  # A whole submission may take as long as this many cells at their limit.
IDLE_FACTOR = 5  # Limits count processor time, so a busy machine is fair; waiting counts less.
START_SECONDS = 60
ENVIRONMENT = {
    "PATH": os.defpath,
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    # Submissions run side by side, and each extra thread would reserve memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
UBUNTU_REMEDY = """Ubuntu's AppArmor denies it user namespaces. To allow bubblewrap alone, run:

echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' \\
  | sudo tee /etc/apparmor.d/bwrap
sudo apparmor_parser -r /etc/apparmor.d/bwrap
"""


@dataclass(frozen=True)
class Sandbox:
    """The limits on a submission, and the paths that it must not see."""

    seconds: float = 30
    memory_mb: int = 2048
    confined: bool = True
    private: tuple[Path, ...] = ()
    user: str | None = None  # An account to run as, where bubblewrap cannot be had.
    deadline: float | None = None  # Seconds on the clock for one run of a notebook.

    @property
    def clock_seconds(self) -> float:
        """How long one run of a notebook may take on the clock."""
        return self.deadline or CELLS_OF_TIME * IDLE_FACTOR * self.seconds + START_SECONDS

    def start(self, scratch: str, log: IO[bytes]) -> subprocess.Popen[bytes]:
        """Start the runner, with pipes to and from it."""
        call = f"serve({self.memory_mb << 20}, {self.user is not None})"
        start = f"from coursekit.course.homework.running.runner import serve; {call}"
        account: dict[str, Any] = {}
        if self.user:
            shutil.chown(scratch, self.user, self.user)
            account = {"user": self.user, "group": self.user, "extra_groups": []}
        return subprocess.Popen(
            [*(self._bubblewrap() if self.confined else []), sys.executable, "-P", "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=scratch,
            env=self._environment(scratch),
            start_new_session=True,
            **account,
        )

    def processes(self, runner: int) -> list[psutil.Process]:
        """The runner and all that it has started."""
        if self.user:  # With no namespace to hold it, a process can leave its parent.
            everyone = psutil.process_iter(["username"])
            return [each for each in everyone if each.info["username"] == self.user]
        return [psutil.Process(runner), *psutil.Process(runner).children(recursive=True)]

    def _environment(self, scratch: str) -> dict[str, str]:
        """The runner's variables. Of the instructor's, it gets only the one that Windows needs."""
        home = "/tmp" if self.confined else scratch
        paths = os.pathsep.join(map(str, [*site_folders(), PACKAGE.parent]))
        windows = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        return ENVIRONMENT | windows | {"HOME": home, "USERPROFILE": home, "PYTHONPATH": paths}

    def obstacle(self) -> str:
        """Why confinement cannot be had here, if it is wanted and cannot."""
        if not self.confined:
            return ""
        if not shutil.which("bwrap"):
            return "bubblewrap (the bwrap command) is not installed"
        trial = subprocess.run([*self._bubblewrap(), "/bin/true"], capture_output=True)
        complaint = trial.stderr.decode(errors="replace").strip() or "bubblewrap failed"
        return complaint if trial.returncode else ""

    def require_working(self) -> None:
        """Stop, with the ways forward, if confinement is wanted and cannot be had."""
        if not (problem := self.obstacle()):
            return
        remedy = (
            "On Linux or WSL 2, install bubblewrap 0.8 or later (sudo apt install bubblewrap) "
            "and allow it user namespaces."
        )
        if shutil.which("bwrap") and APPARMOR.exists() and APPARMOR.read_text().strip() == "1":
            remedy = UBUNTU_REMEDY
        raise ValueError(
            f"Students' code cannot be confined here: {problem}. {remedy}\n"
            "Or add --unconfined, knowing that a submission can then read and change your "
            "files, the solutions included, and use your network."
        )

    def _bubblewrap(self) -> list[str]:
        # The package alone, never the checkout around it, which holds the solutions.
        needed = [*SYSTEM, sys.prefix, sys.base_prefix, *site_folders(), str(PACKAGE)]
        shown = {form for path in map(Path, needed) for form in (path, path.resolve())}
        mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in shown}
        masks = []
        for path in {path.resolve() for path in self.private if path.exists()} - shown:
            if shown.intersection(path.parents) and path.is_dir():
                mounts[path] = ["--tmpfs", str(path)]
                masks += ["--remount-ro", str(path)]
            elif shown.intersection(path.parents):
                mounts[path] = ["--ro-bind", os.devnull, str(path)]
        size = ["--size", str(SCRATCH_BYTES)]
        return [
            shutil.which("bwrap") or "bwrap",
            *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
            *("--die-with-parent", "--new-session", "--hostname", "grader"),
            *("--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/dev/shm"),
            *(*size, "--tmpfs", "/tmp", "--chdir", "/tmp"),
            # Sorted, a folder comes before what is inside it.
            *(word for path in sorted(mounts) for word in mounts[path]),
            *masks,
            *("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"),
        ]


def site_folders() -> list[str]:
    """Where the installed packages are."""
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*user, *site.getsitepackages()]
