"""On Windows: a Python process that takes all its descendants with it, and ends with its parent.

They are in a job object, and the system kills its members when its only handle closes.
"""

import ctypes
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from ctypes import wintypes

__all__ = ["Confined"]

assert sys.platform == "win32"

EXTENDED_LIMIT_INFORMATION = 9
KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class Confined(subprocess.Popen[bytes]):
    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], handles: list[int]
    ) -> None:
        """Start Python with these arguments. It inherits the `handles`, and ignores Ctrl-C."""
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        # A venv's python.exe would start the real one, perhaps before it has joined the job.
        super().__init__(
            [getattr(sys, "_base_executable", sys.executable), *arguments],
            env={**environment, "__PYVENV_LAUNCHER__": sys.executable},
            stdin=subprocess.DEVNULL,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )
        self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(flags=KILL_ON_JOB_CLOSE)
        process = wintypes.HANDLE(self._handle)  # type: ignore[attr-defined]
        if not (
            _kernel.SetInformationJobObject(
                self._job, EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and _kernel.AssignProcessToJobObject(self._job, process)
        ):
            error = ctypes.WinError(ctypes.get_last_error())
            self.kill()
            raise error

    def kill(self) -> None:
        super().kill()
        _kernel.CloseHandle(self._job)
