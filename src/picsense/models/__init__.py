"""One Protocol for each role that a model plays, and the back ends that fill them."""

import os

# ONNX Runtime and the hub client report usage unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
