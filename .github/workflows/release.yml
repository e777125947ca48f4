name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version, such as 1.2.0
        required: true
      image:
        description: The image's name in GitHub's container registry, as HOST/OWNER/ndx in lower case
        required: true

permissions: {}
concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the tags
      packages: write # to publish the image
    env:
      VERSION: ${{ inputs.version }}
      IMAGE: ${{ inputs.image }}
    steps:
      - uses: actions/checkout@v7 # zizmor: ignore[artipacked] the last step pushes with this credential
      - name: Publish the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$IMAGE:$VERSION" .
          echo "$TOKEN" | docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin
          docker push "$IMAGE:$VERSION"
          docker logout "${IMAGE%%/*}"
      # Users' runners pull without a login, so the tags must not move while the package is private.
      - name: Check that anyone can pull it
        run: docker manifest inspect "$IMAGE:$VERSION"
      - name: Tag an action that uses it
        run: .github/tag-release "$VERSION" "$(docker inspect --format '{{index .RepoDigests 0}}' "$IMAGE:$VERSION")"
