"""Any model of the transformers library, through PyTorch. Each loads when it is first run."""

import json
import pickle
import re
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from picsense.errors import PicsenseError, UnavailableError
from picsense.models.hub import checkpoint, plain_name
from picsense.models.roles import Classifier, Encoder, TextEncoder
from picsense.store.answers import Answers
from picsense.support.parallel import Lazy, cores
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

# One pass at a time has every core, while other threads decode. Loading shares the lock because
# transformers' lazy imports are not safe in threads.
_one_at_a_time = threading.RLock()


@contextmanager
def gpu_memory(name: str) -> Iterator[None]:
    """Turn running out of GPU memory into an error that names the model and the way out."""
    try:
        yield
    except RuntimeError as error:
        if not _is_out_of_gpu_memory(error):
            raise
        raise UnavailableError(
            f"The GPU has too little free memory for {name}. Close other programs that use it, "
            "or use --device cpu. What was embedded is kept."
        ) from error


def _is_out_of_gpu_memory(error: RuntimeError) -> bool:
    """Only CUDA's allocator has a class for it. Its driver, cuBLAS, cuDNN and MPS have words."""
    return bool(re.search("out of memory|STATUS_ALLOC_FAILED", str(error)))


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Let one model load at a time, and turn a failure into an error that names it."""
    import torch

    try:
        with _one_at_a_time:
            torch.set_num_threads(min(torch.get_num_threads(), cores()))
            yield
    except PicsenseError:
        raise
    except pickle.UnpicklingError as error:  # PyTorch's message would advise the unsafe way.
        raise UnavailableError(
            f"The weights of {name} are damaged, or hold more than tensors and so could run code. "
            "Use a copy of it in safetensors."
        ) from error
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise UnavailableError(
            f"The model {name} cannot be loaded: {cause} If its files are damaged, delete them."
        ) from error


class _Model:
    """A checkpoint's network, tokenizer and image processor."""

    def __init__(self, name: str, device: str, precision: str, loader: str = "AutoModel") -> None:
        self.name, self._device, self._precision = name, device, precision
        self.checkpoint = checkpoint(name)
        self.fingerprint = f"{name.partition('@')[0]}@{self.checkpoint.revision} {precision}"
        if Path(name).expanduser().is_dir():  # The files say what it is, wherever they lie.
            self.fingerprint = f"folder@{self.checkpoint.revision} {precision}"
        self._largest_batch = sys.maxsize
        self.network = Lazy(lambda: self._load_network(loader))
        self.tokenizer = Lazy(self._load_tokenizer)
        self.image_processor = Lazy(lambda: self._load("AutoImageProcessor"))

    def run(self, inputs: Mapping[str, Any], output: str, method: str = "forward") -> Floats:
        """The named output for a batch of inputs. A batch that the GPU cannot hold is halved."""
        network, count = self.network(), len(next(iter(inputs.values())))
        with _one_at_a_time, gpu_memory(self.name):
            while True:
                size = min(count, self._largest_batch)
                try:
                    batches = (
                        {name: value[start : start + size] for name, value in inputs.items()}
                        for start in range(0, count, size)
                    )
                    return np.concatenate([self._pass(network, method, b, output) for b in batches])
                except RuntimeError as error:
                    if size == 1 or not _is_out_of_gpu_memory(error):
                        raise
                    self._largest_batch = size // 2

    def _pass(self, network: Any, method: str, batch: Mapping[str, Any], output: str) -> Floats:
        import torch

        with torch.inference_mode():
            placed = {
                name: value.to(self._device, network.dtype if value.is_floating_point() else None)
                for name, value in batch.items()
            }
            result = getattr(getattr(network, method)(**placed), output)
            array: Floats = result.float().cpu().numpy()
        return array

    def tokens(self, texts: Sequence[str]) -> Any:
        config, tokenizer = self.network().config.get_text_config(), self.tokenizer()
        length = min(tokenizer.model_max_length, config.max_position_embeddings)
        options = {"truncation": True, "return_tensors": "pt"}
        with _one_at_a_time:
            if config.model_type.startswith("siglip"):
                # Trained on lower case, at full length, with no mask: it reads the last position.
                lower = [text.lower() for text in texts]
                padded = tokenizer(lower, padding="max_length", max_length=length, **options)
                return {"input_ids": padded["input_ids"]}
            # RoBERTa's positions begin at 2.
            length -= 2 * ("roberta" in config.model_type)
            return tokenizer(list(texts), padding=True, max_length=length, **options)

    def pixels(self, image: "Image") -> Any:
        # The layout is stated because it cannot be guessed for a picture 1 or 3 pixels high.
        return self.image_processor()(image, return_tensors="pt", input_data_format="channels_last")

    def _load(self, loader: str, **options: Any) -> Any:
        with loading(self.name):
            import transformers

            return getattr(transformers, loader).from_pretrained(
                self.checkpoint.folder, local_files_only=True, trust_remote_code=False, **options
            )

    def _load_tokenizer(self) -> Any:
        tokenizer = self._load("AutoTokenizer")
        # With no vocabulary file, transformers makes a tokenizer to which every word is unknown.
        files = ["tokenizer.json", *tokenizer.vocab_files_names.values()]
        if not any((self.checkpoint.folder / file).is_file() for file in files):
            raise UnavailableError(
                f"{self.name} has no vocabulary, such as {files[-1]}. If its download was cut "
                "short, connect to the network and run this again."
            )
        return tokenizer

    def _load_network(self, loader: str) -> Any:
        # Safetensors are taken first. Of PyTorch's own format only tensors are read, never objects.
        network, report = self._load(
            loader, weights_only=True, dtype=self._precision, output_loading_info=True
        )
        # transformers would fill the gap with random numbers.
        if missing := [key for key in report["missing_keys"] if "pooler" not in key]:
            raise UnavailableError(
                f"{self.name} is not a model for this job: it has no {missing[0]}."
            )
        with gpu_memory(self.name):
            return network.to(self._device).eval()


