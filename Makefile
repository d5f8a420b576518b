# Each target does its own set-up, in .venv, from a bare Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL = $(@D)/bin/python -m pip install --quiet
PINNED = $(INSTALL) --constraint constraints.txt
GRADER := .venv-nbgrader/has-instructor
PINS := pyproject.toml constraints.txt
# Two workers with one thread each. Each notebook or test file stays with one worker.
PYTEST = TOTLAB_GRADER="$$PWD/.venv-nbgrader/bin" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/python -m pytest --numprocesses 2 --dist loadscope --no-loadscope-reorder

.PHONY: lab pretrained test test-all lint notebooks exercises grade hub site speed grading-speed race accuracy train always

lab: .venv/has-course  ## copy the course to totlab-course/ or update it there, and open lesson 00
	$(BIN)/totlab lab $(ARGS)

pretrained: .venv/has-pretrained  ## add PyTorch, transformers and ONNX Runtime, and download the lessons' pretrained model (0.7 GB)
	$(BIN)/python -c "from totlab.models import pretrained; print(pretrained.load('hf-int8:' + pretrained.GRANITE), 'is ready.')"

test: .venv/has-test $(GRADER)  ## run the quick tests, and check every lesson against its saved outputs
	$(PYTEST) $(ARGS)

test-all: .venv/has-everything pretrained $(GRADER) .venv-colab/has-totlab  ## the same, and the slow tests too; ARGS="-m slow" runs those alone
	TOTLAB_COLAB="$$PWD/.venv-colab/bin/python" TOTLAB_TRANSFORMERS="$$PWD/$(BIN)/transformers" $(PYTEST) -m "" $(ARGS)

lint: .venv/has-lint .venv/has-train  ## run ruff, and mypy, which reads the types of PyTorch
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/has-test  ## rerun and clean the lessons and solutions, and redraw the README's tree
	$(BIN)/python scripts/rerun_notebooks.py $(or $(ARGS),notebooks/*.ipynb solutions/*.ipynb)
	$(BIN)/totlab solve "2 5 10 12" --model pocket --plot docs/tree.png

exercises: $(GRADER)  ## generate exercises/ from solutions/, replacing what is there
	.venv-nbgrader/bin/nbgrader generate_assignment . --force --no-db \
		--CourseDirectory.source_directory=solutions --CourseDirectory.release_directory=exercises

grade: $(GRADER)  ## grade a class: make grade ARGS=submissions
	.venv-nbgrader/bin/totlab grade $(ARGS)

hub: .venv/has-hub  ## serve a class from hub/, as docs/hub.md describes; ARGS go to JupyterHub
	$(BIN)/jupyterhub --config scripts/hub/jupyterhub_config.py $(ARGS)

site: .venv/has-site  ## build the website into site/, and check its links; REPOSITORY=<address> adds copies for Colab
	$(BIN)/python scripts/site/build.py site $(REPOSITORY)

speed: .venv/has-test  ## the speed figures in docs/results.md
	$(BIN)/python scripts/speed.py $(ARGS)

grading-speed: .venv/has-test  ## the time and memory for grading 30 and 300 submissions
	$(BIN)/python scripts/grading_speed.py $(ARGS)

race: .venv/has-course .venv-official/has-tot  ## our BFS against the paper's package, which needs Python 3.11
	$(BIN)/python scripts/race.py .venv-official/bin/python

accuracy: .venv/has-course  ## the accuracy figures in docs/results.md
	$(BIN)/python scripts/accuracy.py $(ARGS)

train: .venv/has-train  ## train pocket models into checkpoints/; ARGS=crosswords or ARGS=stream trains that one
	$(BIN)/python scripts/train/train.py $(ARGS)

# Every run checks the environments that it uses. One that is made again has a new pyvenv.cfg, so its installs rerun.
$(addsuffix /pyvenv.cfg,.venv .venv-nbgrader .venv-colab .venv-official): always
	@$(PYTHON) scripts/environment.py $(@D)

.venv/has-course: .venv/pyvenv.cfg $(PINS)
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(PINNED) --editable .
	touch $@

.venv/has-%: .venv/has-course
	@case $* in train|pretrained) echo "On Linux, PyTorch may bring gigabytes of CUDA. docs/setup.md says how to avoid that.";; esac
	$(PINNED) --editable ".[$*]"
	touch $@

# Every extra, a real chat server, and the model that tests/models/chat/test_real_server.py serves with it.
.venv/has-everything: $(addprefix .venv/has-,test train pretrained hub site)
	$(PINNED) "transformers[serving]" requests
	$(BIN)/python -c "import transformers; transformers.pipeline('text-generation', 'HuggingFaceTB/SmolLM2-135M-Instruct')"
	touch $@

# nbgrader adds menus to JupyterLab, so it stays out of a learner's environment.
$(GRADER): .venv-nbgrader/pyvenv.cfg $(PINS)
	$(PINNED) --editable ".[instructor]"
	touch $@

# Colab's packages, and then the last commit of totlab, installed as a notebook's copy installs it there.
.venv-colab/has-pins: .venv-colab/pyvenv.cfg tests/colab/pins.txt
	$(INSTALL) --requirement tests/colab/pins.txt nbval nbclient
	touch $@

.venv-colab/has-totlab: .venv-colab/has-pins always
	PATH="$$PWD/$(@D)/bin:$$PATH" python tests/colab/install.py

.venv-official/has-tot: .venv-official/pyvenv.cfg
	$(INSTALL) tree-of-thoughts-llm==0.1.0
	touch $@
