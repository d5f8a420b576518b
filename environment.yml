# conda env create -f environment.yml && conda activate totlab && totlab lab
name: totlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget
  - chardet>=7.4
  - filelock
  - greenlet
  - ipywidgets=8.1
  - jupyterlab=4.6
  - matplotlib-base=3.11
  - mistune>=3
  - nbval=0.11
  - networkx=3.7
  - numpy=2.5
  - openai=2.29
  - packaging
  - platformdirs
  - pooch
  - pytest=9.1
  - pytest-xdist=3.8
  - safetensors=0.8
  - threadpoolctl=3.7
  - tqdm=4.70
  - pip
  - pip:
      - --editable .
