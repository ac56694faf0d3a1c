"""The build's check of the arrows between libraries, and between folders."""
import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "cmake" / "check_includes.cmake"


@pytest.mark.parametrize("files, error", [
    ({"high/a.cpp": '"low/b.hpp"', "low/b.hpp": "<vector>"}, None),
    ({"high/a.cpp": '"high/x/b.sql.hpp"', "high/x/c.cpp": '"high/a.hpp"', "high/a.hpp": "<vector>"}, None),
    ({"low/a.cpp": '"high/b.hpp"'}, "low/a.cpp includes high/b.hpp, but low/ may not depend on high/."),
    ({"low/a.cpp": "<high/b.hpp>"}, "low/a.cpp includes high/b.hpp, but low/ may not depend on high/."),
    ({"low/a.cpp": '"../high/b.hpp"'}, "low/a.cpp includes ../high/b.hpp, which is in no library."),
    ({"high/inner/a.cpp": '"high/b.hpp"'}, "but high/inner/ may not depend on high/."),
    ({"low/a.hpp": '"low/x/b.hpp"', "low/x/b.hpp": '"low/y/c.hpp"', "low/y/c.hpp": '"low/a.hpp"'},
     "low/a.hpp includes low/x/b.hpp low/x/b.hpp includes low/y/c.hpp low/y/c.hpp includes low/a.hpp"),
])
def test_includes_follow_the_arrows(tmp_path, files, error):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include {header}\n")
    result = subprocess.run(["cmake", "-DLIBRARIES=low high/inner,low high,high/inner,low", "-P", CHECK],
                            cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode == 0) == (error is None), result.stderr
    assert (error or "") in " ".join(result.stderr.split())
