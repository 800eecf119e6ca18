"""`ceclcnn wsd`: tell the senses of ambiguous words apart."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import Encoding, command
from ceclcnn.outputs import is_model, refuse_to_overwrite, replacing

app = typer.Typer(no_args_is_help=True, help="Tell the senses of ambiguous words apart.")


@app.command()
def train(
    file: Annotated[
        Path,
        typer.Argument(help="Columns id, word, left, target, right and sense; or Senseval XML."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    learner: Annotated[
        str | None,
        typer.Option(
            help="svm (the default), sda, ridge, mlp, naive-bayes, decision-list or most-frequent."
        ),
    ] = None,
    pretrained: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FOLDER",
            help="A text encoder, on Hugging Face or in a folder, for svm, sda or ridge to use.",
        ),
    ] = None,
    thesaurus: Annotated[
        Path | None, typer.Option(help="NINJAL's bunruidb.txt, to add its codes as features.")
    ] = None,
    words: Annotated[
        Path | None,
        typer.Option(help="For SENSEVAL-2 Japanese articles: the key, which names the words."),
    ] = None,
    encoding: Encoding = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Words trained at once; by default, one a core.")
    ] = None,
) -> None:
    """Train one classifier for each word."""
    from ceclcnn.progress import log
    from ceclcnn.wsd.inputs import read_instances, read_thesaurus
    from ceclcnn.wsd.model import SenseModel
    from ceclcnn.wsd.recipes import DEFAULT_LEARNER, Recipe
    from ceclcnn.wsd.scoring import read_key

    with command():
        recipe = Recipe(learner or DEFAULT_LEARNER, unlabelled=True, pretrained=pretrained)
        refuse_to_overwrite(output, file, thesaurus, words, unless=is_model)
        key = read_key(words, encoding) if words else None
        instances = read_instances(file, labelled=True, words=key, encoding=encoding)
        codes = read_thesaurus(thesaurus) if thesaurus else None
        with replacing(output) as scratch:
            model = SenseModel.train(instances, recipe, thesaurus=codes, seed=seed, jobs=jobs or -1)
            model.save(scratch)
        labelled = sum(bool(instance.senses) for instance in instances)
        log.info(
            "wrote %s: %d word(s), %d sense(s), from %d labelled and %d unlabelled instance(s)",
            output,
            len(model.words),
            sum(len(word.senses) for word in model.words.values()),
            labelled,
            len(instances) - labelled,
        )


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(help="A model from `ceclcnn wsd train`.")],
    file: Annotated[
        Path, typer.Argument(help="Columns id, word, left, target and right; or Senseval XML.")
    ],
    encoding: Encoding = None,
) -> None:
    """Print a Senseval answer line for each instance: word, id, sense."""
    from ceclcnn.wsd.inputs import read_instances
    from ceclcnn.wsd.model import SenseModel

    with command():
        loaded = SenseModel.load(model)
        instances = read_instances(file, labelled=False, encoding=encoding)
        for instance, sense in zip(instances, loaded.predict(instances), strict=True):
            sys.stdout.buffer.write(f"{instance.word} {instance.id} {sense}\n".encode())
        sys.stdout.buffer.flush()


@app.command()
def score(
    key: Annotated[Path, typer.Argument(help="Lines of word, id and the right senses.")],
    answers: Annotated[Path, typer.Argument(help="Lines of word, id and sense[/weight]...")],
    sensemap: Annotated[Path | None, typer.Option(help="The task's hierarchy of senses.")] = None,
    grain: Annotated[str, typer.Option(help="fine, mixed or coarse.")] = "fine",
    encoding: Encoding = None,
) -> None:
    """Print precision and recall as JSON, by Senseval's rules."""
    from ceclcnn.progress import log
    from ceclcnn.wsd import scoring

    with command():
        right, given = scoring.read_key(key, encoding), scoring.read_answers(answers, encoding)
        senses = scoring.read_sense_map(sensemap, encoding) if sensemap else None
        result = scoring.score(right, given, grain, senses)
        if strays := len(given.keys() - right.keys()):
            log.warning("%d answer(s) are for instances that the key lacks; not scored", strays)
        print(json.dumps(asdict(result), indent=2), flush=True)
