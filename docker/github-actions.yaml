# A visual regression test. Copy it to .github/workflows, and name your own build of the image.
name: pictures
on: [push, pull_request]
jobs:
  compare:
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.LIMN_IMAGE }}
      options: --user root
    steps:
      - uses: actions/checkout@v4
      - run: >-
          limn models --size 256 --view six --variant all --animation all --fps 3
          -o 'actual/{name}/{variant}_{view}_###.png' -o 'labels=actual/{name}/{variant}_{view}_###.json'
          --reference expected --html report.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: differences
          path: report.html
