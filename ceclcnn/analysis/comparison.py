"""A model on a corpus's test split, beside the baseline: every figure that is printed or saved."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ceclcnn.analysis.evaluation import Evaluation
from ceclcnn.examples import Examples
from ceclcnn.model import Model
from ceclcnn.progress import log
from ceclcnn.sources.splits import scorable
from ceclcnn.spans import Spans
from ceclcnn.windows import WINDOW

_MISTAKES = 12


@dataclass(frozen=True)
class Comparison:
    rows: pd.DataFrame
    ours: Evaluation
    others: dict[str, Evaluation]
    """Each gives a score `<name>_accuracy`: baseline, window, rare, a term's kind and so on."""

    @classmethod
    def pooled(cls, parts: list["Comparison"]) -> "Comparison":
        shared = [name for name in parts[0].others if all(name in part.others for part in parts)]
        return cls(
            pd.concat([part.rows for part in parts]),
            Evaluation.pooled([part.ours for part in parts]),
            {name: Evaluation.pooled([part.others[name] for part in parts]) for name in shared},
        )

    def scores(self) -> dict[str, float]:
        """docs/scores.md says what each is."""
        ours, (low, high) = self.ours, self.ours.interval()
        scores = {"accuracy": ours.accuracy, "accuracy_low": low, "accuracy_high": high}
        scores["macro_f1"] = ours.macro_f1
        scores["commonest_share"] = self.rows["label"].value_counts(normalize=True).max()
        if "labels" in self.rows:
            scores["micro_f1"] = ours.micro_f1
            if theirs := self.others.get("baseline"):
                scores |= {
                    "baseline_micro_f1": theirs.micro_f1,
                    "baseline_macro_f1": theirs.macro_f1,
                }
        scores |= {f"{name}_accuracy": other.accuracy for name, other in self.others.items()}
        if "baseline" in self.others:
            scores["lead_p_value"] = ours.p_value_against(self.others["baseline"])
        scores["calibration_error"] = self.others.get("window", ours).calibration_error
        scores |= ours.automation()
        counts = {"texts": len(ours.answers), "seen_texts": int(ours.answers["seen"].sum())}
        counts["units"] = ours.answers["unit"].nunique()
        # Enough digits that rounding them again for display changes nothing.
        return {name: round(float(score), 8) for name, score in scores.items()} | counts

    def by_class(self) -> pd.DataFrame:
        table = self.ours.by_class()
        if "baseline" not in self.others:
            return table
        theirs = self.others["baseline"].by_class().drop(columns="texts").set_index("label")
        return table.join(theirs.add_prefix("baseline_"), on="label").fillna(0)

    def confident_mistakes(self) -> list[dict[str, Any]]:
        """The texts that the model was surest of and got wrong; often the label is at fault."""
        rows = self.rows[["id", "text", "label"]].assign(
            prediction=self.ours.named(self.ours.predicted),
            confidence=self.ours.answers["confidence"].to_numpy(),
        )
        worst = rows[~self.ours.correct].nlargest(_MISTAKES, "confidence")
        return worst.assign(text=worst["text"].str[:WINDOW]).to_dict("records")


def compare(model: Model, baseline: Model | None, corpus: pd.DataFrame) -> Comparison:
    """The figures for research are added if the corpus also holds the rows that were learnt."""
    is_test = corpus["split"] == "test"
    rows = corpus[scorable(corpus, is_test.to_numpy())]
    if given_away := is_test.sum() - len(rows):
        log.info("%d test rows are not scored, as another group has taught their text", given_away)
    test = Examples.of(rows, model.labels)
    models = {"": model} | ({"baseline_": baseline} if baseline else {})
    wholes = {prefix: Evaluation.of(each, test) for prefix, each in models.items()}
    others = {"baseline": wholes["baseline_"]} if baseline else {}
    if not is_test.all():
        parts = test.windows() if model.long_documents else test
        rare = rare_tenth(parts.texts, Spans.of(corpus.loc[~is_test, "text"].tolist()))
        for prefix, each in models.items():
            evaluation = wholes[prefix]
            if model.long_documents:
                evaluation = others[f"{prefix}window"] = Evaluation.of(each, parts)
            others[f"{prefix}rare"] = evaluation[rare]
        for weighted in model.terms:
            alone = others.get("window", wholes[""])
            if len(model.terms) > 1:
                alone = Evaluation.of(replace(model, terms=[weighted]), parts)
            others[weighted.term.kind] = alone
    return Comparison(rows, wholes[""], others)


def rare_tenth(texts: Spans, training_texts: Spans) -> np.ndarray:
    """The tenth of `texts` whose rarest character is least frequent in training."""
    counts = training_texts.counts()
    rarest = np.minimum.reduceat(counts[texts.flat()], np.cumsum(texts.lengths) - texts.lengths)
    # Many texts tie, and corpora are often in class order, so ties go by lot.
    shuffled = np.random.default_rng(0).permutation(len(texts))
    return shuffled[np.argsort(rarest[shuffled], kind="stable")][: max(1, len(texts) // 10)]
