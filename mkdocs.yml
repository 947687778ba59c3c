site_name: gridrush
site_description: Five reinforcement-learning gridworlds on one batched C++ core
use_directory_urls: false # So that the built pages also open as files.
exclude_docs: |
  hooks.py
  media/record.sh
hooks: [docs/hooks.py]
validation: { anchors: warn, omitted_files: warn, unrecognized_links: warn }

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette: { primary: teal }

markdown_extensions: [pymdownx.highlight, pymdownx.superfences, toc]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            heading_level: 3
            members_order: source
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            filters: ["!^_"]
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }

nav:
  - index.md
  - tutorial.md
  - Guides:
      - migrating.md
      - batches.md
      - rollouts.md
      - snapshots.md
      - experts.md
      - training.md
      - jax.md
      - trainers.md
      - examples.md
      - pictures.md
      - language-models.md
  - Games: [tornado.md, island.md, sliding.md, pressureplate.md, sparc.md, sparc-puzzles.md]
  - Results: [baselines.md, performance.md, project/bench/README.md]
  - Reference: [api.md, cli.md, limits.md, project/CHANGELOG.md]
  - Developing: [architecture.md, adding-a-game.md, project/CONTRIBUTING.md]
