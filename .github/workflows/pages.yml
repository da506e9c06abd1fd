# Tests and publishes the site, with each release under v/VERSION/. Push a release's tag together with main.
# In the repository's settings, set Pages to build from GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: rustup update stable && rustup default stable
      # The runner's image includes these two browsers.
      - run: CHROMIUM="$(command -v google-chrome)" FIREFOX="$(command -v firefox)" .ci/run

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The releases are built from their tags.
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: rustup update stable && rustup default stable
      - run: npm run build
      - id: tags
        run: echo "hash=$(git for-each-ref 'refs/tags/v*' | sha256sum | cut -c1-16)" >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v5
        with:
          path: dist/v
          key: releases-${{ hashFiles('scripts/releases.js') }}-${{ steps.tags.outputs.hash }}
      - run: node scripts/releases.js dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