class PretrainedEncoder(Encoder):
    """A CLIP or SigLIP family model, or two towers published apart, as `pictures+texts`."""

    def __init__(self, name: str, device: str, precision: str) -> None:
        self.name, self.precision = plain_name(name), precision
        self.batch_size = 16 if device == "cpu" else 64
        names = [name] if Path(name).is_dir() else name.split("+", 1)
        towers = [_Model(tower, device, precision) for tower in names]
        self._pictures, self._texts = towers[0], towers[-1]
        self.fingerprint = " + ".join(tower.fingerprint for tower in towers)
        self.picture_size = self._side()
        self.pinned = "+".join(tower.checkpoint.pinned for tower in towers)

    @cached_property
    def logit_scale(self) -> float:  # type: ignore[override]
        if self._pictures is not self._texts:
            return Encoder.logit_scale
        # Remembered, so that a question that the cache can answer loads no model.
        return float(Answers("models").get(self.fingerprint, self._read_logit_scale))

    def preprocess(self, image: "Image") -> Any:
        return self._pictures.pixels(image)

    def embed_pictures(self, pictures: Sequence[Any]) -> Floats:
        import torch

        batch = {name: torch.cat([each[name] for each in pictures]) for name in pictures[0]}
        return self._embed(self._pictures, batch, "get_image_features")

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._texts, self._texts.tokens(texts), "get_text_features")

    def _embed(self, tower: _Model, inputs: Any, features: str) -> Floats:
        method = features if self._pictures is self._texts else "forward"
        self._require(tower, method)
        return tower.run(inputs, "pooler_output", method)

    def _read_logit_scale(self) -> float:
        self._require(self._texts, "logit_scale")
        return float(self._texts.network().logit_scale.detach().float().exp())

    def _require(self, tower: _Model, attribute: str) -> None:
        if not hasattr(tower.network(), attribute):
            raise self._not_an_encoder()

    def _side(self) -> int | None:
        folder = self._pictures.checkpoint.folder
        for file in sorted(folder.glob("*processor_config.json")):
            config = json.loads(file.read_bytes())
            size = config.get("image_processor", config).get("size")
            return max(filter(None, size.values())) if isinstance(size, dict) else size  # type: ignore[no-any-return]
        raise self._not_an_encoder()

    def _not_an_encoder(self) -> UnavailableError:
        return UnavailableError(
            f"{self.name} does not embed both pictures and texts. Name a CLIP or SigLIP model."
        )


class PretrainedTextEncoder(TextEncoder):
    """A BERT family model. A text's vector is the mean over its tokens."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._model = _Model(name, device, self.precision)
        self.fingerprint = f"{self._model.fingerprint} mean"

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        tokens = self._model.tokens(texts)
        states = self._model.run(tokens, "last_hidden_state")
        total: Floats = (states * tokens["attention_mask"].numpy()[..., None]).sum(axis=1)
        return total


class PretrainedClassifier(Classifier):
    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._model = _Model(name, device, "float32", "AutoModelForImageClassification")
        self.fingerprint = self._model.fingerprint
        self._labels = Lazy(self._read_labels)

    def classify(self, image: "Image") -> list[str]:
        best = int(self._model.run(self._model.pixels(image), "logits").argmax())
        return [name.strip().replace("_", " ") for name in self._labels()[best].split(",")]

    def _read_labels(self) -> list[str]:
        # BEiT-22k's table was made from a list of 21,843 classes by deleting two, 9205 and 15027,
        # without renumbering. An output's label is the one at its position, not at its number.
        labels = self._model.network().config.id2label
        return [labels[number] for number in sorted(labels)]
