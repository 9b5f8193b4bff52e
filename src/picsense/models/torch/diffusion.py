"""A text-to-image pipeline of the diffusers library."""

import threading
from typing import TYPE_CHECKING, Any

from picsense.models.hub import checkpoint
from picsense.models.roles import ImageGenerator
from picsense.models.torch.pretrained import gpu_memory, loading
from picsense.support.parallel import Lazy

if TYPE_CHECKING:
    from PIL.Image import Image


class Diffusion(ImageGenerator):
    def __init__(self, name: str, device: str, steps: int) -> None:
        self.name, self._device, self._steps = name, device, steps
        self._folder = checkpoint(name).folder
        self._pipeline = Lazy(self._load)
        self._lock = threading.Lock()  # The scheduler keeps state between steps.

    def generate(self, prompt: str, seed: int) -> "Image":
        import torch

        # Models distilled to a few steps are made to run without guidance.
        guidance = {"guidance_scale": 0.0} if self._steps <= 4 else {}
        with self._lock, gpu_memory(self.name):
            image: Image = self._pipeline()(
                prompt,
                num_inference_steps=self._steps,
                generator=torch.Generator().manual_seed(seed),
                **guidance,
            ).images[0]
        return image

    def _load(self) -> Any:
        with loading(self.name):
            import torch
            from diffusers import DiffusionPipeline

            # Of weights in PyTorch's own format, diffusers reads only the tensors.
            pipeline = DiffusionPipeline.from_pretrained(
                self._folder,
                local_files_only=True,
                trust_remote_code=False,
                torch_dtype=torch.float32 if self._device == "cpu" else torch.float16,
            )
        pipeline.set_progress_bar_config(disable=True)
        return pipeline.to(self._device)
