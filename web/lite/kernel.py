"""The packages of JupyterLite's kernel, all loaded from the site while Python starts."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..course import ROOT
from ..live import runtime
from ..live.archives import zipped
from ..live.downloads import Wheel
from ..live.runtime import Entry
from . import contents

EXTENSIONS = Path(sys.prefix) / "share/jupyter/labextensions"
EXTENSION = "@jupyterlite/pyodide-kernel-extension"
OWN_WHEELS = ("ipykernel-*.whl", "piplite-*.whl", "pyodide_kernel-*.whl")  # inside the extension
# IPython and micropip with what they need, in the versions of Pyodide's own distribution.
WHEELS = [
    Wheel(
        "asttokens-3.0.1-py3-none-any.whl",
        "15a3ebc0f43c2d0a50eeafea25e19046c68398e487b9f1f5b517f7c0f40f976a",
    ),
    Wheel(
        "decorator-5.2.1-py3-none-any.whl",
        "d316bb415a2d9e2d2b3abcc4084c6502fc09240e292cd76a76afc106a1c8e04a",
    ),
    Wheel(
        "executing-2.2.1-py2.py3-none-any.whl",
        "760643d3452b4d777d295bb167ccc74c64a81df23fb5e08eff250c425a4b2017",
    ),
    Wheel(
        "ipython-9.12.0-py3-none-any.whl",
        "0f2701e8ee86e117e37f50563205d36feaa259d2e08d4a6bc6b6d74b18ce128d",
    ),
    Wheel(
        "jedi-0.19.2-py2.py3-none-any.whl",
        "a8ef22bde8490f57fe5c7681a3c83cb58874daf72b4784de3cce5b6ef6edb5b9",
    ),
    Wheel(
        "matplotlib_inline-0.2.1-py3-none-any.whl",
        "d56ce5156ba6085e00a9d54fead6ed29a9c47e215cd1bba2e976ef39f5710a76",
    ),
    Wheel(
        "micropip-0.11.1-py3-none-any.whl",
        "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3",
    ),
    Wheel(
        "parso-0.8.6-py2.py3-none-any.whl",
        "2c549f800b70a5c4952197248825584cb00f033b29c692671d3bf08bf380baff",
    ),
    Wheel(
        "prompt_toolkit-3.0.52-py3-none-any.whl",
        "9aac639a3bbd33284347de5ad8d68ecc044b91a762dc39b7c21095fcd6a19955",
    ),
    Wheel(
        "pure_eval-0.2.3-py3-none-any.whl",
        "1db8e35b67b3d218d818ae653e27f06c3aa420901fa7b081ca98cbedc874e0d0",
    ),
    Wheel(
        "pygments-2.20.0-py3-none-any.whl",
        "81a9e26dd42fd28a23a2d169d86d7ac03b46e2f8b59ed4698fb4785f946d0176",
    ),
    Wheel(
        "stack_data-0.6.3-py3-none-any.whl",
        "d5558e0c25a4cb0853cddad3d77da9891a08cb85dd9f9f91b9f8cd66e511e695",
    ),
    Wheel(
        "wcwidth-0.6.0-py3-none-any.whl",
        "1a3a1e510b553315f8e146c54764f4fb6264ffad731b3d78088cdb1478ffbdad",
    ),
]
STARTUP = "w2v_startup"


def install(site: Path, extras: Mapping[str, Entry]) -> dict[str, Any]:
    """Publish the packages, and return the kernel's settings. `extras` load on first import."""
    shared = runtime.install(site)
    wheels = {wheel.file_name: wheel.fetch().read_bytes() for wheel in WHEELS}
    for pattern in OWN_WHEELS:
        (path,) = (EXTENSIONS / EXTENSION / "static/pypi").glob(pattern)
        wheels[path.name] = path.read_bytes()
    wheels[f"{STARTUP}-1-py3-none-any.whl"] = _startup_wheel()

    packages = dict(shared.packages)
    for file_name, content in wheels.items():
        entry = runtime.add_wheel(site, file_name, content, [])
        packages[entry["name"]] = entry
    lock = runtime.add_lock(site, {**extras, **packages})

    python = ".".join(runtime.stock_lock()["info"]["python"].split(".")[:2])
    return {
        "pyodideUrl": f"./../{shared.pyodide.relative_to(site).as_posix()}/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "lockFileURL": f"../{lock.relative_to(site).as_posix()}",
            "packages": sorted(packages),
            "env": {"PYTHONSTARTUP": f"/lib/python{python}/site-packages/{STARTUP}/run.py"},
        },
    }


def _startup_wheel() -> bytes:
    """What the kernel runs first, and the exercises from which `w2v.progress` lists questions."""
    files = {
        f"{STARTUP}/__init__.py": Path(__file__).with_name("startup.py").read_bytes(),
        f"{STARTUP}/run.py": f"__import__('{STARTUP}').prepare()".encode(),
        f"{STARTUP}-1.dist-info/METADATA": f"Name: {STARTUP}\nVersion: 1\n".encode(),
    }
    for path in contents.exercises():
        cells = json.loads((ROOT / path).read_bytes())["cells"]
        without_outputs = {"cells": [cell | {"outputs": []} for cell in cells]}
        files[f"w2v_lesson/_course/{path}"] = json.dumps(without_outputs).encode()
    return zipped(files)
