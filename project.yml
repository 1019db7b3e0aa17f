title: spacy-corefru
description: >-
  Trains, measures and packages the components. To work from a local copy of the corpora, add
  `. --vars.corpora FOLDER` to any command.

vars:
  corpora: assets/corpora
  lists: assets/lists
  # A package name or a folder. Get it with `python -m spacy download ru_core_news_lg`.
  teacher: ru_core_news_lg
  work: work
  weights: spacy_corefru/models/weights
  split: test
  version: 0.2.0

# Each asset is a ZIP archive of one commit, saved without an extension, or a folder of the same name that is
# there already. `convert` and `evaluate` verify the files in use against assets/lists/checksums.json.
assets:
  - dest: ${vars.corpora}/factrueval
    url: https://codeload.github.com/dialogue-evaluation/factRuEval-2016/zip/dfe96237
    description: factRuEval-2016 (Dialogue Evaluation, OpenCorpora; MIT)
  - dest: ${vars.corpora}/nerel
    url: https://codeload.github.com/nerel-ds/NEREL/zip/8f07d3e4
    description: NEREL (Loukachevitch et al.; no licence stated)
  - dest: ${vars.corpora}/rucoco
    url: https://codeload.github.com/gleb-skobinsky/CONLL-formatted-RuCoCo/zip/e5312a0b
    description: RuCoCo (Dobrovolskii, Michurina, Ivoylova; CC BY-NC 4.0)
  - dest: ${vars.corpora}/rucor
    url: https://raw.githubusercontent.com/Koziev/NLP_Datasets/85d7cbdf/Anacoref/data/rucoref_29.10.2015.zip
    description: RuCor (Toldova et al.; CC BY-SA 4.0 in its CorefUD edition)
  - dest: ${vars.corpora}/dostoevsky
    url: https://codeload.github.com/Digital-Dostoevsky/tei/zip/ec99b7e6
    description: Digital Dostoevsky (University of Toronto; CC0)
  - dest: ${vars.corpora}/fiction
    url: https://codeload.github.com/d0rj/RusLit/zip/45096804
    description: RusLit (public domain)
  - dest: ${vars.corpora}/runormas
    url: https://codeload.github.com/Ryzhtus/RuNormAS/zip/329fc8fb
    description: RuNormAS (Smurov, Zolotukhin; no licence stated)

workflows:
  all: [convert, train, evaluate, package]
  reproduce: [convert, train-forest, published]

commands:
  - name: convert
    help: Verify the corpora, tag and parse them with the teacher, and cut its word vectors to size.
    script:
      - >-
        python -m spacy_corefru.training convert --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --teacher "${vars.teacher}"
    deps: ["${vars.lists}"]
    outputs: ["${vars.work}/corpus", "${vars.work}/vectors.npz"]

  - name: train
    help: Train every component, and write the weights that ship.
    script:
      - >-
        python -m spacy train configs/person_mentions.cfg --output "${vars.work}/person_mentions"
        --paths.corpus "${vars.work}/corpus" --paths.vectors_file "${vars.work}/vectors.npz"
      - >-
        python -m spacy train configs/name_coref.cfg --output "${vars.work}/name_coref"
        --paths.corpus "${vars.work}/corpus" --paths.tagger "${vars.work}/person_mentions/model-last"
      - >-
        python -m spacy train configs/name_coref_published.cfg --output "${vars.work}/name_coref_published"
        --paths.corpus "${vars.work}/corpus"
      - >-
        python -m spacy train configs/pronoun_pretrain.cfg --output "${vars.work}/pronoun_pretrain"
        --paths.corpus "${vars.work}/corpus" --paths.names "${vars.work}/name_coref/model-last"
        --paths.vectors_file "${vars.work}/vectors.npz"
      - >-
        python -m spacy train configs/pronoun_anaphora.cfg --output "${vars.work}/pronoun_anaphora"
        --paths.corpus "${vars.work}/corpus" --paths.names "${vars.work}/name_coref/model-last"
        --paths.pretrained "${vars.work}/pronoun_pretrain/model-last/pronoun_anaphora"
      - >-
        python -m spacy train configs/noun_coref.cfg --output "${vars.work}/noun_coref"
        --paths.corpus "${vars.work}/corpus" --paths.names "${vars.work}/name_coref/model-last"
        --paths.pronouns "${vars.work}/pronoun_anaphora/model-last"
        --paths.pretrained "${vars.work}/pronoun_anaphora/model-last/pronoun_anaphora"
      - python -m spacy_corefru.training export --work "${vars.work}" --weights "${vars.weights}"
    deps: [configs, "${vars.work}/corpus", "${vars.work}/vectors.npz"]
    outputs: ["${vars.weights}"]

  - name: evaluate
    help: Measure the weights on the test splits, or with `--vars.split dev` on the dev ones.
    script:
      - >-
        python -m spacy_corefru.training evaluate --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --weights "${vars.weights}" --split ${vars.split} --pictures "${vars.work}/metrics"
    deps: ["${vars.weights}"]
    outputs: ["${vars.work}/metrics/evaluate.${vars.split}.json"]
    no_skip: true

  - name: package
    help: Build the wheels of the pipeline `ru_corefru`, which `spacy.load` opens, and of the library.
    script:
      - python -m spacy_corefru.training assemble --work "${vars.work}" --weights "${vars.weights}"
      - >-
        python -m spacy package "${vars.work}/pipeline" "${vars.work}/packages" --name corefru
        --version ${vars.version} --build none --force
      - python -m build --no-isolation --wheel --outdir "${vars.work}/dist" "${vars.work}/packages/ru_corefru-${vars.version}"
      - python -m build --no-isolation --outdir "${vars.work}/dist" .
    deps: ["${vars.weights}"]
    outputs: ["${vars.work}/dist"]

  - name: train-forest
    help: Train the published pronoun forest, with and without Balance Cascade, and plot its grid search.
    script:
      - >-
        python -m spacy_corefru.training train-forest --work "${vars.work}" --weights "${vars.weights}"
        --teacher "${vars.teacher}"
    deps: ["${vars.work}/corpus"]
    outputs: ["${vars.work}/forest"]

  - name: published
    help: Measure both published methods beside the defaults.
    script:
      - >-
        python -m spacy_corefru.training published --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --weights "${vars.weights}" --split ${vars.split}
    deps: ["${vars.work}/forest"]
    outputs: ["${vars.work}/metrics/published.${vars.split}.json"]
    no_skip: true
