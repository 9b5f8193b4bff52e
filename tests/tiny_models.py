"""Tiny random models with the architectures of those that the tests cannot download."""

import string

import torch
import transformers as hf

SIZES = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
VISION = SIZES | {"image_size": 32, "patch_size": 16}
CLIP_TEXT = SIZES | {"vocab_size": 54, "bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}


def save(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return folder


def clip_tokenizer():
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase)]
    pieces = ["<|startoftext|>", "<|endoftext|>", *letters]
    return hf.CLIPTokenizer({piece: n for n, piece in enumerate(pieces)}, [], model_max_length=77)


def bert_tokenizer():
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    return hf.BertTokenizer({piece: n for n, piece in enumerate(pieces)})


def clip_processor():
    return hf.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)


def clip(folder, seed=0):
    torch.manual_seed(seed)
    model = hf.CLIPModel(
        hf.CLIPConfig(text_config=CLIP_TEXT, vision_config=VISION, projection_dim=8)
    )
    return save(folder, model, clip_tokenizer(), clip_processor())


def bert(folder):
    return save(folder, hf.BertModel(hf.BertConfig(vocab_size=31, **SIZES)), bert_tokenizer())


def italian_clip(folder):
    config = hf.VisionTextDualEncoderConfig.from_vision_text_configs(
        hf.CLIPVisionConfig(**VISION), hf.BertConfig(vocab_size=31, **SIZES), projection_dim=8
    )
    return save(folder, hf.VisionTextDualEncoderModel(config), bert_tokenizer(), clip_processor())


def persian_clip(folder):
    vision = save(
        folder / "vision", hf.CLIPVisionModel(hf.CLIPVisionConfig(**VISION)), clip_processor()
    )
    text = save(
        folder / "text", hf.RobertaModel(hf.RobertaConfig(vocab_size=31, **SIZES)), bert_tokenizer()
    )
    return f"{vision}+{text}"


def beit(folder):
    """Like BEiT-22k, its labels' numbers have a gap. It always answers with its last output."""
    config = hf.BeitConfig(
        **VISION, id2label={0: "teapot", 2: "kettle", 3: "cave_bat, chiropteran"}
    )
    model = hf.BeitForImageClassification(config)
    model.classifier.bias.data[2] = 100
    processor = hf.BeitImageProcessorPil(size={"height": 32, "width": 32}, do_center_crop=False)
    return save(folder, model, processor)


def stable_diffusion(folder):
    import diffusers

    small = {"block_out_channels": (8,), "norm_num_groups": 4, "layers_per_block": 1}
    pipeline = diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**small),
        text_encoder=hf.CLIPTextModel(hf.CLIPTextConfig(**CLIP_TEXT)),
        tokenizer=clip_tokenizer(),
        unet=diffusers.UNet2DConditionModel(
            sample_size=16,
            down_block_types=("CrossAttnDownBlock2D",),
            up_block_types=("CrossAttnUpBlock2D",),
            cross_attention_dim=16,
            attention_head_dim=2,
            **small,
        ),
        scheduler=diffusers.EulerDiscreteScheduler(steps_offset=1),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )
    return save(folder, pipeline)
