releases:
  - name: KServe
    version: v0.20.0
    repoUrl: https://github.com/kserve/kserve
