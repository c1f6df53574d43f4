#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd /autograder/source

if ! python3 -c "import ctypes, ensurepip; ctypes.CDLL('libseccomp.so.2')" 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi

# The image's own Python may be too old, so uv finds or fetches the right one.
python3 -m venv /opt/coursekit/tools
/opt/coursekit/tools/bin/pip install --quiet uv
export UV_PYTHON_INSTALL_DIR=/opt/coursekit/python UV_NO_CACHE=1
/opt/coursekit/tools/bin/uv venv --python "$(cat python-version)" /opt/coursekit/env
/opt/coursekit/tools/bin/uv pip install --quiet --compile-bytecode --python /opt/coursekit/env \
    --constraint constraints.txt --requirement requirements.txt ./*.whl

# Students' code runs as this user, who can read nothing in /autograder.
id student >/dev/null 2>&1 || useradd --user-group --no-create-home student
bash run_autograder prove
