"""The three usual ways to classify with a sentence encoder, in float32, on a GPU if asked.

They share no code with ceclcnn-max but the encoder's name. None updates the token table, which
has four fifths of the weights and would take most of a step's time.
"""

import math
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn

from ceclcnn.pretrained.loading import DEFAULT_ENCODER, REVISIONS

Predictor = Callable[[list[str], str], Sequence[str] | np.ndarray]
"""It takes texts, and the device to score them on."""
Features = dict[str, Any]

_REVISION = REVISIONS[DEFAULT_ENCODER]
_MOST_TOKENS = 128
_LENGTH_GROUPS = 4
# Or on a GPU transformers would download other code for some layers.
_OWN_CODE: dict[str, Any] = {"use_kernels": False}


class _MeanPooled(nn.Module):
    def __init__(self, device: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER, revision=_REVISION)
        self.body = AutoModel.from_pretrained(DEFAULT_ENCODER, revision=_REVISION, **_OWN_CODE)
        self.body.get_input_embeddings().requires_grad_(False)
        self.to(device)

    def tokens(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]

    def forward(self, tokens: list[list[int]]) -> Tensor:
        batch = self.tokenizer.pad({"input_ids": tokens}, return_tensors="pt").to(self.body.device)
        mask = batch["attention_mask"][..., None]
        return (self.body(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)

    @torch.no_grad()
    def embed(self, texts: list[str], device: str) -> Tensor:
        tokens = self.to(device).eval().tokens(texts)
        order = np.argsort(list(map(len, tokens)), kind="stable")
        batches = np.array_split(order, math.ceil(len(order) / 32))
        means = torch.cat([self([tokens[i] for i in batch]) for batch in batches])
        return means.cpu()[order.argsort()]


def frozen(
    texts: list[str], labels: list[str], seed: int, device: str, *, cost: float
) -> Predictor:
    encoder = _MeanPooled(device)
    head = make_pipeline(StandardScaler(), LogisticRegression(C=cost, max_iter=1000))
    head.fit(encoder.embed(texts, device).numpy(), labels)
    return lambda new, where: head.predict(encoder.embed(new, where).numpy())


def fine_tuned(
    texts: list[str],
    labels: list[str],
    seed: int,
    device: str,
    *,
    rate: float,
    epochs: int,
    batch_size: int,
) -> Predictor:
    from transformers import get_linear_schedule_with_warmup

    torch.manual_seed(seed)
    generator, encoder = np.random.default_rng(seed), _MeanPooled(device).train()
    classes, numbers = np.unique(labels, return_inverse=True)
    head = nn.Linear(encoder.body.config.hidden_size, len(classes), device=device)
    tokens = encoder.tokens(texts)
    groups: Any = [{"params": encoder.parameters(), "lr": rate}, {"params": head.parameters()}]
    optimiser = torch.optim.AdamW(groups, lr=0.002, fused=True)
    steps = math.ceil(len(texts) / batch_size)
    schedule = get_linear_schedule_with_warmup(optimiser, epochs * steps // 10, epochs * steps)
    for _ in range(epochs):
        # Texts of roughly like length share a batch, which saves most of the padding.
        order = np.argsort(list(map(len, tokens)) * generator.uniform(0.8, 1.2, len(texts)))
        batches = np.array_split(order, steps)
        for batch in (batches[index] for index in generator.permutation(steps)):
            logits = head(encoder([tokens[i] for i in batch]))
            nn.functional.cross_entropy(
                logits, torch.tensor(numbers[batch], device=device)
            ).backward()
            nn.utils.clip_grad_norm_([*encoder.parameters(), *head.parameters()], 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    head.cpu()
    return lambda new, where: classes[head(encoder.embed(new, where)).argmax(1).numpy()]


def setfit(
    texts: list[str],
    labels: list[str],
    seed: int,
    device: str,
    *,
    rate: float,
    pairs_a_row: float,
    batch_size: int,
    trimmed: bool = False,
) -> Predictor:
    """Tunstall et al. 2022, by its authors' library."""
    from datasets import Dataset
    from sentence_transformers import SentenceTransformer
    from setfit import SetFitModel, Trainer, TrainingArguments

    body = SentenceTransformer(
        DEFAULT_ENCODER, revision=_REVISION, device=device, model_kwargs=dict(_OWN_CODE)
    )
    body[0].auto_model.get_input_embeddings().requires_grad_(False)
    if trimmed:
        body.forward = without_most_padding(body.forward)
    model = SetFitModel(body, LogisticRegression())  # the head that it gives by default
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            output_dir=folder,
            num_iterations=math.ceil(pairs_a_row / 2),  # each makes two pairs a row
            max_steps=math.ceil(pairs_a_row * len(texts) / batch_size),
            batch_size=batch_size,
            body_learning_rate=rate,
            seed=seed,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        rows = Dataset.from_dict({"text": texts, "label": labels})
        Trainer(model=model, args=arguments, train_dataset=rows).train()
    return lambda new, where: model.to(where).predict(new, as_numpy=True, use_labels=False)


def without_most_padding(forward: Callable[..., Features]) -> Callable[..., Features]:
    """The same embeddings, from groups of like length. Half of a random batch is padding."""

    def grouped(batch: Features, **options: Any) -> Features:
        lengths = batch["attention_mask"].sum(1)
        order, parts = lengths.argsort(), []
        for rows in order.chunk(_LENGTH_GROUPS):
            width = lengths[rows].max()
            own = {k: v[rows, :width] if torch.is_tensor(v) else v for k, v in batch.items()}
            parts.append(forward(own, **options)["sentence_embedding"])
        return {**batch, "sentence_embedding": torch.cat(parts)[order.argsort()]}

    return grouped
