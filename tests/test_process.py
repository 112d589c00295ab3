"""The process survives forks, small stacks and any layout of its memory."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cases set up a Linux process")


def run(case, *arguments, stack_kb=None):
    command = [sys.executable, Path(__file__).with_name("process_cases.py"), case, *arguments]
    limited = ["sh", "-c", f'ulimit -s {stack_kb} && exec "$@"', "sh"] if stack_kb else []
    done = subprocess.run([*limited, *command], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, "survived\n"), done.stderr


def test_code_loads_when_the_free_memory_is_far_apart():
    run("scattered_memory")


@pytest.mark.parametrize(
    "moment", ["importing", "compiling", "in_llvm", "loading", "in_a_cached_property", "searching"]
)
def test_a_child_works_whatever_another_thread_was_doing_at_the_fork(moment, tmp_path):
    run("forked", moment, tmp_path)


def test_a_fork_does_not_hold_the_lock_that_an_import_needs():
    """In a process of its own, since the order in which `logging` and Outplay are imported matters."""
    program = (
        "import os, sys, threading, outplay\n"
        "arrived, forking = threading.Event(), threading.Event()\n"
        "def pause(event, about):\n"
        "    if event == 'import' and about[0] == 'outplay.rules.catalogue':\n"
        "        arrived.set(), forking.wait()\n"
        "sys.addaudithook(pause), os.register_at_fork(before=forking.set)\n"
        "outplay.core.forking.LONGEST_IMPORT_SECONDS = 1e9\n"
        "threading.Thread(target=lambda: outplay.Engine).start(), arrived.wait()\n"
        "os._exit(os.wait()[1] if os.fork() else outplay.Engine(0).clear() or 0)"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0


def test_long_lines_on_a_small_threads_stack():
    run("small_thread")


def test_callbacks_and_ctrl_c_on_a_small_main_stack():
    run("small_main_thread", stack_kb=256)


def test_deep_recursion_with_large_frames_on_an_ordinary_stack(tmp_path):
    run("large_frames", tmp_path, stack_kb=4096)
