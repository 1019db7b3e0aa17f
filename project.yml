title: spacy-corefru
description: >-
  Trains, measures and packages the components. To work from a local copy of the corpora, add
  `. --vars.corpora FOLDER` to any command.

vars:
  corpora: assets/corpora
  lists: assets/lists
  # The downloaded wheel, a pipeline's folder or the name of an installed package.
  teacher: assets/ru_core_news_lg
  work: work
  weights: spacy_corefru/models/weights
  # What `evaluate` measures.
  set: default
  split: test
  # The processes of the steps that can use several. Each takes about 3 GB.
  jobs: 2

# Each asset is a ZIP archive, saved without an extension, or a folder of the same name that is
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
  - dest: ${vars.corpora}/taiga
    url: https://codeload.github.com/UniversalDependencies/UD_Russian-Taiga/zip/3c64a056
    description: UD Russian Taiga (Lyashevskaya et al.; CC BY-SA 4.0)
  - dest: ${vars.corpora}/telegram
    url: https://codeload.github.com/NKTKLN/telegram-news-classifier/zip/b8b03f19
    description: Telegram news posts (NKTKLN; CC BY 4.0)
  - dest: ${vars.corpora}/name_lists
    url: https://codeload.github.com/petrovich/petrovich-eval/zip/be817bcf
    description: Petrovich's lists of names (CC BY-SA 3.0)
  - dest: ${vars.teacher}
    url: https://github.com/explosion/spacy-models/releases/download/ru_core_news_lg-3.4.0/ru_core_news_lg-3.4.0-py3-none-any.whl
    description: The teacher, spaCy's ru_core_news_lg (Explosion; MIT)

workflows:
  train:
    - convert
    - teach
    - fit-person-mentions
    - fit-name-lattice
    - fit-name-coref
    - fit-chains
    - fit-groups
    - fit-quote-speakers
    - export
  all:
    - convert
    - teach
    - fit-person-mentions
    - fit-name-lattice
    - fit-name-coref
    - fit-chains
    - fit-groups
    - fit-quote-speakers
    - export
    - evaluate
    - package
  train-open:
    - open-convert
    - open-teach
    - open-fit-person-mentions
    - open-fit-name-lattice
    - open-fit-name-coref
    - open-fit-chains
    - open-fit-groups
    - open-fit-quote-speakers
    - open-fit-pronoun-roles
    - open-fit-linker
    - open-export
    - open-fit-name-coref-published
  train-accurate: [convert, fit-transformer, fit-transformer-second, export-accurate]
  train-open-accurate: [open-convert, open-fit-transformer, open-export-accurate]
  reproduce: [convert, train-forest, published]

