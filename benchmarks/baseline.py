"""The peer: a model through transformers and PyTorch, as a careful user would write it.

Float32 on a CPU, batches of 16, each distinct picture and phrase embedded once, and pictures
decoded in threads while the model runs.

    python benchmarks/baseline.py MODEL@REVISION rank PHRASE PICTURE...
    python benchmarks/baseline.py MODEL@REVISION predict DATA IMAGES
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

NAME, REVISION = sys.argv.pop(1).split("@")
BATCH, TOKENS = 16, 64

model = AutoModel.from_pretrained(NAME, revision=REVISION).eval()
processor = AutoProcessor.from_pretrained(NAME, revision=REVISION)


def pixels(path: Path) -> torch.Tensor:
    return processor(images=Image.open(path).convert("RGB"), return_tensors="pt")["pixel_values"]


@torch.inference_mode()
def embed_pictures(paths: list[Path]) -> torch.Tensor:
    with ThreadPoolExecutor(2) as pool:
        decoded = pool.map(pixels, paths)
        batches = (
            torch.cat([next(decoded) for _ in paths[i : i + BATCH]])
            for i in range(0, len(paths), BATCH)
        )
        vectors = [model.get_image_features(batch).pooler_output for batch in batches]
    return torch.nn.functional.normalize(torch.cat(vectors))


@torch.inference_mode()
def embed_texts(texts: list[str]) -> torch.Tensor:
    ids = processor(
        text=[text.lower() for text in texts],
        padding="max_length",
        max_length=TOKENS,
        truncation=True,
        return_tensors="pt",
    )
    vectors = [
        model.get_text_features(batch).pooler_output for batch in ids["input_ids"].split(BATCH)
    ]
    return torch.nn.functional.normalize(torch.cat(vectors))


def answer(questions: list[tuple[str, list[str]]], folder: Path) -> None:
    phrases = list(dict.fromkeys(phrase for phrase, _ in questions))
    names = list(dict.fromkeys(name for _, candidates in questions for name in candidates))
    texts = dict(zip(phrases, embed_texts(phrases), strict=True))
    pictures = dict(zip(names, embed_pictures([folder / name for name in names]), strict=True))
    for phrase, candidates in questions:
        print("\t".join(sorted(candidates, key=lambda name: -(pictures[name] @ texts[phrase]))))


if __name__ == "__main__":
    if sys.argv[1] == "rank":
        answer([(sys.argv[2], sys.argv[3:])], Path())
    else:
        rows = [line.split("\t") for line in Path(sys.argv[2]).read_text().splitlines()]
        answer([(row[1], row[2:]) for row in rows], Path(sys.argv[3]))
