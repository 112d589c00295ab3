import contextlib
import threading


@contextlib.contextmanager
def stopping(engine, seconds):
    """Another thread stops the engine this often. One stop could come before the search, and be lost."""
    done = threading.Event()

    def insist():
        while not done.wait(seconds):
            engine.stop()

    thread = threading.Thread(target=insist)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
