"""Ends an outside engine's children with it, and with this process however that ends."""

from __future__ import annotations

import ctypes
import subprocess
import sys

if sys.platform == "win32":
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _MAY_JOIN_AND_END = 9, 0x2000, 0x0101

    class Group:
        """A job object, which ends its members when its last handle is closed."""

        leader: int | None = None

        def __init__(self) -> None:
            self._system = system = ctypes.WinDLL("kernel32")
            system.CreateJobObjectW.restype = system.OpenProcess.restype = ctypes.c_void_p
            self._job = ctypes.c_void_p(system.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint64 * 18)(0, 0, _KILL_ON_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
            system.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))

        def adopt(self, pid: int) -> None:
            process = ctypes.c_void_p(self._system.OpenProcess(_MAY_JOIN_AND_END, False, pid))
            self._system.AssignProcessToJobObject(self._job, process)
            self._system.CloseHandle(process)

        def end(self) -> None:
            self._system.CloseHandle(self._job)

else:

    class Group:
        """Its leader's input closes when we end, even by SIGKILL, and it then takes the rest with it."""

        def __init__(self) -> None:
            self._keeper = subprocess.Popen(
                ["/bin/sh", "-c", "read line; kill -9 0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self.leader: int | None = self._keeper.pid

        def adopt(self, pid: int) -> None:
            """It joined as it was started."""

        def end(self) -> None:
            self._keeper.communicate(b"\n")
