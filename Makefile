PYTHON ?= python3
# The release that the committed figures come from. The package itself admits 2.11 and up.
TORCH ?= torch==2.13.0
# DVC starts each stage with the `python` that it finds on PATH.
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test

run: .venv/installed
	.venv/bin/dvc repro

test: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.venv/installed: pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet '$(TORCH)' --editable '.[pipeline,pretrained,wsd,dev]'
	touch $@
