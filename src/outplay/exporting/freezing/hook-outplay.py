"""Rules and kernels are compiled from their source, which PyInstaller would leave out."""

from __future__ import annotations

from importlib import metadata
from typing import Any

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from outplay.core import owners

# These are imported by name.
hiddenimports = [*collect_submodules("outplay.games"), *collect_submodules("outplay.compiler.library")]
datas = [*collect_data_files("outplay", excludes=["exporting"]), *copy_metadata("outplay")]
# They come along only if the program imports them itself.
excludedimports = ["chess", "cloudpickle", "dask", "distributed", "matplotlib", "pyspiel"]
_NEVER_TRANSLATED = ("numpy", "llvmlite", "setuptools", "encodings")


def hook(api: Any) -> None:
    libraries = set()
    for module in api.module_graph.iter_graph():
        kind, package = type(module).__name__, module.identifier.partition(".")[0]
        if kind == "Script":
            api.add_datas([(module.filename, ".")])
        elif kind in ("SourceModule", "Package"):
            if package not in _NEVER_TRANSLATED:
                api.set_module_collection_mode(module.identifier, "pyz+py")
            if owners.of_file(module.filename) is owners.Owner.LIBRARY:
                libraries.add(package)
    # In the bundle, only its list of files tells a library from the user's code.
    installed = metadata.packages_distributions()
    for name in {name for package in libraries for name in installed.get(package, ())}:
        api.add_datas(copy_metadata(name))
