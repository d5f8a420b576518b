# In the repository's settings, under Pages, set the source to GitHub Actions.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write  # for the branch colab
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make site REPOSITORY="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Replace the branch colab, from which Colab opens the copies
        env:
          GIT_INDEX_FILE: ${{ runner.temp }}/index
        run: |
          git --work-tree=site/colab add --all
          commit=$(git -c user.name=github-actions -c user.email=actions@github.com commit-tree -m "Copies for Colab" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/colab"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v5
