"""The programs of docs/serving.md, taken from the page and run as they stand."""

import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import httpx
import numpy as np
import pandas as pd
import pytest
import waitress

from ceclcnn import Classifier

PAGE = (Path(__file__).parents[1] / "docs" / "serving.md").read_text(encoding="utf-8")
SERVER, CLUSTER = re.findall(r"^```python\n(.*?)^```", PAGE, re.M | re.S)


@pytest.fixture(scope="module")
def fitted(terms):
    return Classifier(epochs=1, maps=16, device="cpu").fit(*terms)


@pytest.fixture
def model(fitted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitted.save("reviews.model")
    return Classifier.load("reviews.model")


@pytest.fixture
def client(model):
    exec(SERVER, program := {"__name__": __name__})
    server = waitress.create_server(program["app"], host="127.0.0.1", port=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    address = f"http://127.0.0.1:{server.effective_port}"
    with httpx.Client(base_url=address, trust_env=False, timeout=100) as client:
        yield client
    server.trigger.pull_trigger(server.close)  # in the server's own thread
    thread.join(timeout=10)
    server.task_dispatcher.shutdown()


def assert_answers(answers, model, texts):
    assert answers["prediction"].tolist() == model.predict(texts).tolist()
    assert np.allclose(answers["confidence"], model.predict_proba(texts).max(axis=1), atol=1e-5)


def test_the_server_answers_requests_that_come_at_once(client, model, terms):
    # Each has a character that is new to the model, which then changes its tables.
    requests = [[*terms[0][n::12], "", f"鮫{chr(0x9B60 + n)}"] for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(lambda texts: client.post("/predict", json=texts), requests))
    for texts, response in zip(requests, responses, strict=True):
        assert_answers(pd.DataFrame(response.json()), model, texts)
    assert client.post("/predict", json=[]).json() == []


def test_the_server_refuses_what_is_no_list_of_texts(client):
    for body in "鮫", {"text": "鮫"}, ["鮫", None], [["鮫"]]:
        assert client.post("/predict", json=body).status_code == 400
    assert client.post("/predict", json=["鮫" * 400_000]).status_code == 413


def test_two_workers_score_a_folder_of_parts(model, terms, monkeypatch):
    from distributed import Client  # slow to import, and every process of the suite collects this

    rows = pd.DataFrame({"text": [*terms[0], None]}).reset_index(names="id")
    Path("reviews").mkdir()
    for number, part in enumerate([rows[:0], *(rows[n::5] for n in range(5))]):
        part.to_parquet(f"reviews/{number}.parquet", index=False)
    tasks, leave = {}, Client.__exit__

    def count_tasks_and_leave(client, *error):
        tasks.update(client.run(lambda dask_worker: dask_worker.state.executed_count))
        leave(client, *error)

    monkeypatch.setattr(Client, "__exit__", count_tasks_and_leave)
    with mock.patch.dict(os.environ):  # Dask sets its workers' variables in this process
        exec(CLUSTER, {"__name__": "__main__"})
    assert len(tasks) == 2 and all(tasks.values())
    answers = pd.read_parquet("answers").sort_values("id")
    assert answers["text"].fillna("").tolist() == [*terms[0], ""]
    assert_answers(answers, model, rows["text"])
