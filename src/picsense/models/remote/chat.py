"""A language model behind an OpenAI-compatible endpoint."""

import os
import re
import zlib
from typing import Any

import httpx

from picsense.errors import UnavailableError
from picsense.models.roles import LanguageModel
from picsense.store.answers import Answers
from picsense.support.http import Service

KEY_VARIABLE = "PICSENSE_LLM_KEY"

# A sentence fits the first. A model's reasoning counts against the limit too, shown or not.
_TOKEN_LIMITS = (80, 1024, 8192)
_TAG = r"(?:think|thinking|thought|reasoning)"
# Up to the last closing tag, as the opening one may be in the model's template; or never closed.
_REASONING = re.compile(rf"\A.*[<\[]/{_TAG}[>\]]|[<\[]{_TAG}[>\]].*", re.DOTALL | re.IGNORECASE)


class _LoopError(Exception):
    """The model only repeated itself. It is an exception so that no answer is stored."""


class Chat(LanguageModel):
    def __init__(self, url: str, name: str) -> None:
        self.name = name
        self._url = url.rstrip("/") + "/chat/completions"
        key = os.environ.get(KEY_VARIABLE, "").strip()
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._service = Service(f"The language model at {url}", key)
        self._answers = Answers("language-model")
        self._refused: set[str] = set()
        self._limits: tuple[int, ...] = _TOKEN_LIMITS

    def complete(self, prompt: str) -> str:
        """The whole answer, without any reasoning. Empty if the model only repeats itself."""
        question = {"model": self.name, "messages": [{"role": "user", "content": prompt}]}
        # Filed under the plainest request, whatever the endpoint then needed.
        key = [self._url, question | {"temperature": 0, "max_tokens": _TOKEN_LIMITS[0]}]
        try:
            answer = _without_reasoning(self._answers.get(key, lambda: self._ask(question)))
            # Version 0.1 stored reasoning that never reached an answer, and "bo[key]" for "box".
            if not answer or "[key]" in answer:
                answer = self._answers.get([*key, "again"], lambda: self._ask(question))
        except _LoopError:  # Small models do it now and then. It must not end a long run.
            return ""
        return answer

    def _ask(self, question: dict[str, Any]) -> str:
        for limit in self._limits:
            response = self._post(question, limit)
            text, finish = _completion(response)
            answer = _without_reasoning(text)
            if finish != "length":
                break
            if _is_loop(text):  # More tokens would not help, but its first lines may be whole.
                answer, finish = answer.rpartition("\n")[0].strip(), "stop"
                if not answer:
                    raise _LoopError
                break
            if not answer:  # It reasons first, and will do so each time.
                self._limits = _TOKEN_LIMITS[1:]
        if not answer or finish in ("length", "content_filter"):
            raise self._no_answer(response, finish)
        return self._service.redacted(answer) if self._service.has_secret else answer

    def _post(self, question: dict[str, Any], limit: int) -> httpx.Response:
        """Send the request, again without any option that the endpoint refuses by name."""
        while True:
            options = {"temperature": 0, "max_tokens": limit}
            if "temperature" in self._refused:
                del options["temperature"]
            if "max_tokens" in self._refused:
                del options["max_tokens"]
                options["max_completion_tokens"] = max(limit, _TOKEN_LIMITS[1])
            response = self._service.request(
                "POST", self._url, json=question | options, headers=self._headers
            )
            named = {name for name in ("temperature", "max_tokens") if name in response.text}
            if response.status_code not in (400, 422) or not named & set(options):
                return response
            self._refused |= named

    def _no_answer(self, response: httpx.Response, finish: str | None) -> UnavailableError:
        if response.status_code in (401, 403):
            return UnavailableError(f"{self._url} refused the request. Check {KEY_VARIABLE}.")
        if finish == "length":
            return UnavailableError(
                f"{self.name} was cut off after {_TOKEN_LIMITS[-1]} tokens, with no whole answer. "
                "Name a model that reasons less as --llm-model."
            )
        said = " ".join(self._service.redacted(response.text).split())[:200]
        return UnavailableError(
            f"{self._url} gave no completion (HTTP {response.status_code}: {said}). "
            "Check --llm-url and --llm-model, or try again later."
        )


def _completion(response: httpx.Response) -> tuple[str, str | None]:
    """The text, and why it ended."""
    try:
        choice = response.json()["choices"][0]
        content = choice["message"].get("content") or ""
        if not isinstance(content, str):  # In parts, of which reasoning may be one.
            content = "".join(part["text"] for part in content if part["type"] == "text")
        return content, choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError):
        return "", None


def _without_reasoning(text: str) -> str:
    return _REASONING.sub("", text).strip()


def _is_loop(text: str) -> bool:
    """Whether a text repeats itself: prose compresses two or three times, a loop far more."""
    return len(text.encode(errors="replace")) > 6 * len(
        zlib.compress(text.encode(errors="replace"))
    )
