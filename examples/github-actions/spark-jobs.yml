name: Spark jobs
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - run: npm ci

      # The name is a hash of all that the image is built from, so it is also the cache's key.
      - id: image
        run: |
          name=$(npx spark-yarn image build --print-name)
          echo "name=$name" >>"$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/image.tar
          key: ${{ runner.arch }}-${{ steps.image.outputs.name }}
      - if: steps.cache.outputs.cache-hit == 'true'
        run: docker load --input "$RUNNER_TEMP/image.tar"
      - if: steps.cache.outputs.cache-hit != 'true'
        run: docker save --output "$RUNNER_TEMP/image.tar" "$(npx spark-yarn image build)"
      # Saved before the tests, so that a failing test does not cost the next run a build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/image.tar
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: spark-yarn-logs
          path: spark-yarn-logs
          if-no-files-found: ignore
