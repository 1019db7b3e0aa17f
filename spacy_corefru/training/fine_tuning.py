"""The run that fine-tunes the transformer. It goes on from its last checkpoint."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import spacy
from thinc.api import fix_random_seed

from ..document.texts import text_of
from ..models.weights import dump_arrays, load_arrays
from .bundle import CHECKPOINT, finished_round
from .joint_learner import JointLearner
from .processes import LANES
from .recipes import load_recipe, share_of_rate
from .transformer_examples import draw_documents, lane_size, pack_steps

STANDARDISING_DOCUMENTS = 8


def fine_tune(config_file: Path, work: Path, weights: Path, weight_set: str) -> None:
    """Run the round of this config, in its folder under `work`. `weights` is the folder of the small networks."""
    config = load_recipe(config_file, weight_set)
    settings, recipe = config["training"], json.dumps(config, sort_keys=True)
    checkpoint = work / config_file.stem / CHECKPOINT
    saved = load_arrays(checkpoint) if checkpoint.exists() else {}
    if saved and str(saved["config"]) != recipe:
        raise ValueError(f"{checkpoint} was made by another config. Delete it to start again, or restore the config.")
    spacy.prefer_gpu()
    fix_random_seed(settings["seed"])
    learner = JointLearner(config, weights, weight_set)
    documents = draw_documents(learner.nlp, work / "corpus", config["splits"].values(), settings["seed"])
    steps = pack_steps(documents, settings["words_per_lane"], random.Random(settings["seed"]))
    if saved:
        learner.from_arrays(saved)
    elif settings["start_from"]:
        learner.start_from(finished_round(work / settings["start_from"]))
    else:
        learner.transformer.standardise([text_of(doc) for doc, _ in documents[:STANDARDISING_DOCUMENTS]])
    done, started, words = int(saved.get("steps_done", 0)), time.monotonic(), 0
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(LANES) as pool:
        for step, lanes in enumerate(steps[done:], done + 1):
            learner.step(lanes, share_of_rate(step, len(steps), settings), pool)
            words += sum(map(lane_size, lanes))
            if step % settings["checkpoint_steps"] == 0 or step == len(steps):
                progress = {"steps_done": np.array(step), "steps": np.array(len(steps)), "config": np.array(recipe)}
                # A run that is stopped while it writes keeps the checkpoint before.
                checkpoint.with_suffix(".part").write_bytes(dump_arrays(learner.to_arrays() | progress))
                checkpoint.with_suffix(".part").replace(checkpoint)
                _print_losses(
                    learner, f"step {step} of {len(steps)}, {words / (time.monotonic() - started):.0f} words/s"
                )


def _print_losses(learner: JointLearner, heading: str) -> None:
    losses = (f"{name} {1000 * loss / learner.words[name]:.1f}" for name, loss in sorted(learner.losses.items()))
    print(f"{heading}; loss per 1,000 words:", ", ".join(losses), flush=True)
    learner.losses.clear()
    learner.words.clear()