# Every command goes through our own module, which takes off the quotation marks that spaCy leaves on Windows.
commands:
  - name: convert
    help: Verify the corpora, tag and parse them with the teacher, and cut its word vectors to size.
    script:
      - >-
        python -m spacy_corefru.training convert --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --teacher "${vars.teacher}" --jobs ${vars.jobs}
    deps: ["${vars.lists}/", "${vars.lists}/../labels"]
    outputs: ["${vars.work}/corpus", "${vars.work}/vectors.npz"]

  - name: teach
    help: Have the transformer read raw news, posts and fiction. If it is stopped, it goes on where it was.
    script:
      - >-
        python -m spacy_corefru.training teach --config configs/teaching.cfg --work "${vars.work}"
        --weights "${vars.weights}" --jobs ${vars.jobs}
    deps: [configs/teaching.cfg, "${vars.work}/corpus", "${vars.weights}/accurate"]
    outputs: ["${vars.work}/taught"]

  - name: fit-person-mentions
    help: Train the name tagger.
    script:
      - >-
        python -m spacy_corefru.training fit-student --config configs/person_mentions.cfg --work "${vars.work}"
        --weights "${vars.weights}" --jobs ${vars.jobs}
    deps: [configs/person_mentions.cfg, "${vars.work}/corpus", "${vars.work}/taught"]
    outputs: ["${vars.work}/person_mentions"]

  - name: fit-name-lattice
    help: Fit the weights by which names are cut and read.
    script:
      - python -m spacy_corefru.training fit-lattice --config configs/name_lattice.cfg --work "${vars.work}"
    deps: [configs/name_lattice.cfg, "${vars.work}/person_mentions"]
    outputs: ["${vars.work}/name_lattice"]

  - name: fit-name-coref
    help: Fit the weights of who is who.
    script:
      - python -m spacy_corefru.training fit --config configs/name_coref.cfg --work "${vars.work}"
    deps: [configs/name_coref.cfg, "${vars.work}/name_lattice"]
    outputs: ["${vars.work}/name_coref"]

  - name: fit-chains
    help: Train the rankers of pronouns and of noun phrases, on one encoder.
    script:
      - >-
        python -m spacy_corefru.training fit-student --config configs/chains.cfg --work "${vars.work}"
        --weights "${vars.weights}" --jobs ${vars.jobs}
    deps: [configs/chains.cfg, "${vars.work}/taught", "${vars.work}/name_coref"]
    outputs: ["${vars.work}/pronoun_anaphora", "${vars.work}/noun_coref"]

  - name: fit-groups
    help: Refit the pronoun ranker's weights for groups.
    script:
      - >-
        python -m spacy_corefru.training fit-groups --config configs/groups.cfg --work "${vars.work}"
        --jobs ${vars.jobs}
    deps: [configs/groups.cfg, "${vars.work}/pronoun_anaphora"]
    outputs: ["${vars.work}/groups"]

  - name: fit-quote-speakers
    help: Train the rankers of titles, speakers and addressees.
    script:
      - >-
        python -m spacy_corefru.training title-novels --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}"
      - python -m spacy_corefru.training fit --config configs/quote_speakers.cfg --work "${vars.work}"
    deps: [configs/quote_speakers.cfg, "${vars.work}/pronoun_anaphora"]
    outputs: ["${vars.work}/quote_speakers"]

  - name: export
    help: Write the weights that ship.
    script:
      - python -m spacy_corefru.training export --work "${vars.work}" --weights "${vars.weights}"
    deps: ["${vars.work}/groups", "${vars.work}/noun_coref", "${vars.work}/quote_speakers"]
    outputs:
      - "${vars.weights}/person_mentions.npz"
      - "${vars.weights}/name_lattice.npz"
      - "${vars.weights}/name_coref.npz"
      - "${vars.weights}/shared_encoder.npz"
      - "${vars.weights}/pronoun_anaphora.npz"
      - "${vars.weights}/noun_coref.npz"
      - "${vars.weights}/quote_speakers.npz"

  - name: fit-transformer
    help: Fine-tune the transformer with its heads. If it is stopped, it goes on from its checkpoint.
    script:
      - >-
        python -m spacy_corefru.training fit-transformer --config configs/transformer.cfg --work "${vars.work}"
        --weights "${vars.weights}"
    deps: [configs/transformer.cfg, "${vars.work}/corpus"]
    outputs: ["${vars.work}/transformer"]

  - name: fit-transformer-second
    help: Its second round, which also goes on if it is stopped.
    script:
      - >-
        python -m spacy_corefru.training fit-transformer --config configs/transformer_second.cfg
        --work "${vars.work}" --weights "${vars.weights}"
    deps: [configs/transformer_second.cfg, "${vars.work}/transformer"]
    outputs: ["${vars.work}/transformer_second"]

  - name: export-accurate
    help: Write the weights of --accurate, and calibrate their scores.
    script:
      - >-
        python -m spacy_corefru.training export-accurate --config configs/transformer_second.cfg
        --work "${vars.work}" --weights "${vars.weights}"
    deps: ["${vars.work}/transformer_second"]
    outputs: ["${vars.weights}/accurate"]

  - name: evaluate-accurate
    help: As `evaluate`, with the transformer.
    script:
      - >-
        python -m spacy_corefru.training evaluate --accurate --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --weights "${vars.weights}" --split ${vars.split} --set ${vars.set}
    no_skip: true

  - name: evaluate
    help: Measure the weights on the test splits, or with `--vars.split dev` on the dev ones.
    script:
      - >-
        python -m spacy_corefru.training evaluate --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}" --weights "${vars.weights}" --split ${vars.split} --set ${vars.set}
    no_skip: true

  - name: package
    help: Build the wheels of the pipeline `ru_corefru`, which `spacy.load` opens, and of the library.
    script: ['python -m spacy_corefru.training package --work "${vars.work}" --weights "${vars.weights}"']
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

  - name: open-convert
    help: As `convert`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training convert --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}/open" --set open --teacher "${vars.teacher}" --jobs ${vars.jobs}
    deps: ["${vars.lists}/", "${vars.lists}/../labels"]
    outputs: ["${vars.work}/open/corpus", "${vars.work}/open/vectors.npz"]

  - name: open-teach
    help: As `teach`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training teach --config configs/teaching.cfg --work "${vars.work}/open" --set open
        --weights "${vars.weights}" --jobs ${vars.jobs}
    deps:
      - configs/teaching.cfg
      - configs/open/teaching.cfg
      - "${vars.work}/open/corpus"
      - "${vars.weights}/open/accurate"
    outputs: ["${vars.work}/open/taught"]

  - name: open-fit-person-mentions
    help: As `fit-person-mentions`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training fit-student --config configs/person_mentions.cfg --work "${vars.work}/open"
        --set open --weights "${vars.weights}" --jobs ${vars.jobs}
    deps:
      - configs/person_mentions.cfg
      - configs/open/person_mentions.cfg
      - "${vars.work}/open/corpus"
      - "${vars.work}/open/taught"
    outputs: ["${vars.work}/open/person_mentions"]

  - name: open-fit-name-lattice
    help: As `fit-name-lattice`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training fit-lattice --config configs/name_lattice.cfg --work "${vars.work}/open"
        --set open
    deps: [configs/name_lattice.cfg, "${vars.work}/open/person_mentions"]
    outputs: ["${vars.work}/open/name_lattice"]

  - name: open-fit-name-coref
    help: As `fit-name-coref`, for the open weights.
    script:
      - python -m spacy_corefru.training fit --config configs/name_coref.cfg --work "${vars.work}/open" --set open
    deps: [configs/name_coref.cfg, "${vars.work}/open/name_lattice"]
    outputs: ["${vars.work}/open/name_coref"]

  - name: open-fit-chains
    help: As `fit-chains`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training fit-student --config configs/chains.cfg --work "${vars.work}/open"
        --set open --weights "${vars.weights}" --jobs ${vars.jobs}
    deps:
      - configs/chains.cfg
      - configs/open/chains.cfg
      - "${vars.work}/open/taught"
      - "${vars.work}/open/name_coref"
    outputs: ["${vars.work}/open/pronoun_anaphora", "${vars.work}/open/noun_coref"]

  - name: open-fit-groups
    help: As `fit-groups`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training fit-groups --config configs/groups.cfg --work "${vars.work}/open"
        --set open --jobs ${vars.jobs}
    deps: [configs/groups.cfg, configs/open/groups.cfg, "${vars.work}/open/pronoun_anaphora"]
    outputs: ["${vars.work}/open/groups"]

  - name: open-fit-quote-speakers
    help: As `fit-quote-speakers`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training title-novels --corpora "${vars.corpora}" --lists "${vars.lists}"
        --work "${vars.work}/open" --set open
      - >-
        python -m spacy_corefru.training fit --config configs/quote_speakers.cfg --work "${vars.work}/open"
        --set open
    deps: [configs/quote_speakers.cfg, "${vars.work}/open/pronoun_anaphora"]
    outputs: ["${vars.work}/open/quote_speakers"]

  - name: open-fit-pronoun-roles
    help: Train the network that tells resolved text where a noun can stand for a pronoun.
    script:
      - >-
        python -m spacy_corefru.training fit-student --config configs/pronoun_roles.cfg --work "${vars.work}/open"
        --set open --jobs ${vars.jobs}
    deps: [configs/pronoun_roles.cfg, "${vars.work}/open/pronoun_anaphora"]
    outputs: ["${vars.work}/open/pronoun_roles"]

  - name: open-fit-linker
    help: Fit the weights that link people across documents.
    script:
      - python -m spacy_corefru.training fit-linker --work "${vars.work}/open" --set open
    deps: ["${vars.work}/open/name_coref"]
    outputs: ["${vars.work}/open/people_linker.npz"]

  - name: open-export
    help: As `export`, for the open weights.
    script:
      - python -m spacy_corefru.training export --work "${vars.work}/open" --set open --weights "${vars.weights}"
    deps:
      - "${vars.work}/open/groups"
      - "${vars.work}/open/noun_coref"
      - "${vars.work}/open/quote_speakers"
      - "${vars.work}/open/pronoun_roles"
      - "${vars.work}/open/people_linker.npz"
    outputs:
      - "${vars.weights}/open/person_mentions.npz"
      - "${vars.weights}/open/name_lattice.npz"
      - "${vars.weights}/open/name_coref.npz"
      - "${vars.weights}/open/shared_encoder.npz"
      - "${vars.weights}/open/pronoun_anaphora.npz"
      - "${vars.weights}/open/noun_coref.npz"
      - "${vars.weights}/open/quote_speakers.npz"

  - name: open-fit-name-coref-published
    help: Fit and write the pair weights of the published method. Its rule finder reads names by the exported lattice.
    script:
      - python -m spacy_corefru.training fit --config configs/name_coref_published.cfg --work "${vars.work}/open" --set open
      - python -m spacy_corefru.training export-published --work "${vars.work}/open" --weights "${vars.weights}"
    deps: [configs/name_coref_published.cfg, "${vars.work}/open/corpus", "${vars.weights}/open/name_lattice.npz"]
    outputs: ["${vars.weights}/name_coref_published.npz"]

  - name: open-fit-transformer
    help: As `fit-transformer`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training fit-transformer --config configs/transformer.cfg --work "${vars.work}/open"
        --set open --weights "${vars.weights}"
    deps: [configs/transformer.cfg, configs/open/transformer.cfg, "${vars.work}/open/corpus"]
    outputs: ["${vars.work}/open/transformer"]

  - name: open-export-accurate
    help: As `export-accurate`, for the open weights.
    script:
      - >-
        python -m spacy_corefru.training export-accurate --config configs/transformer.cfg --work "${vars.work}/open"
        --set open --weights "${vars.weights}"
    deps: ["${vars.work}/open/transformer"]
    outputs: ["${vars.weights}/open/accurate"]
