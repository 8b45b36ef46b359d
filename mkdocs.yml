site_name: linref
site_description: Linear and logistic regression, worked by hand, with every number checked against code.
site_url: !ENV [SITE_URL, ""]
copyright: Text and code under the MIT licence.
strict: true

theme:
  name: material
  custom_dir: docs/.overrides
  font: false
  icon:
    logo: material/chart-scatter-plot
  features:
    - content.code.copy
    - navigation.footer
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra:
  generator: false
  # Not repo_url, which makes Material call GitHub's API from every reader's browser.
  repository_url: !ENV [REPOSITORY_URL, ""]
extra_css:
  - assets/css/book.css
  - assets/css/print.css
extra_javascript:
  - { path: assets/js/book.js, type: module }
  - { path: assets/js/search-button.js, type: module }

plugins:
  - markdown-exec:
      languages: [python, pycon]
      ansi: "off"
  - linref:
      preload: [pandas, scipy.stats, sklearn.linear_model, sklearn.model_selection, statsmodels.api]
      features:
        - linref.course.features:publish_questions
        - linref.course.features:add_run_buttons
        - linref.course.features:publish_vendor_bundles
        - linref.course.live:publish_live_chapters
        - linref.course.labs:publish_wheel
        - linref.course.browser.minify:minify_assets
        - linref.course.search.index:publish_search
        - linref.course.offline.pdf:publish_pdf
        - linref.course.features:publish_runtime  # late, so that it compiles while the PDF prints
        - linref.course.offline.precache:publish_service_worker  # last: it hashes every file
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            inherited_members: true
            members_order: source
            separate_signature: false
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - linref.book  # stops a generator that skips the plugin
  - md_in_html
  - smarty: { smart_dashes: false, smart_ellipses: false }
  - tables
  - toc: { permalink: true, toc_depth: 2 }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

# The maintainers' manual, which the footer links to.
not_in_nav: /reference/*

nav:
  - Home: index.md
  - The core:
      - chapters/linear-regression.md
      - chapters/closed-form.md
      - chapters/where-a-line-fails.md
      - chapters/linearity.md
      - chapters/residuals.md
      - chapters/logistic-regression.md
      - chapters/interactions.md
  - Going further:
      - chapters/gradient-descent.md
      - chapters/training-logistic.md
      - chapters/classifier-metrics.md
      - chapters/validation.md
      - chapters/regularisation.md
      - chapters/inference.md
      - chapters/reading-coefficients.md
  - Regression at work:
      - chapters/diagnostics.md
      - chapters/regression-summary.md
      - chapters/experiments.md
      - chapters/causal-inference.md
      - chapters/generalised-linear-models.md
      - chapters/time-series.md
      - chapters/production.md
  - Labs on real data:
      - labs/household-budgets.md
      - labs/penguins.md
      - labs/tumour-screening.md
      - labs/doctor-visits.md
  - Fit your own data: your-data.md
  - Interview prep:
      - interview/study-plans.md
      - interview/practice.md
      - interview/mock.md
      - interview/cases.md
      - interview/drills.md
      - interview/coding.md
      - interview/cheat-sheet.md
  - Question bank:
      - Overview and Anki deck: interview/index.md
      - interview/basics.md
      - interview/assumptions.md
      - interview/collinearity.md
      - interview/features.md
      - interview/optimisation.md
      - interview/logistic.md
      - interview/metrics.md
      - interview/validation.md
      - interview/regularisation.md
      - interview/inference.md
      - interview/summaries.md
      - interview/experiments.md
      - interview/causal.md
      - interview/glm.md
      - interview/time-series.md
      - interview/production.md
      - interview/puzzles.md
  - Reference:
      - reference/glossary.md
      - reference/api.md
      - offline.md
